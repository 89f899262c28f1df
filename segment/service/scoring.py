"""Rows to segments, as JSON: `{"rows": [...], "notices": [...]}`."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json

from segment.errors import SegmentError
from segment.limits import MOST_COLUMNS
from segment.model.model import Model, Placement
from segment.model.scoring import Fitness, scored_chunks
from segment.service.limits import Limits, Refusal
from segment.sources.objects import column_of
from segment.sources.source import ReadOptions, Source, source_in_memory
from segment.sources.writing import plain
from segment.wording import tell

Row = dict[str, Any]


class Rows(BaseModel, extra="forbid"):
    rows: list[Row]
    as_of: str | None = None


def parse_rows(body: bytes, as_of: str | None) -> Rows:
    shape = 'Send a list of row objects, or {"rows": [...], "as_of": "2024-12-31"}, or a multipart file `data`.'
    try:
        given = from_json(body)
        return Rows.model_validate({"as_of": as_of} | (given if isinstance(given, dict) else {"rows": given}))
    except ValidationError as error:
        fault = error.errors()[0]
        raise SegmentError(f"The body, at `{'.'.join(map(str, fault['loc']))}`: {fault['msg']}. {shape}") from None
    except ValueError as error:
        raise SegmentError(f"The body is not JSON ({error}). {shape}") from None


def score_json(model: Model, body: bytes, as_of: str | None, limits: Limits) -> bytes:
    return score_rows(model, parse_rows(body, as_of), limits)


def score_rows(model: Model, given: Rows, limits: Limits) -> bytes:
    if not given.rows:
        return _answer(b"[]", Fitness(model))
    return score_source(model, _source(model, given.rows, limits), ReadOptions(), given.as_of, limits)


def score_source(model: Model, data: Path | Source, options: ReadOptions, as_of: str | None, limits: Limits) -> bytes:
    fitness, parts = Fitness(model), []
    for table in scored_chunks(model, data, options, as_of, fitness):
        if fitness.counts["rows"] > limits.scored_rows:
            raise Refusal(413, f"The limit is {limits.scored_rows:,} rows a call. Send fewer, or use `segment score`.")
        parts.append(to_json(plain(table).to_pylist(), inf_nan_mode="null")[1:-1])
    return _answer(b"[%b]" % b",".join(filter(None, parts)), fitness)


def _answer(records: bytes, fitness: Fitness) -> bytes:
    notices = [{"code": each.code, "message": tell(fitness.model.language, each)} for each in fitness.notices()]
    return b'{"rows":%b,"notices":%b}' % (records, to_json(notices))


def _source(model: Model, rows: list[Row], limits: Limits) -> Source:
    """Numbers sent as text take the fitted file's decimal mark, so that no row bears on the reading of another."""
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if len(keys) > MOST_COLUMNS or len(keys) * len(rows) > limits.json_cells:
        raise Refusal(413, f"The limit is {MOST_COLUMNS:,} keys and {limits.json_cells:,} cells a call. Send fewer.")
    columns = [column_of([row.get(key) for row in rows]) for key in keys]
    return source_in_memory(keys, columns, ReadOptions(decimal=model.decimal))


@dataclass
class _RowByRow(Fitness):
    each: list[Fitness] = field(default_factory=list)

    def add(self, placement: Placement) -> None:
        for row in range(len(placement.first)):
            self.each.append(Fitness(self.model))
            self.each[-1].add(Placement(**{name: values[row : row + 1] for name, values in vars(placement).items()}))


def score_apart(model: Model, rows: list[Row], limits: Limits) -> list[bytes | Exception]:
    """What each row would get in a call of its own, from one pass through the Model."""
    fitness = _RowByRow(model)
    try:
        tables = list(scored_chunks(model, _source(model, rows, limits), ReadOptions(), None, fitness))
    except Exception as error:  # it belongs to one of the rows, and the others must not get it
        return [error] if len(rows) == 1 else [score_apart(model, [row], limits)[0] for row in rows]
    records = [record for table in tables for record in table.to_pylist()]
    if pa.types.is_integer(tables[0][0].type):  # ids are text, so these are row numbers
        records = [record | {tables[0].column_names[0]: 1} for record in records]
    return [
        _answer(to_json([record], inf_nan_mode="null"), each)
        for record, each in zip(records, fitness.each, strict=True)
    ]


class Batcher:
    """Scores together the one-row calls that are waiting anyway: a pass costs much the same for one row as for 50."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._waiting: dict[tuple[Any, ...], list[tuple[Row, asyncio.Future[bytes]]]] = defaultdict(list)

    async def score(self, model: Model, given: Rows) -> bytes:
        if len(given.rows) != 1 or given.as_of or model.purchases:  # a log's rows add up to customers
            return score_rows(model, given, self._limits)
        row, loop = given.rows[0], asyncio.get_running_loop()
        # Only rows with the same keys and types share a pass. A column of any type can hold a gap.
        kind = (id(model), *row, *(int if cell is None else type(cell) for cell in row.values()))
        if kind not in self._waiting:
            loop.call_soon(self._score_waiting, model, kind)
        answer = loop.create_future()
        self._waiting[kind].append((row, answer))
        return await answer

    def _score_waiting(self, model: Model, kind: tuple[Any, ...]) -> None:
        waiting = [(row, answer) for row, answer in self._waiting.pop(kind) if not answer.cancelled()]
        results = score_apart(model, [row for row, _ in waiting], self._limits) if waiting else []
        for (_, answer), result in zip(waiting, results, strict=True):
            answer.set_exception(result) if isinstance(result, Exception) else answer.set_result(result)
