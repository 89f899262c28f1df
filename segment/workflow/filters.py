"""The study's `keep` and `drop`, as the data spell their values."""

from functools import partial

import numpy as np
import pyarrow as pa

from segment.model.selection import Selection, holds
from segment.notices import Notice
from segment.sources.source import Source
from segment.study.schema import Study
from segment.workflow.exact_names import as_codes, finder_for, value_labels
from segment.workflow.reading import RawChunk, Rows


def selection_of(study: Study, source: Source) -> Selection:
    """A label in the study stands for its code too; and a log's lines whose amount is a missing code are dropped."""
    finder = finder_for(source)
    labels = value_labels(study, source, finder)

    keep, drop = (
        {name: tuple(as_codes(values, labels.get(name, {}))) for name, values in rules.items()}
        for rules in (study.keep, study.drop)
    )
    if study.transactions:
        amount, given = study.transactions.amount, finder.by_column(study.missing.codes_by_pattern, "`missing.codes`")
        if codes := tuple(code for each in given.get(amount, ()) for code in each):
            drop[amount] = drop.get(amount, ()) + codes
    return Selection(keep=keep, drop=drop)


def never_seen(study: Study, source: Source, rows: Rows) -> list[Notice]:
    """A misspelt value in `keep` would lose its rows without a word."""
    found, labels = [], value_labels(study, source, finder_for(source))
    for rule in ("keep", "drop"):
        for name, values in getattr(study, rule).items():
            alone = as_codes(values[:50], labels.get(name, {}))
            seen = np.any(list(rows.chunks.map(partial(_occur, name, alone))), axis=0)
            if absent := [value for value, occurs in zip(values, seen, strict=False) if not occurs]:
                found.append(Notice("never_seen", {"rule": rule, "column": name, "values": absent}))
    return found


def _occur(name: str, values: list[str], chunk: RawChunk) -> list[bool]:
    distinct = pa.chunked_array([chunk.table[name].unique()])
    return [bool(holds(distinct, (each,)).any()) for each in values]
