"""The table of assignments, the same from a run as from scoring."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from segment.methods.arrays import Integers
from segment.model.basis import UNASSIGNED, Note
from segment.model.model import Model, Placement
from segment.sources.writing import plain
from segment.wording import say

if TYPE_CHECKING:
    import pandas as pd


def id_header(name: str | None, others: list[str]) -> str:
    header = name or "row"
    return f"{header}_id" if header.casefold() in others else header


def assignment_table(model: Model, ids: pa.Array, placement: Placement) -> pa.Table:
    columns = {
        "segment": segment_numbers(placement.first),
        "name": _coded(placement.first, list(model.names)),
        "second_segment": segment_numbers(placement.second),
        "margin": pa.array(placement.margin.round(6), from_pandas=True),
        "note": _notes(placement.notes, model),
    }
    for number, scores in enumerate(placement.scores.T, 1):
        columns[f"factor_{number}"] = pa.array(scores, from_pandas=True)
    return pa.table({id_header(model.id, list(columns)): ids} | columns)


def segment_numbers(labels: Integers) -> pa.Array:
    return pa.array(labels.astype(np.int64) + 1, mask=labels < 0)


def to_frame(table: pa.Table) -> "pd.DataFrame":
    import pandas as pd

    return plain(table).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def _coded(positions: Integers, texts: list[str]) -> pa.Array:
    codes = pa.array(positions.astype(np.int32), mask=positions < 0)
    return pa.DictionaryArray.from_arrays(codes, pa.array(texts, pa.string()))


def _notes(notes: Integers, model: Model) -> pa.Array:
    present = np.flatnonzero(np.bincount(notes, minlength=1)[1:]) + 1
    texts = [_worded(Note(int(value)), model) for value in present]
    return _coded(np.where(notes > 0, np.searchsorted(present, notes), -1), texts)


def _worded(notes: Note, model: Model) -> str:
    language = model.language
    if model.purchases and Note.INCOMPLETE in notes:  # only recency can be missing
        return say(language, "notes.no_purchase")
    shown = list(notes & UNASSIGNED)[:1] or list(notes)
    return say(language, "notes.separator").join(say(language, f"notes.{str(note.name).lower()}") for note in shown)
