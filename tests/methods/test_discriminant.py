import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from segment.methods.discriminant import cross_validate
from segment.methods.kmeans import sweep

pytestmark = pytest.mark.filterwarnings("error")


def test_mall_equals_rs_leave_one_out(shared):
    values = pd.read_csv(shared / "data/Mall_Customers.csv").iloc[:, 3:].to_numpy(float)
    points, weights = (values - values.mean(axis=0)) / values.std(axis=0), np.ones(200)
    found = cross_validate(points, sweep(points, weights, [5], starts=25, seed=1)[5].labels, weights, seed=1)
    r = json.loads((shared / "reference/r.json").read_text())["mall"]
    assert found.accuracy == pytest.approx(r["leave_one_out_lda_accuracy"])
    assert_allclose(sorted(found.confusion.sum(axis=1), reverse=True), r["sizes"])


def test_the_shortcut_equals_refitting_without_each_row():
    rng = np.random.default_rng(0)
    labels, weights = np.arange(45) % 3, rng.uniform(0.2, 3, 45)
    points = rng.normal(size=(45, 6)) + 0.6 * np.eye(3, 6)[labels]

    def fit(weights):
        means = np.array([np.average(points[labels == s], axis=0, weights=weights[labels == s]) for s in range(3)])
        return means, (points - means[labels]).T * weights @ (points - means[labels])

    ridge, expected = fit(weights)[1].trace() / 45 * np.eye(6), np.zeros((3, 3))
    for row in range(45):
        means, scatter = fit(weights * (np.arange(45) != row))
        precision = np.linalg.inv((scatter + ridge) / weights.mean() / (44 - 3))
        distances = ((points[row] - means) @ precision * (points[row] - means)).sum(axis=1)
        expected[labels[row], np.argmin(distances - 2 * np.log(np.bincount(labels, weights)))] += weights[row]
    assert_allclose(cross_validate(points, labels, weights * 1000, seed=1).confusion, expected / weights.mean())


def test_arbitrary_labels_on_many_columns_are_not_recovered():
    points = np.random.default_rng(0).normal(size=(100, 1000))
    assert cross_validate(points, np.arange(100) % 2, np.ones(100), seed=1).accuracy < 0.65


@pytest.mark.parametrize(
    ("points", "labels", "accuracy"),
    [
        ([[0], [1], [5]], [0, 1, 2], 0),
        ([[0], [1], [5]], [0, 0, 1], 2 / 3),
        (np.zeros((4, 400)), [0, 0, 0, 1], 3 / 4),
        ([[1, 7, 1], [1, 7, 1], [2, 7, 2], [2, 7, 2]], [0, 0, 1, 1], 1),
        (np.random.default_rng(0).normal(size=(8, 20_000)) + np.arange(8)[:, None] % 2, [0, 1] * 4, 1),
    ],
)
def test_degenerate_tables(points, labels, accuracy):
    found = cross_validate(np.array(points, float), np.array(labels), np.ones(len(labels)), seed=1)
    assert found.accuracy == pytest.approx(accuracy)


def test_a_large_sorted_table_is_sampled_throughout():
    labels = np.repeat([0, 1], 10_000)
    found = cross_validate(labels[:, None] * 1.0, labels, np.ones(20_000), seed=1)
    assert found.rows == 5000
    assert_allclose(found.confusion, 2500 * np.eye(2), rtol=0.05)
