"""k-means: the best of many starts at each k, and the nearest centre of each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segment.methods.arrays import Floats, Integers


@dataclass(frozen=True)
class Fit:
    centres: Floats
    labels: Integers
    within: float
    r_squared: float


@dataclass(frozen=True)
class Nearest:
    first: Integers
    second: Integers
    first_squared: Floats
    second_squared: Floats


@dataclass(frozen=True)
class CentreSums:
    weight: Floats
    offset_sums: Floats
    within: float

    def __add__(self, other: "CentreSums") -> "CentreSums":
        return CentreSums(self.weight + other.weight, self.offset_sums + other.offset_sums, self.within + other.within)

    def moved(self, centres: Floats) -> Floats:
        return centres + self.offset_sums / np.where(self.weight > 0, self.weight, 1)[:, None]


def nearest(points: Floats, centres: Floats) -> Nearest:
    squared = np.zeros((len(points), len(centres) + 1))
    squared[:, -1] = np.inf
    for column in range(points.shape[1]):
        squared[:, :-1] += np.square(points[:, column, None] - centres[:, column])
    order = np.argsort(squared, axis=1, kind="stable")[:, :2]
    best = np.take_along_axis(squared, order, axis=1)
    order[order == len(centres)] = -1
    missing = ~np.isfinite(points).all(axis=1)
    order[missing], best[missing] = -1, np.nan
    return Nearest(order[:, 0], order[:, 1], best[:, 0], best[:, 1])


def centre_sums(points: Floats, weights: Floats, centres: Sequence[Floats]) -> list[CentreSums]:
    whole = np.isfinite(points).all(axis=1)
    points, weights, sums = points[whole], weights[whole], []
    for these in centres:
        found = nearest(points, these)
        members = (found.first == np.arange(len(these))[:, None]) * weights
        offsets = members @ (points - these[found.first])
        sums.append(CentreSums(members.sum(axis=1), offsets, float(weights @ found.first_squared)))
    return sums


def best_labels(points: Floats, weights: Floats, ks: Sequence[int], *, starts: int, seed: int) -> dict[int, Integers]:
    return {k: fit.labels for k, fit in sweep(points, weights, ks, starts=starts, seed=seed).items()}


def sweep(points: Floats, weights: Floats, ks: Sequence[int], *, starts: int, seed: int) -> dict[int, Fit]:
    from sklearn.cluster import KMeans

    mean = np.average(points, axis=0, weights=weights)
    total, distinct, fits = weights @ np.square(points - mean).sum(axis=1), len(np.unique(points, axis=0)), {}
    for k in (k for k in ks if k <= distinct):
        found = KMeans(k, n_init=starts, random_state=seed % 2**32).fit(points, sample_weight=weights / weights.mean())
        centres = found.cluster_centers_[np.argsort(-np.bincount(found.labels_, weights, k), kind="stable")]
        near = nearest(points, centres)
        within = float(weights @ near.first_squared)
        fits[k] = Fit(centres, near.first, within, float(1 - within / total) if total else 0.0)
    return fits
