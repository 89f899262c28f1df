"""Steps 1 and 2 of the procedure: from the data to points, for rows of data and for a ready matrix alike."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from segment import limits
from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers, Mask
from segment.methods.factors import Factors, reduce
from segment.methods.maps import principal_coordinates
from segment.model.basis import ColumnBasis
from segment.model.column import Column
from segment.model.model import Basis, Model, Projection
from segment.model.text import TextBasis
from segment.notices import Notice
from segment.sources.cells import as_text
from segment.sources.chunks import Chunks, Engine
from segment.study.schema import Study
from segment.workflow.batches import Batch, Recipe, joined, prepare_rows, sample_of
from segment.workflow.intake import Intake, read_options, take_in, with_options
from segment.workflow.outliers import Fence
from segment.workflow.preparation import Learnt, learn_columns, rows_to_fit
from segment.workflow.progress import Progress
from segment.workflow.reading import read_weights
from segment.workflow.readings_log import doubts, readings_log, with_readings
from segment.workflow.refusals import all_rows_equal, too_few_rows
from segment.workflow.space import Metric, Space, checked_table, needs_original_values, refuse_large_tree
from segment.workflow.texts import learn_texts

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Setup:
    study: Study
    model: Model  # without centres yet
    batches: Chunks[Batch]
    sample: Batch  # of the fitted rows
    sample_rows: list[Integers]  # its positions in each batch
    all_sampled: bool
    space: Space  # of the sample
    outlying: Fence
    outliers: Batch  # the sample's rows beyond that fence, fitted or not
    log: tuple[Notice, ...]
    notices: tuple[Notice, ...] = ()
    describing: tuple[Column, ...] = ()
    known_groups: Column | None = None
    factors: Factors | None = None
    texts: pa.Array | None = None  # the sample's
    is_parquet: bool = False


def set_up(study: Study, data: "Path | pd.DataFrame", engine: Engine, progress: Progress) -> Setup:
    with progress.step("read"):
        if study.data.holds != "rows":
            return _set_up_matrix(study, data, engine)
        intake = take_in(study, data, engine)
    with progress.step("prepare"):
        setup = _set_up_rows(intake)
    del intake
    pa.default_memory_pool().release_unused()  # Arrow would keep the raw cells' room, which numpy cannot use
    return setup


def _set_up_rows(intake: Intake) -> Setup:
    rows, study, decimal = intake.rows, intake.study, intake.columns.decimal
    metric = Metric(study.hierarchy.distance, study.hierarchy.linkage, study.hierarchy.squared)
    refuse_large_tree(study, metric, rows.admitted)
    weights = read_weights(rows.sample, study.weight, decimal, rows.sample_numbers)
    learnt = learn_texts(intake, weights) if study.text else learn_columns(intake, weights)
    study, basis = with_readings(learnt.study, intake), learnt.basis
    fitted = rows_to_fit(study, learnt.answers, weights) & ~learnt.set_aside.beyond(learnt.answers.values)
    factors = _factors(study, learnt, fitted, weights)
    model = Model(
        language=study.output.language,
        id=intake.id_column,
        decimal=decimal,
        decimal_hint=intake.file.decimal_hint,
        encoding=study.data.encoding,
        purchases=intake.purchases,
        basis=basis,
        projection=_projection(factors) if factors else None,
    )
    known_groups = _known_groups(intake)
    recipe = Recipe(model, learnt.set_aside, study.weight, intake.describing, known_groups)
    batches = prepare_rows(intake, recipe, learnt.answers)
    sampled = list(batches.map(partial(sample_of, learnt.outlying), rows.picks))
    sample = joined(part.fitted for part in sampled)
    if len(sample.ids) < 2:
        raise too_few_rows(study, len(sample.ids))
    if not np.ptp(sample.points, axis=0).any():
        raise all_rows_equal()
    features = basis.features(sample.values) if factors else sample.points
    metric = replace(metric, column_weights=_column_weights(intake, basis))
    table = table_for(metric.distance, study, basis, sample.values, sample.points)
    return Setup(
        study=study,
        model=model,
        batches=batches,
        sample=sample,
        sample_rows=[part.rows for part in sampled],
        all_sampled=rows.all_sampled,
        space=Space(sample.points, sample.weights, features, table, metric),
        outlying=learnt.outlying,
        outliers=joined(part.outliers for part in sampled),
        log=(*intake.log, *readings_log(intake), *learnt.log),
        notices=(*intake.notices, *learnt.notices, *doubts(intake)),
        describing=intake.describing,
        known_groups=known_groups,
        factors=factors,
        texts=as_text(rows.sample[basis.column]).filter(fitted) if isinstance(basis, TextBasis) else None,
        is_parquet=intake.file.format == "parquet",
    )


def table_for(distance: str, study: Study, basis: Basis, values: Floats, prepared: Floats) -> Floats:
    """What a distance is taken on."""
    if not needs_original_values(study, distance):
        return prepared
    return checked_table(basis.filled(values), basis.feature_names, distance, isinstance(basis, TextBasis))


def _factors(study: Study, learnt: Learnt, fitted: Mask, weights: Floats) -> Factors | None:
    if study.reduce.method == "none":
        return None
    names = learnt.basis.feature_names
    if len(names) > limits.MOST_BASIS_COLUMNS:
        raise SegmentError(
            f"`reduce` takes up to {limits.MOST_BASIS_COLUMNS:,} variables, not {len(names):,}. Use fewer."
        )
    is_singular = isinstance(learnt.basis, ColumnBasis) and any(
        v.shares or v.row_centred for v in learnt.basis.variables
    )
    if is_singular and study.reduce.method == "factor":
        raise SegmentError(
            "Factor analysis cannot take categories or centred rows: their columns add up to a constant. "
            "Use `reduce: {method: pca}`, or leave them out."
        )
    features = learnt.basis.features(learnt.answers.values[fitted])
    count = None if study.reduce.count == "auto" else study.reduce.count
    return reduce(features, weights[fitted], names, method=study.reduce.method, count=count, seed=study.seed)


def _known_groups(intake: Intake) -> Column | None:
    name = intake.study.compare_with
    column = intake.columns.groups(name) if name else None
    if name and not (column and column.levels):
        raise SegmentError(f"`compare_with` names `{name}`, which does not hold from 1 to {limits.MOST_LEVELS} groups.")
    return column


def _projection(factors: Factors) -> Projection:
    return Projection(kind="factors", mean=factors.mean.tolist(), coefficients=factors.coefficients.tolist())


def _column_weights(intake: Intake, basis: Basis) -> Floats | None:
    study = intake.study
    given = study.hierarchy.column_weights
    if given is None:
        return None
    if not isinstance(basis, ColumnBasis) or study.reduce.method != "none":
        raise SegmentError("`hierarchy.column_weights` weighs columns, so it cannot go with `text` or `reduce`.")
    names = study.segment_on or basis.column_names
    if isinstance(given, list) and len(given) != len(names):
        raise SegmentError(
            f"`hierarchy.column_weights` has {len(given)} weights for {len(names)} columns. Give one each."
        )
    by_pattern = dict(zip(names, given, strict=True)) if isinstance(given, list) else given
    by_name = intake.finder.by_column(by_pattern, "`hierarchy.column_weights`")
    weights = [by_name.get(name, [1.0])[-1] for name in basis.column_names]
    if not any(weights):
        raise SegmentError("`hierarchy.column_weights` are all 0. Give at least one column a weight.")
    return np.repeat(weights, [variable.width for variable in basis.variables])


def _set_up_matrix(study: Study, data: "Path | pd.DataFrame", engine: Engine) -> Setup:
    """Methods that need points get the principal coordinates of the distances."""
    from segment.sources.matrix import read_matrix

    similarities = study.data.holds == "similarities"
    matrix = read_matrix(data, read_options(study), similarities=similarities, most_rows=limits.MOST_MATRIX_ROWS)
    if not matrix.distances.any():
        raise all_rows_equal()
    count = len(matrix.labels)
    metric = Metric("given", study.hierarchy.linkage, study.hierarchy.squared)
    refuse_large_tree(study, metric, count)
    points, weights, nothing = principal_coordinates(matrix.distances), np.ones(count), np.empty((count, 0))
    batch = Batch(
        pa.array(matrix.labels), nothing, np.zeros(count, np.uint16), points, weights, nothing, np.full(count, -1)
    )
    return Setup(
        study=with_options(study, matrix.options),
        model=Model(language=study.output.language, id="id"),
        batches=engine.chunks([batch]),
        sample=batch,
        sample_rows=[np.arange(count)],
        all_sampled=True,
        space=Space(points, weights, points, points, metric, matrix.distances),
        outlying=Fence(),
        outliers=batch.take(np.arange(0)),
        log=(*matrix.notices, Notice(f"matrix_of_{study.data.holds}", {"count": count})),
    )
