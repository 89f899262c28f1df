"""The first passes: read the rows, count them, and draw the sample that the preparation is learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segment import limits
from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers, Mask, sample_rows
from segment.model.selection import Selection
from segment.sources.cells import as_numbers, as_text, plain_array
from segment.sources.chunks import Chunks, Engine
from segment.sources.source import DecimalMark, Part, Source
from segment.study.schema import Study
from segment.wording import listed

FEW_VALUES = 200


@dataclass(frozen=True)
class RawChunk:
    table: pa.Table
    admitted: Mask  # by `keep` and `drop`

    def rows(self, positions: Integers) -> pa.Table:
        return self.table if len(positions) == self.table.num_rows else self.table.take(positions)


@dataclass(frozen=True)
class Rows:
    chunks: Chunks[RawChunk]
    first_rows: list[int]  # the number of each chunk's first row, from 1
    read: int
    admitted: int
    picks: list[Integers]  # the sample, as positions among each chunk's admitted rows
    sample: pa.Table
    sample_numbers: Integers
    # The distinct cells of columns that have few, from all rows: a rare code or category may miss the sample.
    distinct: dict[str, pa.Array]

    @property
    def all_sampled(self) -> bool:
        return self.sample.num_rows == self.admitted


def read_rows(source: Source, columns: Sequence[str], selection: Selection, study: Study, engine: Engine) -> Rows:
    if len(columns) > limits.MOST_COLUMNS:
        raise SegmentError(
            f"The study would read {len(columns):,} columns, and the limit is {limits.MOST_COLUMNS:,}. "
            "List the ones that you need under `segment_on` and `describe_with`."
        )
    if source.rough_rows > limits.MOST_ROWS:
        raise SegmentError(
            f"The data have about {source.rough_rows:,} rows, and the limit is {limits.MOST_ROWS:,}. "
            "Run the study on a sample, then assign all rows with `segment score` or score.sql."
        )
    chunks = engine.chunks(source.parts).keep(partial(_read, columns, selection))
    read, admitted = np.cumsum([(0, 0), *chunks.map(_count)], axis=0).T.tolist()
    if not read[-1]:
        raise SegmentError("The data have a header and no rows. Check the file, and the sheet if it is a workbook.")
    if not admitted[-1]:
        raise SegmentError(f"`keep` and `drop` leave no rows. {next(chunks.map(partial(_values_seen, selection)))}")
    most = min(limits.SAMPLE_ROWS, max(20_000, limits.SAMPLE_CELLS // len(columns)))
    chosen = sample_rows(admitted[-1], max(most, study.hierarchy.max_rows), study.seed)
    picks = [chosen[slice(*np.searchsorted(chosen, ends))] - ends[0] for ends in pairwise(admitted)]
    first_rows = [count + 1 for count in read[:-1]]
    draws = list(chunks.map(partial(_draw, len(chosen) < admitted[-1]), picks, first_rows))
    distinct = {
        name: pa.concat_arrays([draw.distinct[name] for draw in draws]).unique()
        for name in columns
        if all(name in draw.distinct for draw in draws)
    }
    sample = pa.concat_tables(draw.table for draw in draws).combine_chunks()
    numbers = np.concatenate([draw.numbers for draw in draws])
    return Rows(chunks, first_rows, read[-1], admitted[-1], picks, sample, numbers, distinct)


def read_weights(table: pa.Table, column: str | None, decimal: DecimalMark, row_numbers: Integers) -> Floats:
    if column is None:
        return np.ones(table.num_rows)
    weights = as_numbers(table[column], decimal).values
    if not (weights >= 0).all():
        row = int((weights >= 0).argmin())
        cell = as_text(table[column])[row].as_py()
        raise SegmentError(
            f"Column `{column}`, row {row_numbers[row]}: the weight is {'missing' if cell is None else repr(cell)}. "
            "Give every row a weight of 0 or more; a row of weight 0 is assigned but not fitted."
        )
    return weights


def _read(columns: Sequence[str], selection: Selection, part: Part) -> RawChunk:
    table = part.read(columns)
    return RawChunk(table, selection.admits(table))


def _count(chunk: RawChunk) -> tuple[int, int]:
    return len(chunk.admitted), int(chunk.admitted.sum())


def _values_seen(selection: Selection, chunk: RawChunk) -> str:
    seen = {name: as_text(chunk.table[name]).drop_null().unique().to_pylist() for name in selection.column_names}
    return " ".join(f"`{name}` holds {listed('en', values)}." for name, values in seen.items())


@dataclass(frozen=True)
class _Draw:
    table: pa.Table
    numbers: Integers
    distinct: dict[str, pa.Array]


def _draw(with_distinct: bool, chunk: RawChunk, picks: Integers, first_row: int) -> _Draw:
    admitted = np.flatnonzero(chunk.admitted)
    distinct = {}
    if with_distinct:
        table = chunk.rows(admitted)
        for name in table.column_names:
            if not pa.types.is_nested(table[name].type) and len(pc.unique(table[name][:1_000])) <= FEW_VALUES:
                values = plain_array(pc.unique(table[name]))
                if len(values) <= FEW_VALUES:
                    distinct[name] = values
    return _Draw(chunk.rows(admitted[picks]), first_row + admitted[picks], distinct)
