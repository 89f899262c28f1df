"""Which rows `keep` and `drop` let through."""

import re

import numpy as np
import pyarrow as pa

from segment.methods.arrays import Mask
from segment.model.column import Column
from segment.model.frozen import Frozen
from segment.sources.cells import read_number, word_key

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
    """Reads a listed value as 1, however a file spells it: yes as TRUE or 1, and 1.5 as 1,5."""
    keys = {word_key(value) for value in values}
    words = [
        *values,
        *(word for same in (("yes", "true", "1"), ("no", "false", "0")) if {*same[:2]} & keys for word in same),
    ]
    # 007 is a code, which 7 is not.
    numbers = {word: read_number(word, ".") for word in words if not re.match(r"0\d", word)}
    words += [word.replace(".", ",") for word, number in numbers.items() if number is not None]
    recodes = tuple((number, 1) for number in dict.fromkeys(numbers.values()) if number is not None)
    return Column(name=name, label="", kind="category", words={word: 1 for word in words if word}, recodes=recodes)


def holds(cells: pa.ChunkedArray, values: tuple[str, ...]) -> Mask:
    listed = matcher("", values).read(cells, ".")
    blank = np.isnan(listed.values) & ~listed.unreadable
    return (listed.values == 1) | (blank & ("" in values))
