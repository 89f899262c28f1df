"""Twins of the data with the same spreads and correlations but no segments, and the verdict drawn from them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from segment.methods.arrays import Floats
from segment.methods.linear import affordable_rows, covariance, narrow, standardize

Verdict = Literal[
    "natural",  # stable, and clearly tighter than the same number of segments in the twins
    "reproducible",  # stable, but no tighter than in the twins: slices of a continuum
    "unstable",  # resampling does not reproduce the segments
]

MOST_ROWS = 2000
MOST_SCALE_POINTS = 12  # 0 to 10, and an imputed median between two of them
_MOST_ROWS_READ = 20_000
_MOST_MATCHED_COLUMNS = 400
_MATCHING_STEPS = 6
_WIDE_AXES = 50
_KNOTS = 40


def make_twins(
    features: Floats, weights: Floats, *, dummy_groups: Sequence[Sequence[int]], count: int, rows: int, seed: int
) -> list[Floats]:
    """`count` tables of `rows` equally weighted rows: a Gaussian cloud, each column given the data's values by rank."""
    rows = min(rows, MOST_ROWS)
    read = affordable_rows(features, _MOST_ROWS_READ, seed)
    features, shares = features[read], weights[read] / weights[read].sum()
    margins = np.array([_margin(column, shares, rows) for column in features.T])
    scores = standardize(features, shares)[0]
    rng = np.random.default_rng([seed, rows])
    if len(margins) > min(_MOST_MATCHED_COLUMNS, rows - 2):
        return [_dress(cloud, margins, dummy_groups) for cloud in _wide_clouds(scores, shares, margins, count, rng)]
    noises = [_uncorrelated(rows, len(margins), rng) for _ in range(count)]
    root = _matching_root(_correlation(scores, shares), noises[0], margins, dummy_groups)
    return [_dress(noise @ root, margins, dummy_groups) for noise in noises]


def verdict(
    *, stability: float, minimum: float, r_squared: float, twin_r_squared: Sequence[float], rows: int
) -> Verdict:
    """`rows` is the real data's effective size."""
    if stability < minimum:
        return "unstable"
    left_in_twins = 1 - float(np.mean(twin_r_squared)) if len(twin_r_squared) else 0.0
    return "natural" if 1 - r_squared < left_in_twins * (1 - required_lead(rows)) - 1e-9 else "reproducible"


def required_lead(rows: int) -> float:
    """By what share the unexplained variance must be under the twins' for `natural`."""
    return 0.02


def _margin(column: Floats, shares: Floats, rows: int) -> Floats:
    """The `rows` values, ascending, that a twin's column holds."""
    order = np.argsort(column)
    ascending = column[order]
    # The slack settles exact ties the same way whatever the weights' scale.
    values = ascending[np.searchsorted(np.cumsum(shares[order]), (np.arange(rows) + 0.5) / rows - 1e-10)]
    return _one_hump(values) if np.count_nonzero(np.diff(values)) >= MOST_SCALE_POINTS else values


def _one_hump(values: Floats) -> Floats:
    """Fill the valleys between humps, keeping the skew, the tails, the mean and the spread.

    A twin that copied a column's two humps would copy its segments. With one hump, the gaps between quantiles only
    widen on the way out from the densest place.
    """
    places = np.linspace(0, len(values) - 1, min(_KNOTS, len(values)))
    knots = np.interp(places, np.arange(len(values)), values)
    gaps = np.diff(knots)
    peak = int(np.argmin(np.convolve(gaps, np.ones(3), "valid"))) + 1
    gaps = np.concatenate([_never_falling(gaps[:peak][::-1])[::-1], _never_falling(gaps[peak:])])
    shift = knots[0] + np.concatenate([[0], np.cumsum(gaps)]) - knots
    smooth = np.sort(values + np.interp(np.arange(len(values)), places, shift))
    smooth = (smooth - smooth.mean()) * (values.std() / smooth.std()) + values.mean()
    return np.maximum(smooth, 0) if values[0] >= 0 else smooth


def _never_falling(values: Floats) -> Floats:
    """Isotonic regression: at each place, the largest over starts of the smallest mean of a run through it."""
    sums = np.concatenate([[0], np.cumsum(values)])
    lengths = np.arange(1, len(sums)) - np.arange(len(values))[:, None]
    means = (sums[1:] - sums[:-1, None]) / np.maximum(lengths, 1)
    smallest = np.minimum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
    return np.where(lengths > 0, smallest, -np.inf).max(axis=0)


def _dress(cloud: Floats, margins: Floats, dummy_groups: Sequence[Sequence[int]]) -> Floats:
    """Give each column of the cloud (n, p) its margin's values (p, n) in the cloud's order."""
    order = np.argsort(np.ascontiguousarray(cloud.T), axis=1)
    twin = np.empty_like(margins)
    np.put_along_axis(twin, order, margins, axis=1)
    for group in dummy_groups:
        # The rarest answer picks its rows first, and each later one picks among those left.
        free = np.ones(len(cloud), bool)
        quotas = {j: np.count_nonzero(margins[j] > (margins[j, 0] + margins[j, -1]) / 2) for j in group}
        all_answered = sum(quotas.values()) >= len(cloud) - len(group)
        *rarer, commonest = sorted(group, key=quotas.__getitem__)
        for j in (*rarer, commonest):
            keenest = order[j, ::-1][free[order[j, ::-1]]]
            picked = keenest if j == commonest and all_answered else keenest[: quotas[j]]
            twin[j] = margins[j, 0]
            twin[j, picked] = margins[j, -1]
            free[picked] = False
    return np.ascontiguousarray(twin.T)


def _uncorrelated(rows: int, columns: int, rng: np.random.Generator) -> Floats:
    """Normal noise with correlations of exactly 0: the data's correlations hold their share of chance already."""
    noise = rng.standard_normal((rows, columns))
    noise -= noise.mean(axis=0)
    return noise @ np.linalg.inv(np.linalg.cholesky(noise.T @ noise / rows)).T


def _correlation(values: Floats, shares: Floats) -> Floats:
    result = covariance(standardize(values, shares)[0], shares) * len(values) / max(len(values) - 1, 1)
    np.fill_diagonal(result, 1)
    return result


def _matching_root(target: Floats, noise: Floats, margins: Floats, dummy_groups: Sequence[Sequence[int]]) -> Floats:
    """Coarse or skewed values weaken a cloud's correlations, so adjust them until the twin's equal the data's."""
    equal = np.full(len(noise), 1 / len(noise))
    latent = target
    for _ in range(_MATCHING_STEPS):
        root = _square_root(latent)
        miss = target - _correlation(_dress(noise @ root, margins, dummy_groups), equal)
        latent = root.T @ root + 1.3 * miss  # a twin follows its cloud only in part, so a long step gets there sooner
    return _square_root(latent)


def _square_root(correlation: Floats) -> Floats:
    """Of the nearest matrix that a cloud can have as its correlations."""
    variances, axes = np.linalg.eigh(correlation)
    root = axes * np.sqrt(np.maximum(variances, 1e-6)) @ axes.T
    return root / np.linalg.norm(root, axis=0)


def _wide_clouds(scores: Floats, shares: Floats, margins: Floats, count: int, rng: np.random.Generator) -> list[Floats]:
    """With too many columns to match every pair, keep the leading axes and let the rest be noise."""
    rows = margins.shape[1]
    scaled = scores * np.sqrt(shares * len(scores) / max(len(scores) - 1, 1))[:, None]
    axes = np.linalg.svd(narrow(scaled, _WIDE_AXES, 0), full_matrices=False).U
    loadings = axes.T @ scaled
    normal = np.sort(rng.standard_normal(rows))
    # Strengthen each column's loadings by as much as its values will weaken them.
    loadings /= np.clip(
        standardize(margins.T, np.ones(rows))[0].T @ normal / np.linalg.norm(normal) / rows**0.5, 0.2, 1
    )
    common = np.square(loadings).sum(axis=0)
    own = np.sqrt(np.maximum(1 - common, 1e-6))
    return [
        rng.standard_normal((rows, len(loadings))) @ loadings + rng.standard_normal((rows, len(margins))) * own
        for _ in range(count)
    ]
