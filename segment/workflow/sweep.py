"""A solution for every k: found on the sample, then settled on all rows."""

from dataclasses import dataclass
from functools import partial, reduce
from operator import add

import numpy as np

from segment import limits
from segment.errors import SegmentError
from segment.methods.arrays import Floats
from segment.methods.kmeans import CentreSums, centre_sums, nearest
from segment.workflow.batches import Batch
from segment.workflow.clustering import Solution, solve
from segment.workflow.setting_up import Setup

MOST_PASSES = 20
LEAST_GAIN = 2e-5  # of R², for another pass over all rows to be worth it


@dataclass(frozen=True)
class Sweep:
    solutions: dict[int, Solution]  # of the reported k, and of the two beside the range, for their gains
    allowed: list[int]  # what the rule may choose from
    reported: list[int]  # those, and a fixed k
    fixed: int | None

    def gain(self, k: int) -> float:
        below = self.solutions.get(k - 1)
        return self.solutions[k].r_squared - (below.r_squared if below else 0)


def sweep(setup: Setup) -> Sweep:
    study, space = setup.study, setup.space
    fixed = _fixed_k(setup)
    # As many segments as rows is no segmentation, unless it is asked for.
    highest = min(study.segments.range[1], max(len(space) - 1, 2))
    lowest = min(study.segments.range[0], highest)
    ks = {*range(lowest - 1, highest + 2), *((fixed - 1, fixed) if fixed else ())} - {0, 1}
    solutions = solve(space, sorted(ks), study, study.segments.starts)
    if not any(lowest <= k <= highest for k in solutions):  # too few distinct rows for any k of the range
        solutions |= solve(space, range(2, lowest), study, study.segments.starts)
        lowest = max(solutions, default=2)
    if not solutions or (fixed and fixed not in solutions):
        raise SegmentError(
            f"`segments.k` is {fixed or 2}, but the data have fewer distinct rows than that. "
            "Lower it, or segment on more columns."
        )
    allowed = [k for k in sorted(solutions) if lowest <= k <= highest]
    if not setup.all_sampled:
        solutions = _settled_on_all_rows(setup, solutions)
    return Sweep(solutions, allowed, sorted({*allowed, fixed or allowed[0]}), fixed)


def _fixed_k(setup: Setup) -> int | None:
    settings = setup.study.segments
    if settings.height is None:
        return None if settings.k == "auto" else settings.k
    tree = setup.space.tree
    k = tree.k_at_height(settings.height)
    if not 2 <= k <= limits.MOST_SEGMENTS:
        heights = ", ".join(f"{height:.4g}" for height in tree.top_heights())
        raise SegmentError(
            f"`segments.height` is {settings.height:g}, which cuts the tree into {k:,}; it must give from 2 to "
            f"{limits.MOST_SEGMENTS} segments. The last merges are at {heights}."
        )
    return k


def _settled_on_all_rows(setup: Setup, solutions: dict[int, Solution]) -> dict[int, Solution]:
    """Lloyd's steps over all rows, for all k at once. With one centre they give the total sum of squares."""
    moving = {1: setup.space.points.mean(axis=0, keepdims=True)} | {k: each.centres for k, each in solutions.items()}
    settled, total = {}, 0.0
    for passes_left in reversed(range(MOST_PASSES)):
        by_chunk = setup.batches.map(partial(_centre_sums, list(moving.values())))
        for k, parts in zip(list(moving), zip(*by_chunk, strict=True), strict=True):
            sums, centres = reduce(add, parts), moving.pop(k)
            moved = sums.moved(centres)
            gain = float(sums.weight @ np.square(moved - centres).sum(axis=1))
            if k == 1:
                total = sums.within - gain
            elif passes_left and gain > LEAST_GAIN * total:
                moving[k] = moved
            else:
                labels = nearest(setup.space.points, centres).first
                settled[k] = Solution(centres, labels, 1 - (sums.within - gain) / total)
        if not moving:
            break
    return dict(sorted(settled.items()))


def _centre_sums(centres: list[Floats], batch: Batch) -> list[CentreSums]:
    return centre_sums(batch.points, batch.weights * batch.fitted, centres)
