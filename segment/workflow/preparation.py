"""Learning from the sample how the chosen columns become features: fills, logs, caps and scales."""

from dataclasses import dataclass, field

import numpy as np

from segment.errors import SegmentError
from segment.methods.arrays import Floats, Mask, mean_and_sd, median
from segment.model.basis import Answers, ColumnBasis, Variable
from segment.model.column import Column
from segment.model.model import Basis
from segment.notices import Notice
from segment.study.loading import yaml_line
from segment.study.schema import Study
from segment.workflow.basis_columns import basis_columns
from segment.workflow.intake import Intake
from segment.workflow.outliers import CAP, Fence, outer_fence, shape, wild_fence
from segment.workflow.refusals import too_few_rows
from segment.workflow.space import needs_original_values

MOST_GAP_SHARE = 0.3


@dataclass(frozen=True)
class Learnt:
    study: Study
    basis: Basis
    answers: Answers  # the sample's
    log: tuple[Notice, ...]
    notices: tuple[Notice, ...] = ()
    outlying: Fence = field(default_factory=Fence)  # rows beyond it are listed
    set_aside: Fence = field(default_factory=Fence)  # rows beyond it are assigned but not fitted


def learn_columns(intake: Intake, weights: Floats) -> Learnt:
    study = intake.study
    columns, notices = basis_columns(intake)
    draft = _draft(columns, study)
    answers = draft.read(intake.rows.sample, intake.columns.decimal, intake.rows.sample_numbers)
    fitted = rows_to_fit(study, answers, weights)
    values, weights = np.asfortranarray(answers.values[fitted]), weights[fitted]
    logs = study.prepare.log
    named = intake.finder.many(logs, "`prepare.log`") if isinstance(logs, list) else []
    if strays := [name for name in named if name not in [c.name for c in columns if c.kind != "category"]]:
        raise SegmentError(f"`prepare.log` names `{strays[0]}`, which is not a number in `segment_on`. Take it out.")
    variables = [
        _learn_variable(column, cells, weights, None if logs == "auto" else column.name in named)
        for column, cells in zip(columns, values.T, strict=True)
    ]
    yardsticks = {
        position: _yardstick(variable, values[:, position], weights)
        for position, variable in enumerate(variables)
        if variable.column.kind in ("rating", "number")
    }
    outlying = outer_fence(yardsticks, values, weights)
    set_aside = outlying if study.prepare.outliers == "set_aside" else Fence()
    if study.prepare.outliers == "cap":
        variables = [_capped(variable, yardsticks.get(position)) for position, variable in enumerate(variables)]
        set_aside = wild_fence({at: _capped(each, each) for at, each in yardsticks.items()}, values, weights)
    if study.prepare.center_rows:
        variables = _row_centred(variables)
    inside = ~set_aside.beyond(values)
    scale = _auto_scale(variables, values) if study.prepare.scale == "auto" else study.prepare.scale
    basis = _scaled(draft.replace(variables=variables), values[inside], weights[inside], scale)
    log = _log(basis, values, scale)
    settled = study.prepare.replace(log=[each.column.name for each in variables if each.log_unit] or "none")
    # Under `auto` some distances get the original values, and a named scale would take that from them.
    settled = settled if needs_original_values(study, study.hierarchy.distance) else settled.replace(scale=scale)
    return Learnt(study.replace(prepare=settled), basis, answers, log, notices, outlying, set_aside)


def rows_to_fit(study: Study, answers: Answers, weights: Floats) -> Mask:
    """Before any are set aside."""
    fitted = answers.usable & (weights > 0)
    if fitted.sum() < 2:
        raise too_few_rows(study, int(fitted.sum()))
    return fitted


def most_gaps(study: Study, variables: int) -> int:
    return 0 if study.missing.rows == "drop" else int(MOST_GAP_SHARE * variables + 1e-9)


def _draft(columns: list[Column], study: Study) -> ColumnBasis:
    """Enough of a basis to read the sample with."""
    distance = study.hierarchy.distance
    refuses = {"cosine": "all_zero", "ir": "all_zero", "jensen_shannon": "all_zero", "correlation": "all_equal"}
    is_unscaled = needs_original_values(study, distance) or study.prepare.scale == "none"
    return ColumnBasis.model_validate(
        {
            "variables": [Variable(column=column, shares=(0,) * len(column.levels)) for column in columns],
            "most_gaps": most_gaps(study, len(columns)),
            "refuses": refuses.get(distance) if is_unscaled else None,
        }
    )


def _learn_variable(column: Column, cells: Floats, weights: Floats, logged: bool | None) -> Variable:
    answered = ~np.isnan(cells)
    if not answered.any():
        raise SegmentError(
            f"Column `{column.name}` is empty in every row that can be fitted. Take it out of the study."
        )
    cells, weights = cells[answered], weights[answered]
    if column.kind == "category":
        totals = np.bincount(cells.astype(int), weights, len(column.levels))
        return Variable(column=column, shares=tuple(totals / totals.sum()))
    low, high = cells.min(), cells.max()
    if max(-low, high) > 1e100:
        raise SegmentError(
            f"Column `{column.name}` holds {max(low, high, key=abs):g}, too large to work with. Correct it."
        )
    # The odd negative, such as a net refund, does not stop money from being money; it counts as 0.
    can_log = high > 0 and np.mean(cells < 0) <= 0.01
    if logged and not can_log:
        raise SegmentError(f"`prepare.log` names `{column.name}`, which holds {low:g}. A log needs values from 0 up.")
    if logged is None:
        is_skewed = can_log and column.kind == "number" and shape(cells, weights).skew > 1
        logged = bool(is_skewed and len(np.unique(cells)) > 10)
    room = {"tick": 0, "rating": 2}.get(column.kind, high - low)
    return Variable(
        column=column,
        fill=median(cells, weights),
        log_unit=median(cells[cells > 0], weights[cells > 0]) / 10 if logged else None,
        usual=(low - room, high + room),
    )


def _yardstick(variable: Variable, cells: Floats, weights: Floats) -> Variable:
    found = shape(variable.tamed(cells), weights)
    return variable.replace(centre=found.mean, spread=found.sd or 1)


def _capped(variable: Variable, yardstick: Variable | None) -> Variable:
    if yardstick is None or variable.column.kind != "number":
        return variable
    return variable.replace(cap=(yardstick.centre - CAP * yardstick.spread, yardstick.centre + CAP * yardstick.spread))


def _row_centred(variables: list[Variable]) -> list[Variable]:
    """The ratings, or where there are none, the other numbers."""
    for kinds in (("rating",), ("rating", "number"), ("tick",)):
        if sum(variable.column.kind in kinds for variable in variables) >= 2:
            return [variable.replace(row_centred=variable.column.kind in kinds) for variable in variables]
    raise SegmentError("`prepare.center_rows` needs at least two columns of numbers in `segment_on`. Switch it off.")


def _auto_scale(variables: list[Variable], values: Floats) -> str:
    """Z-scores would let a rare tick outweigh the rest."""
    if any(len(np.unique(cells[~np.isnan(cells)])) > 2 for cells in values.T):
        return "zscore"
    return "none" if all(variable.column.kind in ("tick", "category") for variable in variables) else "range"


def centres_and_spreads(features: Floats, weights: Floats, scale: str) -> tuple[Floats, Floats]:
    if scale == "none":
        return np.zeros(features.shape[1]), np.ones(features.shape[1])
    spans = np.ptp(features, axis=0)
    centres, spreads = mean_and_sd(features, weights) if scale == "zscore" else (features.min(axis=0), spans)
    return centres, np.where(spans > 0, spreads, 1)


def _scaled(basis: ColumnBasis, values: Floats, weights: Floats, scale: str) -> ColumnBasis:
    features = basis.features(values)
    centres, spreads = centres_and_spreads(features, weights, scale)
    variables = []
    for variable, group in zip(basis.variables, basis.feature_groups, strict=True):
        if variable.shares:
            # A question's dummies together get the variance of one number, or one tick's distance between levels.
            variance = np.square(mean_and_sd(features[:, group], weights)[1]).sum() if scale == "zscore" else 2
            variables.append(variable.replace(spread=np.sqrt(variance) if variance > 1e-20 else 1))
        else:
            # Capping a column of mostly zeros shrinks its SD so far that the capped values would stand out again.
            least = (variable.cap[1] - variable.cap[0]) / (2 * CAP) * 0.8 if variable.cap and scale == "zscore" else 0
            variables.append(variable.replace(centre=centres[group.start], spread=max(spreads[group.start], least)))
    return basis.replace(variables=variables)


def _log(basis: ColumnBasis, values: Floats, scale: str) -> tuple[Notice, ...]:
    variables = basis.variables
    capped = {
        each.column.name: int((each.tamed(cells) != each.replace(cap=None).tamed(cells)).sum())
        for each, cells in zip(variables, values.T, strict=True)
        if each.cap
    }
    steps = [
        ("ticks", [each.column.name for each in variables if each.column.gap_is_zero], None),
        ("categories", [each.column.name for each in variables if each.shares], None),
        ("logged", [each.column.name for each in variables if each.log_unit], yaml_line(prepare={"log": "none"})),
        ("capped", [name for name, count in capped.items() if count], yaml_line(prepare={"outliers": "keep"})),
        (
            "row_centred",
            [each.column.name for each in variables if each.row_centred],
            yaml_line(prepare={"center_rows": False}),
        ),
    ]
    log = [Notice(code, {"columns": names, "cells": sum(capped.values())}, fix) for code, names, fix in steps if names]
    return (*log, Notice(f"scale_{scale}", fix=yaml_line(prepare={"scale": "zscore" if scale == "none" else "none"})))
