"""From a column of texts to the features that are clustered."""

import re
from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from segment.methods.arrays import Floats, Integers
from segment.methods.terms import TermCounts, count_terms, weigh
from segment.model.basis import Answers, Note, noted
from segment.model.frozen import Frozen, Vector
from segment.sources.cells import as_text
from segment.sources.source import DecimalMark
from segment.study.schema import Language

_NOTHING_TO_SAY = re.compile(
    r"(?i)\W*((特に|とくに|別に)?(なし|無し|ない|無い|ありません|ございません)(です)?"
    r"|n/?a|none|no|nothing( else| in particular| to add)?|no comments?)\W*"
)


def answered(cells: pa.ChunkedArray) -> list[str]:
    """The texts, with "" for a blank and for the usual ways of saying nothing."""
    texts = as_text(cells).fill_null("").to_pylist()
    return ["" if len(text) < 30 and _NOTHING_TO_SAY.fullmatch(text) else text for text in texts]


class TextBasis(Frozen):
    kind: Literal["text"] = "text"
    column: str
    language: Language
    unit: Literal["nouns", "words", "char_bigrams"]
    weighting: Literal["tfidf", "relative", "binary", "count"]
    terms: Annotated[tuple[str, ...], Field(min_length=1)]
    inverse_frequencies: Vector
    centres: Vector = ()  # with `spreads`, only if the study asked for scaling
    spreads: Vector = ()

    @model_validator(mode="after")
    def _a_value_for_each_term(self) -> Self:
        count = len(self.terms)
        if len(self.inverse_frequencies) != count or (len(self.centres), len(self.spreads)) not in (
            (0, 0),
            (count, count),
        ):
            raise ValueError("has a list that is not as long as `terms`")
        return self

    @property
    def column_names(self) -> list[str]:
        return [self.column]

    @property
    def feature_names(self) -> list[str]:
        return list(self.terms)

    feature_labels = feature_names

    def read(self, table: pa.Table, decimal: DecimalMark, row_numbers: Integers) -> Answers:
        texts = answered(table[self.column])
        counted = count_terms(texts, language=self.language, unit=self.unit, vocabulary=self.terms)
        return self.answers(counted)

    @staticmethod
    def answers(counted: TermCounts) -> Answers:
        counts = counted.counts.astype(np.float32).toarray()
        return Answers(counts, noted(~counts.any(axis=1), Note.NO_TERMS))

    def filled(self, values: Floats) -> Floats:
        from scipy.sparse import csr_array

        return weigh(csr_array(values, dtype=float), self.weighting, np.array(self.inverse_frequencies))

    def features(self, values: Floats) -> Floats:
        weighed = self.filled(values)
        return (weighed - self.centres) / self.spreads if self.centres else weighed
