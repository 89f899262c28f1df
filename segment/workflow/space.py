"""The rows that are clustered in memory, and the distances among them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from segment import limits
from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers, Mask
from segment.methods.distances import pair_distances
from segment.methods.linkage import link
from segment.methods.pairs import subset
from segment.methods.tree import Tree
from segment.methods.ward import ward
from segment.study.schema import Study

SHARE_DISTANCES = ("ir", "jensen_shannon")
TICK_DISTANCES = ("jaccard", "matching")


def needs_original_values(study: Study, distance: str) -> bool:
    """Shares and ticks always; angles and ratios too, unless the study asks for a scale or for factors."""
    is_free = study.prepare.scale == "auto" and study.reduce.method == "none"
    return distance in SHARE_DISTANCES + TICK_DISTANCES or (
        is_free and distance in ("cosine", "correlation", "canberra")
    )


@dataclass(frozen=True)
class Metric:
    distance: str
    linkage: str
    squared: bool = False
    column_weights: Floats | None = None

    @property
    def needs_all_pairs(self) -> bool:
        return (self.distance, self.linkage, self.squared) != ("euclidean", "ward", False)

    def defined_for(self, table: Floats) -> Mask:
        if self.distance == "correlation":
            return np.ptp(table, axis=1) > 0
        return (
            np.abs(table).max(axis=1) > 0
            if self.distance in ("cosine", *SHARE_DISTANCES)
            else np.ones(len(table), bool)
        )


@dataclass(frozen=True)
class Space:
    points: Floats  # what k-means sees
    weights: Floats
    features: Floats  # the points before any reduction
    table: Floats  # what distances are taken on
    metric: Metric
    given: Floats | None = None  # a ready matrix's distances, or those that a subset inherits

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Integers) -> "Space":
        """These rows, which may repeat."""
        if np.array_equal(rows, np.arange(len(self))):
            return self
        known = self.given if self.given is not None else vars(self).get("distances")  # if computed already
        points = self.points[rows]
        return replace(
            self,
            points=points,
            weights=self.weights[rows],
            features=points if self.features is self.points else self.features[rows],
            table=points if self.table is self.points else self.table[rows],
            given=None if known is None else subset(known, rows),
        )

    @cached_property
    def distances(self) -> Floats:
        if self.given is not None:
            return self.given
        if not self.metric.defined_for(self.table).all():
            raise SegmentError(
                f"Once scaled, some rows have no {self.metric.distance} distance to the others. "
                "Use `prepare: {scale: auto}`, or another distance."
            )
        return pair_distances(self.table, self.metric.distance, column_weights=self.metric.column_weights)

    @cached_property
    def tree(self) -> Tree:
        if self.metric.needs_all_pairs:
            return link(self.distances, self.metric.linkage, squared=self.metric.squared)
        return ward(self.table, self.weights)


def refuse_large_tree(study: Study, metric: Metric, rows: int) -> None:
    most = limits.MOST_ALL_PAIRS_ROWS if metric.needs_all_pairs else limits.MOST_WARD_ROWS
    is_answer = study.segments.method == "hierarchy"
    if (rows if is_answer else min(rows, study.hierarchy.max_rows)) > most:
        way_out = "Use `segments: {method: kmeans}`" if is_answer else "Lower `hierarchy.max_rows`"
        raise SegmentError(
            f"A {metric.linkage} tree on {metric.distance} distances is limited to {most:,} rows"
            f"{', as it needs all pairs' if metric.needs_all_pairs else ''}, and the data have {rows:,}. "
            f"{way_out}, which grows the tree on a sample."
        )
    if is_answer and rows > study.hierarchy.max_rows:
        raise SegmentError(
            f"With `segments.method: hierarchy` every row must be in the tree, but the data have {rows:,} rows and "
            f"`hierarchy.max_rows` is {study.hierarchy.max_rows:,}. Raise it, or use `segments: {{method: kmeans}}`."
        )


def checked_table(values: Floats, names: list[str], distance: str, is_text: bool) -> Floats:
    """Original values as a distance needs them."""
    if distance in SHARE_DISTANCES and values.min() < 0:
        name = names[int(values.min(axis=0).argmin())]
        raise SegmentError(
            f"The distance `{distance}` compares shares, but `{name}` holds {values.min():g}. Choose another."
        )
    if distance not in TICK_DISTANCES:
        return values
    if is_text:
        return (values > 0).astype(float)
    for name, cells in zip(names, values.T, strict=True):
        # A gap was filled by a share or a median, which may lie between the two.
        if cells.min() < 0 or cells.max() > 1 or len(np.unique(cells)) > 3:
            raise SegmentError(
                f"The distance `{distance}` compares ticks, but `{name}` runs from {cells.min():g} to {cells.max():g}. "
                "Code it as 0 and 1, list it under `categories`, or choose another distance."
            )
    return (values > 0.5).astype(float)
