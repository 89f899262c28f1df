import numpy as np
import pytest

from segment.methods.kmeans import sweep
from segment.methods.mixture import bic_by_k

pytestmark = pytest.mark.filterwarnings("error")


def groups(k, rows=600):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, 12)) + 2.2 * np.repeat(np.eye(4), 3, axis=1)[np.arange(rows) % k]


def bic(points, weights=None):
    weights = np.ones(len(points)) if weights is None else weights
    fits = sweep(points, np.ones(len(points)), range(1, 7), starts=5, seed=1)
    return bic_by_k(points, weights, {k: fit.labels for k, fit in fits.items()}, seed=1)


def best(points, **options):
    found = bic(points, **options)
    return min(found, key=found.get)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_the_planted_number_fits_best(k):
    assert best(groups(k)) == best(np.rint(groups(k))) == best((groups(k) > 1) * 1.0) == k


def test_unweighted_terms_give_the_bic_of_scikit_learns_tied_mixture(monkeypatch):
    from sklearn.mixture import GaussianMixture

    monkeypatch.setattr("segment.methods.mixture.PARAMETER_WEIGHT", 1)
    monkeypatch.setattr("segment.methods.mixture.OVERLAP_WEIGHT", 0)
    points = groups(3)
    ours = bic(points)
    theirs = [GaussianMixture(k, covariance_type="tied", random_state=0).fit(points).bic(points) for k in (1, 3)]
    assert 600 * ours[3] == pytest.approx(theirs[1] - theirs[0], rel=0.01)


def test_constant_collinear_and_two_valued_columns_make_no_groups():
    points = groups(3)
    assert best(np.c_[points, np.ones(600), points[:, 0] + points[:, 5], points[:, 11] > 0]) == 3


def test_ticks_beside_a_number_are_still_ticks():
    assert best(np.c_[groups(4) > 1, np.random.default_rng(1).normal(size=600)]) == 4


def test_the_scale_of_the_weights_changes_nothing():
    weights = np.random.default_rng(1).uniform(0.3, 3, 600)
    assert bic(groups(3), weights) == pytest.approx(bic(groups(3), weights * 1000))


def test_too_few_rows_give_no_opinion():
    assert bic(groups(2, rows=20)) == {}
