"""From a table's columns to the features that are clustered."""

from dataclasses import dataclass
from enum import IntFlag, auto
from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers, Mask
from segment.model.column import Column
from segment.model.frozen import Frozen, Vector
from segment.sources.source import DecimalMark


class Note(IntFlag):
    """What is said of a row in the assignments. Each is worded in `notes.toml` under its name in lower case."""

    LEFT_OUT = auto()
    INCOMPLETE = auto()
    NO_TERMS = auto()
    NO_DISTANCE = auto()
    UNSEEN = auto()
    IMPUTED = auto()
    ZERO_WEIGHT = auto()
    SET_ASIDE = auto()
    UNUSUAL = auto()


UNASSIGNED = Note.LEFT_OUT | Note.INCOMPLETE | Note.NO_TERMS | Note.NO_DISTANCE


def noted(rows: Mask, note: Note) -> Integers:
    return rows * np.uint16(note)


@dataclass(frozen=True)
class Answers:
    values: Floats  # (n, variables) in original units; NaN for a gap, a position for a category
    notes: Integers  # (n,) of Note

    @property
    def usable(self) -> Mask:
        return self.notes & int(UNASSIGNED) == 0

    def take(self, rows: slice) -> "Answers":
        return Answers(self.values[rows], self.notes[rows])


class Variable(Frozen):
    """A number is filled, logged, capped, row-centred, then scaled. A category becomes (dummy - share) / spread."""

    column: Column
    fill: float = 0
    log_unit: Annotated[float, Field(gt=0)] | None = None  # log1p(max(x, 0) / log_unit)
    cap: tuple[float, float] | None = None  # after the log
    row_centred: bool = False  # less the row's mean over all such variables
    centre: float = 0
    spread: Annotated[float, Field(gt=0)] = 1
    shares: Vector = ()  # of a category's levels; a gap takes these, so that its features are 0
    usual: tuple[float, float] | None = None  # a value outside makes its row unusual

    @model_validator(mode="after")
    def _a_share_for_each_level(self) -> Self:
        if len(self.shares) != len(self.column.levels):
            raise ValueError("needs a share for each level")
        return self

    @property
    def width(self) -> int:
        return len(self.shares) or 1

    def tamed(self, values: Floats) -> Floats:
        values = np.where(np.isnan(values), self.fill, values)
        if self.log_unit is not None:
            values = np.log1p(np.maximum(values, 0) / self.log_unit)
        return values if self.cap is None else np.clip(values, *self.cap)

    def dummies(self, values: Floats) -> Floats:
        return np.where(np.isnan(values)[:, None], self.shares, values[:, None] == np.arange(self.width))


class ColumnBasis(Frozen):
    kind: Literal["columns"] = "columns"
    variables: Annotated[tuple[Variable, ...], Field(min_length=1)]
    most_gaps: int  # a row with more stays unassigned; an unseen category is not counted
    # Some distances are undefined for a row whose answers, once filled, are all zero or all equal.
    refuses: Literal["all_zero", "all_equal"] | None = None

    @property
    def column_names(self) -> list[str]:
        return [variable.column.name for variable in self.variables]

    @property
    def feature_groups(self) -> list[range]:
        """The feature columns of each variable."""
        ends = np.cumsum([variable.width for variable in self.variables]).tolist()
        return [range(end - variable.width, end) for variable, end in zip(self.variables, ends, strict=True)]

    @property
    def feature_names(self) -> list[str]:
        return self._per_feature("name")

    @property
    def feature_labels(self) -> list[str]:
        return self._per_feature("label")

    def _per_feature(self, field: str) -> list[str]:
        titled = [(getattr(variable.column, field), variable.column.levels) for variable in self.variables]
        return [name for title, levels in titled for name in [f"{title}: {level}" for level in levels] or [title]]

    def read(self, table: pa.Table, decimal: DecimalMark, row_numbers: Integers) -> Answers:
        values = np.empty((table.num_rows, len(self.variables)), order="F")
        unseen = np.zeros(values.shape, bool, order="F")
        for position, variable in enumerate(self.variables):
            column = variable.column
            numbers = column.read(table[column.name], decimal)
            values[:, position], unseen[:, position] = numbers.values, numbers.unreadable
        for position in np.flatnonzero(unseen.any(axis=0)).tolist():
            if (column := self.variables[position].column).kind != "category":
                row = int(unseen[:, position].argmax())
                raise unreadable(column, table[column.name][row].as_py(), int(row_numbers[row]))
        low, high = np.transpose([variable.usual or (-np.inf, np.inf) for variable in self.variables])
        gaps = (np.isnan(values) & ~unseen).sum(axis=1)
        is_outside = (values < low) | (values > high)
        notes = noted(unseen.sum(axis=1) > 0, Note.UNSEEN) | noted(is_outside.sum(axis=1) > 0, Note.UNUSUAL)
        notes |= np.where(gaps > self.most_gaps, np.uint16(Note.INCOMPLETE), noted(gaps > 0, Note.IMPUTED))
        if self.refuses:
            filled = self.filled(values)
            level = filled[:, :1] if self.refuses == "all_equal" else 0
            notes |= noted((filled == level).all(axis=1), Note.NO_DISTANCE)
        return Answers(values, notes)

    def filled(self, values: Floats) -> Floats:
        """(n, features) in original units, without gaps."""
        return np.column_stack(
            [
                variable.dummies(column) if variable.shares else np.where(np.isnan(column), variable.fill, column)
                for variable, column in zip(self.variables, values.T, strict=True)
            ]
        )

    def features(self, values: Floats) -> Floats:
        groups = self.feature_groups
        features = np.empty((len(values), groups[-1].stop), order="F")
        for variable, group, column in zip(self.variables, groups, values.T, strict=True):
            if variable.shares:
                features[:, group] = variable.dummies(column) - variable.shares
            else:
                features[:, group.start] = variable.tamed(column)
        if centred := [
            group.start for variable, group in zip(self.variables, groups, strict=True) if variable.row_centred
        ]:
            # Summed column by column, so that a row alone gets the same bits as in a batch.
            features[:, centred] -= (sum(features[:, [position]] for position in centred)) / len(centred)
        widths = [variable.width for variable in self.variables]
        features -= np.repeat([variable.centre for variable in self.variables], widths)
        features /= np.repeat([variable.spread for variable in self.variables], widths)
        return features


def unreadable(column: Column, cell: object, row: int) -> SegmentError:
    expected = "on its scale" if any(column.words.values()) else "a number"
    expected = "a yes or a no" if column.kind == "tick" else expected
    return SegmentError(
        f"Column `{column.name}`, row {row}: {cell!r} is not {expected}. Correct the cell; or, in the study, "
        "list it under `missing.codes` if it means no answer, give all the column's words their numbers under "
        "`scales`, or list the column under `categories`."
    )
