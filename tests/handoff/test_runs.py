"""A run, its saved model, its SQL and its workbook give every row the same segment."""

import pandas as pd
import pytest

from tests.handoff.engines import blank_workbook, in_duckdb, in_postgres, paste, typed_results
from tests.handoff.runs import run

KINDS = ("survey", "factors", "centred", "purchases")


def by_id(assignments):
    return {row: None if pd.isna(number) else number for row, number in assignments.iloc[:, :2].itertuples(index=False)}


def test_the_survey_puts_every_step_in_play():
    result, _ = run("survey")
    variables = result.model.basis.variables
    assert all(any(getattr(variable, step) for variable in variables) for step in ("log_unit", "cap", "shares"))
    assert result.assignments["segment"].isna().any()


@pytest.mark.parametrize("kind", KINDS)
def test_the_model_and_the_databases_agree_with_the_run(kind, postgres, tmp_path):
    result, frame = run(kind)
    expected = by_id(result.assignments)
    assert by_id(result.model.assign(frame)) == expected
    assert dict(in_postgres(result.model, frame, postgres)) == expected
    assert dict(in_duckdb(result.model, frame, tmp_path)) == expected
    assert dict(in_duckdb(result.model, frame, tmp_path, typed=True)) == expected


def customers(log):
    days, amounts = pd.to_datetime(log["day"], dayfirst=True), log["total"].astype(float)
    bought = days.where(amounts >= 0).groupby(log["who"], sort=False)
    spend = amounts.groupby(log["who"], sort=False).sum()
    measures = {"recency": (days.max() - bought.max()).dt.days, "frequency": bought.nunique(), "spend": spend}
    return pd.DataFrame(measures).reset_index()


def test_the_typing_sheet_agrees_with_the_run(libreoffice, tmp_path):
    paths = []
    for kind in KINDS:
        result, frame = run(kind)
        path = blank_workbook(result.model, tmp_path / f"{kind}.xlsx")
        paths.append(paste(path, customers(frame) if kind == "purchases" else frame))
    for kind, path in zip(KINDS, libreoffice(paths, "xlsx"), strict=True):
        expected = list(by_id(run(kind)[0].assignments).values())
        assert [segment for segment, _, _ in typed_results(path)][: len(expected)] == expected
