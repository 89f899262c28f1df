"""The two ways to make segments, k-means and the cut of a tree, behind the same two questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from segment.methods import kmeans
from segment.methods.arrays import Floats, Integers
from segment.methods.factors import refit_scores
from segment.methods.linear import segment_means
from segment.methods.pairs import r_squared_by_k
from segment.methods.stability import Stability, bootstrap, bootstrap_with
from segment.study.schema import Study
from segment.workflow.space import Space


@dataclass(frozen=True)
class Solution:
    centres: Floats
    labels: Integers  # of the space's rows
    r_squared: float


def solve(space: Space, ks: Sequence[int], study: Study, starts: int) -> dict[int, Solution]:
    """A solution for each k that the rows allow."""
    if study.segments.method == "kmeans":
        fits = kmeans.sweep(space.points, space.weights, ks, starts=starts, seed=study.seed)
        if space.given is None:
            return {k: Solution(fit.centres, fit.labels, fit.r_squared) for k, fit in fits.items()}
        labels = {k: fit.labels for k, fit in fits.items()}
    else:
        labels = _cuts(space, ks)
    shares = space.weights / space.weights.sum()
    centres = {k: segment_means(space.points, labels[k], shares, k)[1] for k in labels}
    if space.metric.distance == "euclidean":
        explained = {k: r_squared(space.points, labels[k], space.weights) for k in labels}
    else:
        explained = r_squared_by_k(space.distances, labels, space.weights)
    return {k: Solution(centres[k], labels[k], explained[k]) for k in labels}


def resample(space: Space, labels: Mapping[int, Integers], study: Study, resamples: int) -> dict[int, Stability]:
    if not resamples:
        return {}
    settings = study.stability
    refit = None if study.reduce.method == "none" else partial(_refitted, space, study)
    if study.segments.method == "kmeans":
        return bootstrap(
            space.points,
            space.weights,
            labels,
            resamples=resamples,
            starts=settings.starts,
            max_rows=settings.max_rows,
            seed=study.seed,
            refit_space=refit,
        )

    def recluster(rows: Integers) -> dict[int, Integers]:
        if refit and space.table is space.points:
            points = refit(rows, space.weights[rows])
            drawn = Space(points, space.weights[rows], points, points, space.metric)
        else:
            drawn = space.take(rows)
        return {k: drawn.tree.cut(min(k, len(drawn))) for k in labels}

    return bootstrap_with(
        recluster, space.weights, labels, resamples=resamples, max_rows=settings.max_rows, seed=study.seed
    )


def r_squared(points: Floats, labels: Integers, weights: Floats) -> float:
    shares = weights / weights.sum()
    centred = points - shares @ points
    totals, means = segment_means(centred, labels, shares, labels.max() + 1)
    return float(totals @ np.square(means).sum(axis=1) / ((shares @ np.square(centred)).sum() or 1))


def _cuts(space: Space, ks: Sequence[int]) -> dict[int, Integers]:
    """Equal rows merge at height 0, and no cut parts them."""
    heights = space.tree.heights
    distinct = 1 + int((np.abs(heights) > 1e-12 * heights.max()).sum())
    return {k: space.tree.cut(k) for k in ks if k <= distinct}


def _refitted(space: Space, study: Study, rows: Integers, weights: Floats) -> Floats:
    assert study.reduce.method != "none"
    return refit_scores(space.features[rows], weights, study.reduce.method, space.points.shape[1])
