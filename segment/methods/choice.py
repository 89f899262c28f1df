"""The choice of k from the evidence of a sweep.

`r_squared` is the plain rule: among the k whose segments are big enough, the sharpest elbow of the R² curve.

`auto` keeps the k that are big enough and that resampling reproduces. If a mixture model fits best at one of them,
that is the answer. Otherwise it takes the clearest break in the R² curve and the tree, favouring more segments.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Rule = Literal["auto", "r_squared"]

Reason = Literal[
    "elbow",  # the plain rule: big enough, and the gain in R² falls away most sharply after this k
    "mixture",  # big enough and stable, and a mixture model fits best (lowest BIC) at this k
    "clearest_break",  # of the k big enough and stable, the clearest break in the R² curve and the tree
    "only_one",  # no other k was big enough (and, under `auto`, stable)
    "most_stable",  # not qualified: no k big enough was stable, and this one came closest
    "largest_smallest",  # not qualified: every k has a segment too small, and this one's smallest is the largest
]

Rejection = Literal[
    "too_small",  # its smallest segment is under the minimum share or size
    "unstable",  # resampling does not reproduce it well enough
    "weaker_elbow",  # the plain rule: the gain in R² falls away less sharply after it
    "worse_mixture",  # a mixture model fits worse than at the chosen k
    "weaker_break",  # the R² curve and the tree break less clearly at it
]

# Under this, resampling does not reproduce a solution at all.
LOWEST_STABILITY = 0.6
# Stands in for a gain of zero, so that a perfect fit is the sharpest elbow and not a division by zero.
_LEAST_GAIN = 1e-9


@dataclass(frozen=True)
class Candidate:
    """The evidence for one k."""

    k: int
    r_squared: float
    gain: float  # R² over that of k - 1
    smallest_share: float
    smallest_size: int
    stability: float | None = None
    bic: float | None = None
    height_ratio: float | None = None  # the merge from k to k - 1 clusters over the merge from k + 1 to k


@dataclass(frozen=True)
class Choice:
    k: int
    reason: Reason
    runner_up: int | None
    plain_k: int  # the answer of the rule `r_squared`
    rejected: Mapping[int, Rejection]  # every allowed k but the chosen
    qualified: bool  # False where no k met the rule's conditions and this is the least bad


def choose(
    candidates: Sequence[Candidate],
    *,
    allowed: Sequence[int],
    rule: Rule,
    min_share: float,
    min_size: int,
    min_stability: float,
) -> Choice:
    """Pick one of the `allowed` k. Candidates outside them only lend their gains and BIC for comparison."""
    options = [candidate for candidate in candidates if candidate.k in allowed]
    # The slack keeps a share of exactly the minimum in, whatever the weights' scale.
    big = [c for c in options if c.smallest_share >= min_share - 1e-12 and c.smallest_size >= min_size]
    rejected: dict[int, Rejection] = {c.k: "too_small" for c in options if c not in big}
    elbow = _elbows(candidates)
    plain = _best_first(big, lambda c: elbow[c.k]) or _best_first(options, lambda c: c.smallest_share)

    def settle(ranked: list[int], reason: Reason, others: Rejection, qualified: bool = True) -> Choice:
        reasons = {c.k: rejected.get(c.k, others) for c in options if c.k != ranked[0]}
        runner_up = ranked[1] if len(ranked) > 1 else None
        return Choice(ranked[0], reason, runner_up, plain[0], reasons, qualified)

    if not big:
        return settle(plain, "largest_smallest", "too_small", qualified=False)
    if rule == "r_squared":
        return settle(plain, "elbow" if len(big) > 1 else "only_one", "weaker_elbow")
    stable = [c for c in big if c.stability is None or c.stability >= min(min_stability, LOWEST_STABILITY)]
    if not stable:
        return settle(_best_first(big, lambda c: c.stability or 0), "most_stable", "unstable", qualified=False)
    rejected.update({c.k: "unstable" for c in big if c not in stable})
    if len(stable) == 1:
        return settle([stable[0].k], "only_one", "unstable")
    bic = {c.k: c.bic for c in candidates if c.bic is not None}
    if bic and min(bic, key=bic.__getitem__) in [c.k for c in stable]:
        return settle(_best_first(stable, lambda c: -bic.get(c.k, math.inf)), "mixture", "worse_mixture")
    ranked = _best_first(stable, lambda c: c.k * (elbow[c.k] + 2 * math.log(c.height_ratio or 1)))
    return settle(ranked, "clearest_break", "weaker_break")


def _elbows(candidates: Sequence[Candidate]) -> dict[int, float]:
    """The log of each k's gain over the next one's; 0, no elbow, where there is no next."""
    gains = {c.k: max(c.gain, _LEAST_GAIN) for c in candidates}
    return {k: math.log(gain / gains.get(k + 1, gain)) for k, gain in gains.items()}


def _best_first(candidates: Sequence[Candidate], merit: Callable[[Candidate], float]) -> list[int]:
    """Ties go to the smaller k."""
    return [c.k for c in sorted(candidates, key=lambda c: (-round(merit(c), 9), c.k))]
