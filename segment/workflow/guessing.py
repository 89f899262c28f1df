"""A first look at data whose study names no starting point."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from segment.sources.cells import as_text
from segment.sources.chunks import Engine
from segment.sources.opening import open_source
from segment.sources.source import Source
from segment.study.schema import Study
from segment.workflow.columns import Columns
from segment.workflow.exact_names import finder_for, with_exact_names
from segment.workflow.filters import selection_of
from segment.workflow.intake import other_usable, read_options, refuse_too_few, settle_decimal
from segment.workflow.reading import Rows, read_rows
from segment.workflow.roles import guess_roles

if TYPE_CHECKING:
    import pandas as pd


def names_its_start(study: Study) -> bool:
    return bool(study.segment_on or study.transactions or study.text or study.data.holds != "rows")


def guess_study(study: Study, data: "Path | pd.DataFrame", engine: Engine) -> Study:
    """The study with a starting point, and with an id and a weight where the data plainly have them."""
    source = open_source(data, read_options(study))
    finder = finder_for(source)
    study = with_exact_names(study, source, finder)
    # A few parts from all over the data are enough to tell what the columns are.
    source = replace(source, parts=source.parts[:: max(1, len(source.parts) // 3)])
    rows = read_rows(source, source.columns, selection_of(study, source), study, engine)
    refuse_too_few(rows)
    if holds := _matrix_kind(source, rows):
        return study.replace(data=study.data.replace(holds=holds))
    columns = Columns(source, rows, settle_decimal(source, rows, list(source.columns)), study, finder)
    guessed = guess_roles(study, columns)
    if guessed.segment_on and guessed.describe_with is None:
        return guessed.replace(describe_with=other_usable(guessed, columns))
    return guessed


def _matrix_kind(source: Source, rows: Rows) -> str | None:
    """A matrix has its column names down its first column; distances have zeros on the diagonal."""
    if rows.read != len(source.columns) - 1 or as_text(rows.sample[0]).to_pylist() != list(source.columns[1:]):
        return None
    return "distances" if as_text(rows.sample[1])[0].as_py() in (None, "0", "0.0", "-") else "similarities"
