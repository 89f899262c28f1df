"""The pass that gives every row its segment at every k, with the segments numbered by falling size."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from segment.methods.arrays import Floats, Integers
from segment.methods.kmeans import nearest
from segment.sources.chunks import Chunks
from segment.workflow.batches import Batch
from segment.workflow.clustering import Solution
from segment.workflow.setting_up import Setup
from segment.workflow.sweep import Sweep

Labels = dict[int, Integers]  # by k; -1 for a row that is not assigned
MOST_LISTED = 20


@dataclass(frozen=True)
class Members:
    """One chunk's rows, with the segments in the order that the search left them in."""

    ids: pa.Array
    weights: Floats
    labels: Labels


@dataclass(frozen=True)
class Memberships:
    chunks: Chunks[Members]
    renumbering: Labels  # from the chunks' order to the final one; the last entry keeps -1 as it is
    solutions: dict[int, Solution]  # this and the rest are in the final order
    sizes: dict[int, Integers]
    shares: dict[int, Floats]
    splits: dict[int, Floats]  # the shares of k against k + 1

    def first_ids(self, segments: list[tuple[int, int]]) -> dict[tuple[int, int], tuple[str, ...]]:
        """Some ids of each (k, label)."""
        found = list(self.chunks.map(partial(_first_ids, self.renumbering, segments))) if segments else []
        return {key: sum((each[at] for each in found), ())[:MOST_LISTED] for at, key in enumerate(segments)}


def count_members(setup: Setup, sweep: Sweep) -> Memberships:
    found = {k: sweep.solutions[k] for k in sweep.reported}
    centres = {k: solution.centres for k, solution in found.items()}
    chunks = setup.batches.keep(partial(_label, centres), setup.sample_rows, _cuts_by_chunk(setup, found))
    counts = list(chunks.map(_counts))
    sizes = {k: np.sum([each[k][0] for each in counts], axis=0) for k in found}
    tables = {k: np.sum([each[k][1] for each in counts], axis=0) for k in found}
    shares = {k: table.sum(axis=1) / table.sum() for k, table in tables.items()}
    # Rounded, so that the weights' scale cannot turn equal shares into unequal ones.
    order = {k: np.argsort(-shares[k].round(12), kind="stable") for k in found}
    renumbering = {k: np.append(np.argsort(order[k]), -1) for k in found}
    return Memberships(
        chunks=chunks,
        renumbering=renumbering,
        solutions={
            k: Solution(centres[k][order[k]], renumbering[k][found[k].labels], found[k].r_squared) for k in found
        },
        sizes={k: sizes[k][order[k]] for k in found},
        shares={k: shares[k][order[k]] for k in found},
        splits={k: (tables[k] / tables[k].sum())[np.ix_(order[k], order[k + 1])] for k in found if k + 1 in found},
    )


def _cuts_by_chunk(setup: Setup, solutions: dict[int, Solution]) -> list[Labels]:
    """A tree's rows keep the segments that its cut gave them. Only rows outside the tree go to the nearest centre."""
    cuts = solutions if setup.study.segments.method == "hierarchy" else {}
    ends = np.cumsum([len(rows) for rows in setup.sample_rows])
    return [
        {k: cut.labels[end - len(rows) : end] for k, cut in cuts.items()}
        for end, rows in zip(ends, setup.sample_rows, strict=True)
    ]


def _label(centres: dict[int, Floats], batch: Batch, tree_rows: Integers, cuts: Labels) -> Members:
    labels = {k: nearest(batch.points, each).first.astype(np.int8) for k, each in centres.items()}
    for k, cut in cuts.items():
        labels[k][tree_rows] = cut
    return Members(batch.ids, batch.weights, dict(labels))


def _counts(members: Members) -> dict[int, tuple[Integers, Floats]]:
    """For each k, the sizes, and the weights against the segments of k + 1 (one column, if there is no k + 1)."""
    counts: dict[int, tuple[Integers, Floats]] = {}
    for k, labels in members.labels.items():
        width, after = (k + 2, members.labels[k + 1]) if k + 1 in members.labels else (2, np.minimum(labels, 0))
        cells = (labels.astype(np.intp) + 1) * width + (after + 1)
        rows, weights = (
            np.bincount(cells, each, (k + 1) * width).reshape(k + 1, width)[1:, 1:] for each in (None, members.weights)
        )
        counts[k] = rows.sum(axis=1), weights.astype(float)
    return counts


def _first_ids(renumbering: Labels, segments: list[tuple[int, int]], members: Members) -> list[tuple[str, ...]]:
    rows = (
        np.flatnonzero(members.labels[k] == np.argmax(renumbering[k] == label))[:MOST_LISTED] for k, label in segments
    )
    return [tuple(members.ids.take(each).cast(pa.string()).to_pylist()) for each in rows]
