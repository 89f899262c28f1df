"""Which rows `keep` and `drop` let through."""

import re

import numpy as np
import pyarrow as pa

from segment.methods.arrays import Mask
from segment.model.column import Column
from segment.model.frozen import Frozen
from segment.sources.cells import word_key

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


def matcher(name: str, values: tuple[str, ...]) -> Column:
    """Reads a listed value as 1. It compares text, since as numbers 007 would be 7, and long ids each other."""
    words: dict[str, float | None] = dict.fromkeys((word for value in values for word in _spellings(value) if word), 1)
    return Column(name=name, label="", kind="category", words=words)


def _spellings(value: str) -> list[str]:
    """A file may have yes as TRUE or 1, 2 as 2.0, and 1.5 as 1,50."""
    for same in (("yes", "true", "1"), ("no", "false", "0")):
        if word_key(value) in same[:2]:
            return [value, *same[:2], *_spellings(same[2])]
    if not (number := re.fullmatch(r"(-?(?:0|[1-9]\d*))(?:\.0*|\.(\d+))?", value)):
        return [value]
    whole, fraction = number[1], number[2] or ""
    padded = [f"{whole}{mark}{fraction.ljust(places, '0')}" for mark in ".," for places in (1, 2)]
    return [value, *padded, *([] if fraction else [whole])]


def holds(cells: pa.ChunkedArray, values: tuple[str, ...]) -> Mask:
    listed = matcher("", values).read(cells, ".")
    blank = np.isnan(listed.values) & ~listed.unreadable
    return (listed.values == 1) | (blank & ("" in values))
