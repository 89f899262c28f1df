"""The Model: what `model.json` holds, and the one way from answers to segments."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers
from segment.methods.kmeans import nearest
from segment.model.basis import Answers, ColumnBasis, Note, noted
from segment.model.frozen import Frozen, Matrix, Vector
from segment.model.purchases import PurchaseLog
from segment.model.text import TextBasis
from segment.sources.source import DecimalMark
from segment.study.schema import Language

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
Basis = ColumnBasis | TextBasis


class Projection(Frozen):
    """points = (features - mean) @ coefficients"""

    kind: Literal["factors", "discriminant"]
    mean: Vector
    coefficients: Matrix

    def apply(self, features: Floats) -> Floats:
        # Not a matrix product, which gives a row other last bits alone than in a batch.
        points = np.zeros((len(self.coefficients[0]), len(features)))
        for column, mean, coefficients in zip(features.T, self.mean, self.coefficients, strict=True):
            points += np.multiply.outer(coefficients, column - mean)
        return points.T


@dataclass(frozen=True)
class Placement:
    """Where each row went. Segments count from 0; -1 is none."""

    first: Integers
    second: Integers
    margin: Floats  # 1 - distance to the first / distance to the second: 0 on a border, 1 at a centre
    distance: Floats  # to the first
    notes: Integers  # of Note
    scores: Floats  # (n, factors)


class Model(Frozen):
    """A row's segment is that of the centre nearest to its point; a tie goes to the lower segment."""

    format: Literal[1] = 1
    language: Language = "en"
    id: str | None = None
    # Of the file that was fitted, for new files that cannot show their own.
    decimal: DecimalMark = "."
    decimal_hint: DecimalMark | None = None  # what its separator suggested
    encoding: str | None = None
    purchases: PurchaseLog | None = None  # if given, the basis reads the customers that it makes
    basis: Annotated[Basis, Field(discriminator="kind")] | None = None  # None for a matrix of distances
    projection: Projection | None = None
    centres: Matrix = ()  # none where the segments are the cut of a tree, which cannot place new rows
    names: tuple[str, ...] = ()
    shares: Vector = ()
    reach: float | None = None  # 99% of the fitted rows lie within this distance of their centre

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        width = len(self.basis.feature_names) if self.basis else 0
        if self.projection:
            if not 0 < width == len(self.projection.mean) == len(self.projection.coefficients):
                raise ValueError("the projection does not fit the variables")
            width = len(self.projection.coefficients[0])
        rows = (*self.centres, *(self.projection.coefficients if self.projection else ()))
        if any(len(row) != width or not width for row in rows):
            raise ValueError("the centres do not fit the variables")
        if len(self.names) != len(self.shares) or len(self.centres) not in (0, len(self.names)):
            raise ValueError("there is not one name and one share for each centre")
        return self

    @property
    def has_formulas(self) -> bool:
        """Whether SQL or a spreadsheet can score: they cannot split texts into terms, or tell `How` from `how`."""
        if not self.centres or not isinstance(self.basis, ColumnBasis):
            return False
        names = {*(self.purchases or self.basis).column_names, self.id or ""}
        return len({name.casefold() for name in names}) == len(names)

    def points(self, answers: Answers) -> Floats:
        """(n, d), with NaN in the rows that cannot be assigned."""
        assert self.basis
        features = self.basis.features(answers.values)
        points = np.ascontiguousarray(self.projection.apply(features) if self.projection else features)
        points[~answers.usable] = np.nan
        return points

    def place(self, points: Floats, notes: Integers) -> Placement:
        found = nearest(points, np.array(self.centres))
        distance, runner_up = np.sqrt(found.first_squared), np.sqrt(found.second_squared)
        with np.errstate(invalid="ignore"):
            margin = np.where(found.first < 0, np.nan, np.nan_to_num(1 - distance / runner_up))
        if self.reach:
            notes = notes | noted((found.first >= 0) & (distance > 1.5 * self.reach), Note.UNUSUAL)
        return Placement(found.first, found.second, margin, distance, notes, self.scores(points))

    def scores(self, points: Floats) -> Floats:
        return points if self.projection and self.projection.kind == "factors" else np.empty((len(points), 0))

    def scoring_basis(self) -> Basis:
        if self.basis is None or not self.centres:
            cause = "a matrix of distances" if self.basis is None else "the cut of a tree"
            raise SegmentError(
                f"This model cannot score new rows: its segments come from {cause}, which gives no rule for them. "
                "Run a study on rows of data with `segments: {method: kmeans}` to get one."
            )
        return self.basis

    def assign(self, data: "pd.DataFrame | str | Path", as_of: str | None = None) -> "pd.DataFrame":
        """The assignments of a DataFrame's or a file's rows. Warns where they look unlike the fitted ones."""
        from segment.model.scoring import assign

        return assign(self, data, as_of)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def load_model(path: str | Path) -> Model:
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise SegmentError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not whole JSON") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise SegmentError(
            f"{path} has format {version}, from a later release; this one reads {FORMAT}. Upgrade segment."
        )
    try:
        model = Model.model_validate(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, fault['loc'])) or 'as a whole'}: {fault['msg']}") from None
    # A default must not stand in for a lost key: that would score wrongly without a word.
    if model.model_dump(mode="json") != stored:
        raise _damaged(path, "keys are missing from it")
    return model


def _damaged(path: str | Path, cause: str) -> SegmentError:
    return SegmentError(f"{path} is damaged, or is not a model ({cause}). Take model.json from the run folder again.")
