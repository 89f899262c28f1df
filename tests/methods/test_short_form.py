import numpy as np
import pytest
from numpy.testing import assert_allclose

from segment.methods.short_form import short_form

pytestmark = pytest.mark.filterwarnings("error")


def shorten(features, labels, questions=None, weights=None, most=6):
    questions = questions or [[j] for j in range(features.shape[1])]
    weights = np.ones(len(labels)) if weights is None else weights
    return short_form(features, questions, labels, weights, most=most, seed=1)


def assign(form, features):
    points = features[:, form.columns] @ form.projection
    return np.square(points[:, None] - form.centres).sum(axis=2).argmin(axis=1)


@pytest.mark.parametrize("columns", [10, 400])
def test_it_picks_the_questions_that_matter_and_skips_a_copy(columns):
    labels = np.arange(400) % 4
    features = np.random.default_rng(0).normal(size=(400, columns))
    features[:, 3] += 9 * (labels % 2)
    features[:, -1] += 6 * (labels // 2)
    features[:, 5] = features[:, 3]
    form = shorten(features, labels)
    assert (form.order[:2], form.count) == ((3, columns - 1), 2)
    assert_allclose(form.accuracy[:2], [0.5, 1], atol=0.06)
    assert (assign(form, features) == labels).mean() > 0.98


def test_picking_among_noise_earns_no_accuracy():
    features = np.random.default_rng(0).normal(size=(120, 250))
    assert shorten(features, np.arange(120) % 2, most=12).accuracy[-1] < 0.62


def test_a_question_brings_all_its_dummies():
    labels = np.arange(90) % 3
    features = np.c_[np.random.default_rng(0).normal(size=(90, 2)), np.eye(3)[labels]]
    form = shorten(features, labels, [[0], [1], [2, 3, 4]])
    assert (form.order[0], form.count, form.columns) == (2, 1, (2, 3, 4))
    assert_allclose(form.by_segment, np.ones((3, 3)))


def test_the_nearest_centre_is_a_discriminant_with_priors():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    rng = np.random.default_rng(0)
    labels = rng.choice(3, 2000, p=[0.7, 0.2, 0.1])
    features = (rng.normal(size=(2000, 5)) + rng.normal(size=(3, 5))[labels] * 0.6) * [1, 10, 100, 1, 1] + 50
    form = shorten(features, labels)
    asked = features[:, form.columns]
    assert (assign(form, features) == LinearDiscriminantAnalysis().fit(asked, labels).predict(asked)).mean() > 0.99


def test_weights_steer_the_picking_whatever_their_scale():
    labels, heavy = np.arange(600) % 2, np.arange(600) < 200
    features = np.random.default_rng(0).normal(size=(600, 2)) + 4 * labels[:, None] * np.c_[~heavy, heavy]
    weights = np.where(heavy, 10.0, 1.0)
    weighted, scaled = shorten(features, labels, weights=weights), shorten(features, labels, weights=weights * 1000)
    assert (shorten(features, labels).order, weighted.order) == ((0, 1), (1, 0))
    assert_allclose(weighted.accuracy, scaled.accuracy)


@pytest.mark.parametrize(
    ("features", "labels"),
    [
        ([[0], [1], [5]], [0, 1, 2]),
        ([[1, 0.1, 1], [1, 0.1, 1], [2, 0.1, 2]], [0, 0, 1]),
        (np.random.default_rng(0).normal(size=(8, 20_000)), [0, 1] * 4),
    ],
)
def test_degenerate_tables(features, labels):
    features = np.array(features, float)
    form = shorten(features, np.array(labels))
    assert np.isfinite(form.by_segment).all()
    assert assign(form, features).tolist() == labels
