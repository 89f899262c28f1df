"""New rows, from any file that a run reads, through the Model a chunk at a time."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from segment import limits
from segment.errors import SegmentError
from segment.model.assignments import assignment_table, to_frame
from segment.model.basis import Note
from segment.model.model import Model, Placement
from segment.model.purchases import PurchaseLog
from segment.model.text import TextBasis
from segment.notices import Notice
from segment.sources.cells import as_text, plain_array
from segment.sources.chunks import LocalEngine
from segment.sources.dates import date_format
from segment.sources.decimals import decimal_mark
from segment.sources.opening import open_source
from segment.sources.source import DecimalMark, Part, ReadOptions, Source
from segment.study.matching import ColumnFinder
from segment.wording import listed, tell

if TYPE_CHECKING:
    import pandas as pd


class UnlikeRowsWarning(UserWarning):
    """The rows being scored differ from those that the model was fitted on."""


@dataclass
class Fitness:
    """How the scored rows compare with the fitted ones."""

    model: Model
    counts: Counter[str] = field(default_factory=Counter)
    sizes: Counter[int] = field(default_factory=Counter)

    def add(self, placement: Placement) -> None:
        assigned = placement.first >= 0
        unusual = assigned & (placement.notes & int(Note.UNUSUAL | Note.UNSEEN) > 0)
        far = unusual | (assigned & (placement.distance > (self.model.reach or np.inf)))
        self.counts.update(
            rows=len(assigned), assigned=int(assigned.sum()), unusual=int(unusual.sum()), far=int(far.sum())
        )
        self.sizes.update(dict(enumerate(np.bincount(placement.first[assigned]).tolist())))

    def notices(self) -> list[Notice]:
        rows, assigned = self.counts["rows"], self.counts["assigned"]
        found = []
        if rows > assigned:
            found.append(Notice("score_unassigned", {"count": rows - assigned, "rows": rows}))
        # 1% of the fitted rows are far; these limits leave room for chance in a small batch.
        if self.counts["far"] > 0.05 * assigned + 2 or self.counts["unusual"] > 0.05 * assigned:
            found.append(Notice("score_unlike", {"count": self.counts["far"], "rows": assigned}))
        if assigned >= 100:
            now = np.array([self.sizes[label] / assigned for label in range(len(self.model.shares))])
            change = np.abs(now - self.model.shares)
            if change.sum() / 2 > 0.25:
                most = int(change.argmax())
                facts = {"name": self.model.names[most], "now": now[most], "then": self.model.shares[most]}
                found.append(Notice("score_shifted", facts))
        return found


def assign(model: Model, data: "pd.DataFrame | str | Path", as_of: str | None) -> "pd.DataFrame":
    fitness = Fitness(model)
    frame = to_frame(pa.concat_tables(scored_chunks(model, data, ReadOptions(), as_of, fitness)))
    for notice in fitness.notices():
        if notice.code != "score_unassigned":  # the frame shows these plainly
            warnings.warn(tell(model.language, notice), UnlikeRowsWarning, stacklevel=3)
    return frame


def scored_chunks(
    model: Model, data: "pd.DataFrame | str | Path | Source", options: ReadOptions, as_of: str | None, fitness: Fitness
) -> Iterator[pa.Table]:
    basis = model.scoring_basis()
    if as_of and not model.purchases:
        raise SegmentError("`as_of` is for models of a purchase log, and this model is not one. Leave it out.")
    needed = (model.purchases or basis).column_names
    options = replace(options, language=model.language, expected=tuple(needed))
    source = data if isinstance(data, Source) else _open(model, Path(data) if isinstance(data, str) else data, options)
    found = _find_columns(source, needed, model.id)
    if model.id not in found:
        model = model.model_copy(update={"id": None})
    engine = LocalEngine()
    try:
        parts = engine.chunks(source.parts)
        tables = parts.map(partial(_read_renamed, found))
        if model.purchases:
            log = _with_date_format(model.purchases, source, parts.map(partial(_read_renamed, found)))
            tables = iter([_customers(model, log, source, tables, as_of)])
        if isinstance(basis, TextBasis):  # a chunk of texts grows by as many columns as there are terms
            step = limits.MOST_TERM_CELLS // 10 // len(basis.terms) + 1
            tables = (whole.slice(start, step) for whole in tables for start in range(0, whole.num_rows or 1, step))
        first_row = 1
        for table in tables:
            rows = np.arange(first_row, first_row + table.num_rows)
            answers = basis.read(table, _decimal(model, source, table, basis.column_names), rows)
            placement = model.place(model.points(answers), answers.notes)
            fitness.add(placement)
            yield assignment_table(model, as_text(table[model.id]) if model.id else pa.array(rows), placement)
            first_row += table.num_rows
    finally:
        engine.close()


def _open(model: Model, data: "pd.DataFrame | Path", options: ReadOptions) -> Source:
    """One legacy encoding can pass for another, so the fitted file's goes first."""
    source = open_source(data, options)
    encodings = {source.options.encoding or "utf-8", model.encoding or "utf-8"}
    if options.encoding or len(encodings) == 1 or any(each.startswith("utf") for each in encodings):
        return source
    return open_source(data, replace(options, encoding=model.encoding))


def _find_columns(source: Source, needed: list[str], id_column: str | None) -> dict[str, str]:
    """The data's name for each of the model's. The id may be absent: rows are then numbered."""
    finder = ColumnFinder(source.columns, source.labels, source.ambiguous)
    if source.format == "texts" and len(needed) == 1:
        return {id_column or "file": "file", needed[0]: "text"}
    if absent := [name for name in needed if not finder.has(name)]:
        raise SegmentError(
            f"The data lack {listed('en', [f'`{name}`' for name in absent])}, which the model needs. "
            f"Add or rename the columns; the data have {listed('en', source.columns)}."
        )
    ids = [id_column] if id_column and finder.has(id_column) else []
    return {name: finder.one(name, "The model") for name in ids + needed}


def _read_renamed(found: dict[str, str], part: Part) -> pa.Table:
    table = part.read(list(dict.fromkeys(found.values())))
    return pa.table({ours: table[theirs] for ours, theirs in found.items()})


def _decimal(model: Model, source: Source, table: pa.Table, names: list[str]) -> DecimalMark:
    """A few rows often cannot show their decimal mark. In a file of the fitted one's kind, that one's then holds."""
    if source.options.decimal:
        return source.options.decimal
    is_alike = source.decimal_hint in (None, model.decimal_hint)
    spread = table.select(names).take(np.arange(0, table.num_rows, table.num_rows // 2_000 + 1))
    try:
        return decimal_mark({name: spread[name] for name in names}, model.decimal if is_alike else source.decimal_hint)
    except SegmentError as error:
        if is_alike:
            return model.decimal
        raise SegmentError(f"{error} For `segment score`, that is --decimal.") from None


def _with_date_format(log: PurchaseLog, source: Source, tables: Iterator[pa.Table]) -> PurchaseLog:
    """Settled on all the dates, since only one late in the file may show the order of day and month."""
    if source.options.date_format:
        return log.replace(date_format=source.options.date_format)
    dates = [plain_array(table[log.date].filter(log.selection.admits(table))).unique()[:20_000] for table in tables]
    try:
        return log.replace(date_format=date_format(log.date, pa.chunked_array(dates)))
    except SegmentError:  # they cannot show it, so the fitted log's holds, if that had one
        if log.date_format in (None, "iso"):
            raise
        return log


def _customers(
    model: Model, log: PurchaseLog, source: Source, tables: Iterator[pa.Table], as_of: str | None
) -> pa.Table:
    days, first_row = [], 1
    for table in tables:
        days.append(log.customer_days(table, first_row, _decimal(model, source, table, [log.amount]), ()))
        first_row += table.num_rows
    return log.customers(days, as_of)[0]
