import json

import numpy as np
import pandas as pd
import pytest

from segment.methods.agreement import adjusted_rand, best_jaccard, cross_table
from segment.methods.kmeans import sweep
from segment.methods.stability import bootstrap, bootstrap_with

POINTS = np.random.default_rng(0).normal(size=(300, 4)) + 20 * np.eye(4)[np.arange(300) % 3]
WEIGHTS = np.random.default_rng(1).uniform(0.2, 3, 300)


def stability(points, weights, ks, **changes):
    labels = {k: fit.labels for k, fit in sweep(points, weights, ks, starts=10, seed=1).items()}
    return bootstrap(points, weights, labels, **{"resamples": 20, "starts": 5, "max_rows": 5000, "seed": 1} | changes)


def figures(found):
    return [[each.adjusted_rand, *each.jaccard] for each in found.values()]


def test_only_the_planted_k_is_stable():
    found = stability(POINTS, WEIGHTS, [3, 6])
    assert [found[3].adjusted_rand, *found[3].jaccard] == [1, 1, 1, 1]
    assert found[6].adjusted_rand < 0.85


def test_neither_threads_nor_other_ks_nor_the_scale_of_the_weights_matter(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    expected = figures(stability(POINTS, WEIGHTS, [5, 8]))
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    assert figures(stability(POINTS, WEIGHTS, [5, 8])) == expected
    assert figures(stability(POINTS, WEIGHTS, [5])) == expected[:1]
    assert figures(stability(POINTS, WEIGHTS * 1000, [5]))[0] == pytest.approx(expected[0])


def test_any_clusterer_is_compared_on_the_distinct_rows_drawn():
    known, other, drawn = np.arange(300) % 3, np.arange(300) % 6 // 2, []

    def recluster(rows):
        drawn.append(rows)
        return {3: other[rows]}

    found = bootstrap_with(recluster, WEIGHTS, {3: known}, resamples=8, max_rows=200, seed=1)[3]
    assert [len(rows) for rows in drawn] == [200] * 8
    compared = [(known[rows], other[rows], WEIGHTS[rows]) for rows in map(np.unique, drawn)]
    assert found.adjusted_rand == pytest.approx(np.mean([adjusted_rand(*each) for each in compared]))
    assert found.jaccard == pytest.approx(np.mean([best_jaccard(cross_table(*each)) for each in compared], axis=0))


def test_a_refitted_space_is_what_gets_clustered():
    def noise_only(rows, weights):
        assert (weights / WEIGHTS[rows]).sum() == pytest.approx(300)
        return POINTS[rows, 3:]

    assert stability(POINTS, WEIGHTS, [3], refit_space=noise_only)[3].adjusted_rand < 0.1


def test_too_few_rows_for_k_count_as_a_failure_and_no_resamples_as_nothing():
    found = stability(np.array([[0.0], [1], [5]]), np.ones(3), [3])[3]
    assert 0 < found.adjusted_rand < 1
    assert np.isfinite(found.jaccard).all()
    assert stability(POINTS, WEIGHTS, [3], resamples=0) == {}


def test_malls_jaccards_equal_rs(shared):
    expected = json.loads((shared / "reference/r.json").read_text())["mall"]["jaccard"]
    table = pd.read_csv(shared / "data/Mall_Customers.csv").iloc[:, 3:]
    points = ((table - table.mean()) / table.std()).to_numpy()
    for seed in range(10):
        found = stability(points, np.ones(200), [5], resamples=50, seed=seed)
        assert found[5].jaccard == pytest.approx(expected, abs=0.03)
