import numpy as np
import pytest

from segment.methods.agreement import adjusted_rand, best_jaccard, cross_table

A, B = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 2, 2])


def jaccard(a, b, weights=None):
    return best_jaccard(cross_table(a, b, weights))


def test_a_case_solved_by_hand():
    assert cross_table(A, B, np.ones(6)).tolist() == [[2, 1, 0], [0, 1, 2]]
    assert adjusted_rand(A, B) == pytest.approx((2 - 6 * 3 / 15) / (4.5 - 6 * 3 / 15))
    assert jaccard(A, B) == pytest.approx([2 / 3, 2 / 3])


def test_weighted_rand_equals_a_count_over_pairs():
    random = np.random.default_rng(0)
    a, b, weights = random.integers(3, size=40), random.integers(4, size=40), random.uniform(0.1, 3, 40)
    pairs = np.triu(np.outer(weights, weights), 1)
    in_a, in_b = pairs * (a[:, None] == a), pairs * (b[:, None] == b)
    chance = in_a.sum() * in_b.sum() / pairs.sum()
    expected = (np.minimum(in_a, in_b).sum() - chance) / ((in_a.sum() + in_b.sum()) / 2 - chance)
    assert adjusted_rand(a, b, weights) == pytest.approx(expected)


@pytest.mark.parametrize("measure", [adjusted_rand, jaccard, cross_table])
def test_the_scale_of_the_weights_does_not_matter(measure):
    weights = np.arange(1.0, 7)
    assert measure(A, B, weights * 1000) == pytest.approx(measure(A, B, weights / 1000))


def test_jaccard_under_whole_weights_equals_repeated_rows():
    counts = np.arange(1, 7)
    assert jaccard(A, B, counts * 1.0) == pytest.approx(jaccard(A.repeat(counts), B.repeat(counts)))


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1, 2], [2, 0, 2]])
def test_equal_groupings_agree_fully(labels):
    labels = np.array(labels)
    assert adjusted_rand(labels, labels.max() - labels) == 1


def test_a_label_without_rows_has_no_jaccard():
    assert jaccard(np.array([0, 2]), np.array([0, 1])) == pytest.approx([1, np.nan, 1], nan_ok=True)
