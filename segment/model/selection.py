"""Which rows `keep` and `drop` let through."""

import numpy as np
import pyarrow as pa

from segment.methods.arrays import Mask
from segment.model.column import Column
from segment.model.frozen import Frozen
from segment.sources.cells import as_numbers, word_key

YES = ("yes", "y", "true", "t", "はい")
NO = ("no", "n", "false", "f", "いいえ")


class Selection(Frozen):
    """A row stays if every `keep` column holds one of its values, and no `drop` column does. "" is a blank cell."""

    keep: dict[str, tuple[str, ...]] = {}
    drop: dict[str, tuple[str, ...]] = {}

    @property
    def column_names(self) -> list[str]:
        return [*self.keep, *self.drop]

    def admits(self, table: pa.Table) -> Mask:
        admitted = np.ones(table.num_rows, bool)
        for name, values in self.keep.items():
            admitted &= holds(table[name], values)
        for name, values in self.drop.items():
            admitted &= ~holds(table[name], values)
        return admitted


def spellings(values: tuple[str, ...]) -> list[str]:
    """`yes` in a study also finds a file's TRUE, and `no` its FALSE."""
    keys = [word_key(value) for value in values]
    return [*values, *(word for pair in (("yes", "true"), ("no", "false")) if {*pair} & {*keys} for word in pair)]


def holds(cells: pa.ChunkedArray, values: tuple[str, ...]) -> Mask:
    numbers = as_numbers(pa.array(values, pa.string()), ".").values
    listed = Column(
        name="",
        label="",
        kind="category",
        words=dict.fromkeys(spellings(values), 1),
        recodes=tuple((number, 1) for number in numbers[~np.isnan(numbers)]),
    ).read(cells, ".")
    blank = np.isnan(listed.values) & ~listed.unreadable
    return (listed.values == 1) | (blank & ("" in values))
