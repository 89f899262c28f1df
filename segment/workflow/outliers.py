"""Rows that lie far from the rest, and the caps that keep single values from doing so."""

from dataclasses import dataclass, field

import numpy as np

from segment.methods.arrays import Floats, Mask
from segment.model.basis import Variable

CAP = 3  # standard deviations
WILD = 1.6  # times the distance that holds 95% of the rows
MOST_WILD_SHARE = 0.03  # more wild rows than this are a group


def quantiles(values: Floats, weights: Floats, shares: list[float]) -> Floats:
    equal = weights.min() == weights.max()  # much quicker
    return np.quantile(values, shares, method="inverted_cdf", weights=None if equal else weights)


def ordinary(values: Floats, weights: Floats) -> Mask:
    """All but gross values (about 6 SD out, if normal), which would inflate the very SD that is to expose them."""
    low, high = quantiles(values, weights, [0.02, 0.98])
    return (values >= 2 * low - high) & (values <= 2 * high - low) if high > low else np.ones(len(values), bool)


@dataclass(frozen=True)
class Shape:
    mean: float
    sd: float
    skew: float


def shape(values: Floats, weights: Floats) -> Shape:
    """Of the ordinary values. Weights count as repeated rows would."""
    shares = weights * ordinary(values, weights)
    shares /= shares.sum()
    mean = shares @ values
    deviations = np.where(shares > 0, values - mean, 0)
    sd = float(np.sqrt(shares @ np.square(deviations)))
    scores = deviations / (sd or 1)
    return Shape(float(mean), sd, float(shares @ (np.square(scores) * scores)))


@dataclass(frozen=True)
class Fence:
    """A row's distance from the middle is the root mean square of its z-scores, after logs."""

    yardsticks: dict[int, Variable] = field(default_factory=dict)  # by position among the basis' variables
    limit: float = np.inf

    def z_scores(self, values: Floats) -> list[Floats]:
        return [(each.tamed(values[:, at]) - each.centre) / each.spread for at, each in self.yardsticks.items()]

    def distances(self, values: Floats) -> Floats:
        squares = sum(map(np.square, self.z_scores(values)), np.zeros(len(values)))
        return np.sqrt(squares / max(len(self.yardsticks), 1))

    def beyond(self, values: Floats) -> Mask:
        return self.distances(values) > self.limit if self.limit < np.inf else np.zeros(len(values), bool)


def outer_fence(yardsticks: dict[int, Variable], values: Floats, weights: Floats) -> Fence:
    """Tukey's, on the rows' distances: beyond it a row is listed as an outlier."""
    lower, upper = quantiles(Fence(yardsticks).distances(values), weights, [0.25, 0.75])
    return Fence(yardsticks, max(float(upper + 3 * (upper - lower)), 2))


def wild_fence(capped_yardsticks: dict[int, Variable], values: Floats, weights: Floats) -> Fence:
    """Caps are not enough for a few rows that reach them in most columns: these would still make a segment."""
    distances = Fence(capped_yardsticks).distances(values)
    limit = max(WILD * float(quantiles(distances, weights, [0.95])[0]), 2)
    is_few = 0 < weights @ (distances > limit) <= MOST_WILD_SHARE * weights.sum()
    return Fence(capped_yardsticks, limit) if is_few else Fence()
