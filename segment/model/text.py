"""From a column of texts to the features that are clustered."""

from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from segment.methods.arrays import Floats, Integers
from segment.methods.terms import count_terms, weigh
from segment.model.basis import Answers, Note, noted
from segment.model.column import DecimalMark
from segment.model.frozen import Frozen, Vector
from segment.sources.cells import as_text


class TextBasis(Frozen):
    kind: Literal["text"] = "text"
    column: str
    language: Literal["en", "ja"]
    unit: Literal["nouns", "words", "char_bigrams"]
    weighting: Literal["tfidf", "relative", "binary", "count"]
    terms: Annotated[tuple[str, ...], Field(min_length=1)]
    inverse_frequencies: Vector

    @model_validator(mode="after")
    def _a_frequency_for_each_term(self) -> Self:
        if len(self.terms) != len(self.inverse_frequencies):
            raise ValueError("needs an inverse frequency for each term")
        return self

    @property
    def column_names(self) -> list[str]:
        return [self.column]

    @property
    def feature_names(self) -> list[str]:
        return list(self.terms)

    feature_labels = feature_names

    def read(self, table: pa.Table, decimal: DecimalMark, row_numbers: Integers) -> Answers:
        texts = as_text(table[self.column]).fill_null("").to_pylist()
        counted = count_terms(texts, language=self.language, unit=self.unit, vocabulary=self.terms)
        return self.answers(counted.counts.toarray())

    @staticmethod
    def answers(counts: Floats) -> Answers:
        return Answers(counts.astype(np.float32), noted(~counts.any(axis=1), Note.NO_TERMS))

    def filled(self, values: Floats) -> Floats:
        return self.features(values)

    def features(self, values: Floats) -> Floats:
        from scipy.sparse import csr_array

        return weigh(csr_array(values, dtype=float), self.weighting, np.array(self.inverse_frequencies))
