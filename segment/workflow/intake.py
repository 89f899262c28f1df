"""From a study and its data to rows whose columns have their roles, with the guesses written into the study."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from segment import limits
from segment.errors import SegmentError
from segment.model.column import Column
from segment.model.purchases import MEASURES, PurchaseLog
from segment.model.selection import Selection
from segment.notices import Notice
from segment.sources.cells import as_text, decimal_mark
from segment.sources.chunks import Engine
from segment.sources.dates import date_format
from segment.sources.opening import open_source
from segment.sources.source import DecimalMark, ReadOptions, Source, table_parts
from segment.study.matching import ColumnFinder
from segment.study.schema import Study
from segment.wording import say
from segment.workflow.columns import Columns
from segment.workflow.reading import RawChunk, Rows, read_rows
from segment.workflow.roles import guess_roles

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Intake:
    study: Study  # naming columns exactly as the data do
    rows: Rows
    columns: Columns
    finder: ColumnFinder
    describing: tuple[Column, ...]
    purchases: PurchaseLog | None
    log: tuple[Notice, ...]
    file: Source  # for a purchase log, not the source of the columns

    @property
    def id_column(self) -> str | None:
        return self.purchases.customer if self.purchases else self.study.id


def names_its_start(study: Study) -> bool:
    return bool(study.segment_on or study.transactions or study.text or study.data.holds != "rows")


def read_options(study: Study) -> ReadOptions:
    data, log = study.data, study.transactions
    mentioned = [study.id, study.weight, study.text and study.text.column, *(study.segment_on or ())]
    mentioned += [log.customer, log.date, log.amount] if log else []
    is_japanese = "ja" in (study.output.language, study.text and study.text.language)
    return ReadOptions(
        sheet=data.sheet,
        encoding=data.encoding,
        header_rows=data.header_rows,
        decimal=data.decimal,
        date_format=data.date_format,
        language="ja" if is_japanese else "en",
        expected=tuple(name for name in mentioned if isinstance(name, str)),
    )


def with_options(study: Study, options: ReadOptions) -> Study:
    sheet = None if options.sheet is None else str(options.sheet)
    settled = {"encoding": options.encoding, "header_rows": options.header_rows, "decimal": options.decimal}
    return study.replace(data=study.data.replace(sheet=sheet, **settled))


def guess_study(study: Study, data: "Path | pd.DataFrame", engine: Engine) -> Study:
    """The study with a starting point, and with an id and a weight where the data plainly have them."""
    source = open_source(data, read_options(study))
    finder = _finder(source)
    study = _with_exact_names(study, source, finder)
    # A few parts from all over the data are enough to tell what the columns are.
    source = replace(source, parts=source.parts[:: max(1, len(source.parts) // 3)])
    rows = read_rows(source, source.columns, _selection(study), study, engine)
    _refuse_too_few(rows)
    if holds := _matrix_kind(source, rows):
        return study.replace(data=study.data.replace(holds=holds))
    columns = Columns(source, rows, _decimal(source, rows, list(source.columns)), study, finder)
    guessed = guess_roles(study, columns)
    if guessed.segment_on and guessed.describe_with is None:
        return guessed.replace(describe_with=_other_usable(guessed, columns))
    return guessed


def take_in(study: Study, data: "Path | pd.DataFrame", engine: Engine) -> Intake:
    source = open_source(data, read_options(study))
    finder = _finder(source)
    study = _with_exact_names(study, source, finder)
    selection = _selection(study)
    numeric = [*(study.segment_on or ()), study.weight, study.transactions and study.transactions.amount]
    rows = read_rows(source, _columns_to_read(study, source), selection, study, engine)
    decimal = _decimal(source, rows, [name for name in numeric if isinstance(name, str)])
    study = with_options(study, replace(source.options, decimal=decimal))
    log, file = list(source.notices), source
    if rows.admitted < rows.read:
        log.append(Notice("left_out", {"count": rows.read - rows.admitted, "columns": selection.column_names}))
    purchases = None
    if study.transactions:
        purchases, source = _customers(study, rows, selection, decimal)
        log.append(Notice("purchases", {"count": rows.admitted, "as_of": purchases.as_of}))
        data_settings = study.data.replace(date_format=purchases.date_format)
        study = study.replace(data=data_settings, transactions=study.transactions.replace(as_of=purchases.as_of))
        rows, finder = read_rows(source, source.columns, Selection(), study, engine), _finder(source)
    _refuse_too_few(rows)
    columns = Columns(source, rows, decimal, study, finder)
    if study.describe_with is None:
        study = study.replace(describe_with=_other_usable(study, columns))
    describing = {name: columns.describing(name) for name in study.describe_with or ()}
    if unusable := [name for name, column in describing.items() if column is None]:
        log.append(Notice("not_described", {"columns": unusable}))
    usable = tuple(column for column in describing.values() if column)
    return Intake(study, rows, columns, finder, usable, purchases, tuple(log), file)


def _finder(source: Source) -> ColumnFinder:
    return ColumnFinder(source.columns, source.labels, source.ambiguous)


def _selection(study: Study) -> Selection:
    return Selection.model_validate({"keep": study.keep, "drop": study.drop})


def _with_exact_names(study: Study, source: Source, finder: ColumnFinder) -> Study:
    if source.format == "texts":
        study = study.replace(id=study.id or "file", text=study.text and study.text.replace(column="text"))
    single = {
        key: finder.one(name, f"`{key}`") for key in ("id", "weight", "compare_with") if (name := getattr(study, key))
    }
    filters = {
        key: {finder.one(name, f"`{key}`"): values for name, values in getattr(study, key).items()}
        for key in ("keep", "drop")
    }
    study = study.replace(**single, **filters)
    if study.segment_on:
        study = study.replace(segment_on=finder.many(study.segment_on, "`segment_on`", single.values()))
        if not 0 < len(study.segment_on or ()) <= limits.MOST_BASIS_COLUMNS:
            raise SegmentError(
                f"`segment_on` gives {len(study.segment_on or ()):,} columns beside the id and the weight. "
                f"It takes from 1 to {limits.MOST_BASIS_COLUMNS:,}."
            )
    if study.describe_with:
        never = [study.id, study.weight, *(study.segment_on or ())]
        study = study.replace(describe_with=finder.many(study.describe_with, "`describe_with`", never))
    if study.transactions:
        roles = {
            key: finder.one(getattr(study.transactions, key), f"`transactions.{key}`")
            for key in ("customer", "date", "amount")
        }
        study = study.replace(transactions=study.transactions.replace(**roles))
    if study.text:
        if study.text.column is None:
            raise SegmentError("`text` needs the key `column`, unless `data` is a folder of .txt files.")
        study = study.replace(text=study.text.replace(column=finder.one(study.text.column, "`text.column`")))
    return study


def _columns_with_roles(study: Study) -> list[str]:
    log = study.transactions
    names = [study.id, study.weight, study.compare_with, study.text and study.text.column, *(study.segment_on or ())]
    names += [log.customer, log.date, log.amount, *MEASURES] if log else []
    return [name for name in names if isinstance(name, str)]


def _columns_to_read(study: Study, source: Source) -> list[str]:
    if study.describe_with is None and not study.transactions:
        return list(source.columns)
    wanted = {*_columns_with_roles(study), *study.keep, *study.drop, *(study.describe_with or ())}
    return [name for name in source.columns if name in wanted]


def _other_usable(study: Study, columns: Columns) -> list[str]:
    taken = {*_columns_with_roles(study), *columns.source.ambiguous}
    others = [each for name, each in columns.evidence.items() if name not in taken and columns.describing(name)]
    return [each.name for each in others if not each.is_id and not each.is_prose]


def _decimal(source: Source, rows: Rows, numeric: list[str]) -> DecimalMark:
    """All columns give evidence, but only a doubt about those in the `numeric` list stops the run."""
    if source.options.decimal:
        return source.options.decimal
    spread = rows.sample.take(list(range(0, rows.sample.num_rows, rows.sample.num_rows // 3_000 + 1)))
    try:
        return decimal_mark({name: spread[name] for name in spread.column_names}, source.decimal_hint)
    except SegmentError:
        return decimal_mark({name: spread[name] for name in numeric}, source.decimal_hint)


def _refuse_too_few(rows: Rows) -> None:
    if rows.admitted == 1:
        raise SegmentError("The data give only one row to segment, and it takes at least two. Check the file.")


def _matrix_kind(source: Source, rows: Rows) -> str | None:
    """A matrix has its column names down its first column; distances have zeros on the diagonal."""
    if rows.read != len(source.columns) - 1 or as_text(rows.sample[0]).to_pylist() != list(source.columns[1:]):
        return None
    return "distances" if as_text(rows.sample[1])[0].as_py() in (None, "0", "0.0", "-") else "similarities"


def _customers(study: Study, rows: Rows, selection: Selection, decimal: DecimalMark) -> tuple[PurchaseLog, Source]:
    given = study.transactions
    assert given
    carried = [name for name in dict.fromkeys([study.weight, study.compare_with, *(study.describe_with or ())]) if name]
    if clash := [name for name in [given.customer, *carried] if name in MEASURES]:
        raise SegmentError(f"The log has a column `{clash[0]}`, a name that the customers' measures need. Rename it.")
    log = PurchaseLog(
        customer=given.customer,
        date=given.date,
        amount=given.amount,
        date_format=study.data.date_format or date_format(given.date, rows.sample[given.date]),
        as_of="",
        selection=selection,
    )
    days = rows.chunks.map(partial(_customer_days, log, decimal, carried), rows.first_rows)
    table, as_of = log.customers(days, given.as_of)
    labels = {name: say(study.output.language, f"names.label_{name}") for name in MEASURES}
    source = Source(
        columns=tuple(table.column_names),
        labels=labels,
        parts=table_parts(table),
        format="frame",
        options=ReadOptions(),
    )
    return log.replace(as_of=as_of), source


def _customer_days(
    log: PurchaseLog, decimal: DecimalMark, carried: list[str], chunk: RawChunk, first_row: int
) -> pa.Table:
    return log.customer_days(chunk.table, first_row, decimal, carried)
