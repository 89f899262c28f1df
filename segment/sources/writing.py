"""Tables to CSV, such that a spreadsheet runs none of their text."""

from collections.abc import Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from segment.sources.cells import Column


def runs_as_formula(text: Column) -> Column:
    suspects = pc.match_substring_regex(text, r"(?s)^\s*[=+\-@].")
    if not pc.any(suspects).as_py():
        return suspects
    return pc.and_not(suspects, pc.match_substring_regex(text, r"^[+-](\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"))


def any_formula(texts: Column | Iterable[str]) -> bool:
    column = texts if isinstance(texts, Column) else pa.array(list(texts), pa.string())
    return pa.types.is_string(column.type) and bool(pc.any(runs_as_formula(column)).as_py())


def write_csv(table: pa.Table, file: IO[bytes], *, header: bool = True) -> None:
    """UTF-8. Text that a spreadsheet would run gets a leading apostrophe."""
    columns = [_defused(column.combine_chunks()) for column in table.columns]
    names = _defused(pa.array(table.column_names, pa.string())).to_pylist()
    options = pyarrow.csv.WriteOptions(include_header=header, batch_size=16_384)
    pyarrow.csv.write_csv(pa.table(columns, names=names), file, options)


def _defused(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _defused(column.dictionary).take(column.indices)
    if not any_formula(column):
        return column
    return pc.if_else(runs_as_formula(column), pc.binary_join_element_wise("'", column, ""), column)
