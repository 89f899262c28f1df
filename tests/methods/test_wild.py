import numpy as np

from segment.methods.wild import wild_rows


def wild(points, min_share=0.05):
    return np.flatnonzero(wild_rows(points, np.ones(len(points)), min_share=min_share)).tolist()


def test_rows_at_the_cap_in_every_column_are_wild_unless_they_could_be_a_segment():
    points = np.random.default_rng(0).normal(size=(200, 8))
    assert wild(points) == []
    points[[4, 9, 70]] = 3
    assert wild(points) == [4, 9, 70]
    assert wild(points, min_share=0.01) == []


def test_the_only_rows_that_differ_are_not_wild():
    assert wild(np.eye(100, 1)) == wild(np.array([[0.0], [1], [500]])) == []
