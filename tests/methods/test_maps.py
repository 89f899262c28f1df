import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency

from segment.errors import SegmentError
from segment.methods.maps import MOST_ROWS, correspondence_map, distance_map, pca_map, principal_coordinates, som_map

SCALINGS = ["classical", "sammon", "isomds", "metamds"]


def draw(method, points, dimensions=2):
    if method == "pca":
        return pca_map(points, np.ones(len(points)), dimensions)
    if method == "correspondence":
        return correspondence_map(points, dimensions)
    if method == "som":
        return som_map(points, dimensions, 1)
    return distance_map(pdist(points), method, dimensions, 1)


def cloud(rows, columns):
    return np.random.default_rng(0).random((rows, columns))


@pytest.fixture(scope="module")
def roads(shared):
    return squareform(pd.read_csv(shared / "data/eurodist.csv", index_col=0).to_numpy(float))


@pytest.fixture(scope="module")
def from_r(shared):
    return json.loads((shared / "reference/r.json").read_text())["eurodist"]


def test_classical_map_equals_r(roads, from_r):
    found, expected = distance_map(roads, "classical", 2, 1).coordinates, np.array(list(from_r["classical"].values()))
    np.testing.assert_allclose(found * np.sign(found[0] * expected[0]), expected, atol=1e-6)


@pytest.mark.parametrize("method", SCALINGS[1:])
def test_stress_is_as_low_as_in_r(roads, from_r, method):
    assert distance_map(roads, method, 2, 1).fit == pytest.approx(from_r[f"{method}_stress"], rel=0.02)


def test_sammon_stress_is_that_of_the_coordinates_with_repeats_counted():
    distances = pdist(cloud(12, 5)[[*range(12), 0, 0, 3]])
    found = distance_map(distances, "sammon", 2, 1)
    errors = np.square(pdist(found.coordinates) - distances)[distances > 0] / distances[distances > 0]
    assert found.fit == pytest.approx(errors.sum() / distances.sum())


def test_non_metric_scaling_needs_only_the_order_of_the_distances():
    distances = pdist(cloud(25, 2))
    found = distance_map(distances**3, "metamds", 2, 1)
    assert found.fit < 0.005
    assert np.corrcoef(pdist(found.coordinates), distances)[0, 1] > 0.99


@pytest.mark.parametrize("method", MOST_ROWS)
def test_equal_rows_share_a_point_and_runs_repeat(method):
    points = cloud(15, 5)[[*range(15), 0, 7]]
    found = draw(method, points).coordinates
    np.testing.assert_array_equal(found[-2:], found[[0, 7]])
    np.testing.assert_array_equal(found, draw(method, points).coordinates)
    assert found.std(axis=0).all()


@pytest.mark.parametrize("method", MOST_ROWS)
@pytest.mark.parametrize("rows", [[(1, 3), (3, 1)], [(1, 3), (2, 2), (4, 0), (2, 2)]])
def test_points_on_a_line_leave_the_second_axis_zero(method, rows):
    found = draw(method, np.array(rows, float))
    assert found.coordinates[:, 0].any()
    assert not found.coordinates[:, 1].any()
    assert np.isfinite(found.fit)


@pytest.mark.parametrize("method", MOST_ROWS)
@pytest.mark.parametrize("rows", [1, 7])
def test_rows_that_are_all_equal_lie_at_the_origin(method, rows):
    found = draw(method, np.tile([0.1, 0.7, 0.3], (rows, 1)))
    np.testing.assert_array_equal(found.coordinates, np.zeros((rows, 2)))
    assert np.isfinite(found.fit)


@pytest.mark.parametrize("shape", [(40, 5), (6, 300)])
def test_pca_equals_the_classical_map_of_euclidean_distances(shape):
    pca, classical = draw("pca", cloud(*shape), 3), draw("classical", cloud(*shape), 3)
    np.testing.assert_allclose(pca.coordinates, classical.coordinates, atol=1e-9)
    assert pca.axis_shares == pytest.approx(classical.axis_shares)
    assert pca.fit == pytest.approx(sum(pca.axis_shares))


def test_pca_weights_equal_repeated_rows():
    points, weights = cloud(20, 4), np.arange(20) % 3 + 1
    weighted, repeated = pca_map(points, weights * 1000.0, 2), draw("pca", points.repeat(weights, axis=0))
    np.testing.assert_allclose(weighted.coordinates.repeat(weights, axis=0), repeated.coordinates)
    np.testing.assert_allclose(weighted.column_coordinates, repeated.column_coordinates)


def test_correspondence_axes_hold_the_chi_squared_and_empty_rows_and_columns_stay_at_the_origin():
    counts = np.array([[10.0, 2, 3], [1, 12, 4], [5, 5, 20], [7, 1, 1]])
    found = correspondence_map(np.pad(counts, (0, 1)), 2)
    inertia = chi2_contingency(counts).statistic
    assert counts.sum(axis=1) @ np.square(found.coordinates[:-1]).sum(axis=1) == pytest.approx(inertia)
    assert counts.sum(axis=0) @ np.square(found.column_coordinates[:-1]).sum(axis=1) == pytest.approx(inertia)
    assert found.coordinates[1] @ found.column_coordinates[1] > 0
    assert found.fit == pytest.approx(1)
    assert not found.coordinates[-1].any()
    assert not found.column_coordinates[-1].any()


@pytest.mark.parametrize("rows", [30, 900])
def test_principal_coordinates_recover_euclidean_points(rows):
    distances = pdist(cloud(rows, 7))
    points = principal_coordinates(distances)
    assert points.shape == (rows, 7)
    np.testing.assert_allclose(pdist(points), distances, atol=1e-9)


def test_principal_coordinates_of_many_rows_find_the_leading_eigenvalues():
    distances = pdist(cloud(900, 20), "cityblock")
    centring = np.eye(900) - 1 / 900
    exact = np.linalg.eigvalsh(-0.5 * centring @ squareform(distances**2) @ centring)[::-1][:50]
    found = np.square(principal_coordinates(distances)).sum(axis=0)
    np.testing.assert_allclose(found[:20], exact[:20], rtol=1e-8)
    np.testing.assert_allclose(found, exact, rtol=0.01)


def test_som_keeps_groups_apart():
    groups = np.arange(90) % 3
    found = som_map(cloud(90, 3) + 10 * np.eye(3)[groups], 2, 1)
    assert len({(*cell, group) for cell, group in zip(found.coordinates, groups, strict=True)}) == len(
        np.unique(found.coordinates, axis=0)
    )
    assert found.fit < 1


def test_som_refuses_three_dimensions():
    with pytest.raises(SegmentError, match=r"map\.dimensions is 3"):
        som_map(cloud(10, 4), 3, 1)
