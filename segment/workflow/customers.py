"""The pass that turns a purchase log into a source with a row for each customer."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from segment.errors import SegmentError
from segment.model.purchases import MEASURES, PurchaseLog
from segment.model.selection import Selection
from segment.sources.cells import as_text
from segment.sources.dates import date_format
from segment.sources.source import DecimalMark, ReadOptions, Source, table_parts
from segment.study.schema import Study
from segment.wording import say
from segment.workflow.reading import RawChunk, Rows


def to_customers(study: Study, rows: Rows, selection: Selection, decimal: DecimalMark) -> tuple[PurchaseLog, Source]:
    given = study.transactions
    assert given
    carried = [name for name in dict.fromkeys([study.weight, study.compare_with, *(study.describe_with or ())]) if name]
    if clash := [name for name in [given.customer, *carried] if name in MEASURES]:
        raise SegmentError(f"The log has a column `{clash[0]}`, a name that the customers' measures need. Rename it.")
    log = PurchaseLog(
        customer=given.customer,
        date=given.date,
        amount=given.amount,
        quantity=given.quantity,
        date_format=study.data.date_format or date_format(given.date, rows.sample[given.date]),
        as_of="",
        ignores_case=bool(pc.all(pc.match_substring(as_text(rows.sample[given.customer]), "@")).as_py()),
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
