"""From a study and its data to rows whose columns have their roles, with the guesses written into the study."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from segment.errors import SegmentError
from segment.model.column import Column
from segment.model.purchases import PurchaseLog
from segment.model.selection import Selection
from segment.notices import Notice
from segment.sources.chunks import Engine
from segment.sources.decimals import decimal_mark
from segment.sources.opening import open_source
from segment.sources.source import DecimalMark, ReadOptions, Source
from segment.study.matching import ColumnFinder
from segment.study.schema import Study
from segment.workflow.columns import Columns
from segment.workflow.customers import to_customers
from segment.workflow.exact_names import columns_with_roles, finder_for, with_exact_names
from segment.workflow.filters import never_seen, selection_of
from segment.workflow.reading import Rows, read_rows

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
    notices: tuple[Notice, ...]
    file: Source  # for a purchase log, not the source of the columns

    @property
    def id_column(self) -> str | None:
        return self.purchases.customer if self.purchases else self.study.id


def read_options(study: Study) -> ReadOptions:
    data, log = study.data, study.transactions
    mentioned = [study.id, study.weight, study.text and study.text.column, *(study.segment_on or ())]
    mentioned += log.columns.values() if log else []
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


def take_in(study: Study, data: "Path | pd.DataFrame", engine: Engine) -> Intake:
    source = open_source(data, read_options(study))
    finder = finder_for(source)
    study = with_exact_names(study, source, finder)
    selection = selection_of(study, source)
    numeric = [*(study.segment_on or ()), study.weight, study.transactions and study.transactions.amount]
    rows = read_rows(source, _columns_to_read(study, source), selection, study, engine)
    decimal = settle_decimal(source, rows, [name for name in numeric if isinstance(name, str)])
    study = with_options(study, replace(source.options, decimal=decimal))
    log, file = list(source.notices), source
    if rows.admitted < rows.read:
        log.append(Notice("left_out", {"count": rows.read - rows.admitted, "columns": selection.column_names}))
    notices, purchases = never_seen(study, source, rows), None
    if study.transactions:
        purchases, source = to_customers(study, rows, selection, decimal)
        log.append(Notice("purchases", {"count": rows.admitted, "as_of": purchases.as_of}))
        data_settings = study.data.replace(date_format=purchases.date_format)
        study = study.replace(data=data_settings, transactions=study.transactions.replace(as_of=purchases.as_of))
        rows, finder = read_rows(source, source.columns, Selection(), study, engine), finder_for(source)
    refuse_too_few(rows)
    columns = Columns(source, rows, decimal, study, finder)
    if study.describe_with is None:
        study = study.replace(describe_with=other_usable(study, columns))
    describing = {name: columns.describing(name) for name in study.describe_with or ()}
    if unusable := [name for name, column in describing.items() if column is None]:
        log.append(Notice("not_described", {"columns": unusable}))
    usable = tuple(column for column in describing.values() if column)
    return Intake(study, rows, columns, finder, usable, purchases, tuple(log), tuple(notices), file)


def _columns_to_read(study: Study, source: Source) -> list[str]:
    if study.describe_with is None and not study.transactions:
        return list(source.columns)
    wanted = {*columns_with_roles(study), *study.keep, *study.drop, *(study.describe_with or ())}
    return [name for name in source.columns if name in wanted]


def other_usable(study: Study, columns: Columns) -> list[str]:
    taken = {*columns_with_roles(study), *columns.source.ambiguous}
    others = [each for name, each in columns.evidence.items() if name not in taken and columns.describing(name)]
    return [each.name for each in others if not each.is_id and not each.is_prose]


def settle_decimal(source: Source, rows: Rows, numeric: list[str]) -> DecimalMark:
    """All columns give evidence, but only a doubt about those in the `numeric` list stops the run."""
    if source.options.decimal:
        return source.options.decimal
    spread = rows.sample.take(list(range(0, rows.sample.num_rows, rows.sample.num_rows // 3_000 + 1)))
    try:
        return decimal_mark({name: spread[name] for name in spread.column_names}, source.decimal_hint)
    except SegmentError:
        return decimal_mark({name: spread[name] for name in numeric}, source.decimal_hint)


def refuse_too_few(rows: Rows) -> None:
    if rows.admitted == 1:
        raise SegmentError("The data give only one row to segment, and it takes at least two. Check the file.")
