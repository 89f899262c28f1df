"""The method, from the data to the findings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from segment.methods.discriminant import cross_validate
from segment.model.model import Model
from segment.sources.chunks import Engine
from segment.study.schema import Study
from segment.workflow import advice, first_look, judging, profiling, trees
from segment.workflow.choosing import choose_k, sweep_steps
from segment.workflow.clustering import Solution, resample
from segment.workflow.comparing import compare
from segment.workflow.findings import Findings, RowCounts
from segment.workflow.intake import guess_study, names_its_start
from segment.workflow.mapping import draw_map
from segment.workflow.membership import Memberships, count_members
from segment.workflow.naming import describe_segments
from segment.workflow.placing import Counts, Placements, place_rows
from segment.workflow.progress import Progress
from segment.workflow.questionnaire import shorten
from segment.workflow.setting_up import Setup, set_up
from segment.workflow.sweep import sweep

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Outcome:
    """The findings, and the rows' results, which stay in their chunks."""

    findings: Findings
    placements: Placements
    memberships: Memberships
    from_parquet: bool


def run_procedure(study: Study, data: "Path | pd.DataFrame", engine: Engine, progress: Progress) -> Outcome:
    if not names_its_start(study):
        with progress.step("guess"):
            study = guess_study(study, data, engine)
        progress.guessed(study)
    setup = set_up(study, data, engine, progress)
    study, space = setup.study, setup.space

    with progress.step("hierarchy"):
        tree = trees.grow_tree(setup)
    with progress.step("sweep"):
        swept = sweep(setup)
        members = count_members(setup, swept)
    with progress.step("stability"):
        labels_by_k = {k: solution.labels for k, solution in members.solutions.items()}
        stability = resample(space, labels_by_k, study, study.stability.resamples) if study.stability.resamples else {}
        choice = choose_k(setup, swept, members, stability, tree)
    k = swept.fixed or choice.k
    chosen, labels = members.solutions[k], labels_by_k[k]

    with progress.step("verdict"):
        judgement = (
            judging.judge(setup, swept.reported, chosen, stability[k].adjusted_rand)
            if stability
            else judging.Judgement()
        )
        discriminant = cross_validate(space.points, labels, space.weights, seed=study.seed)
        reduction = judging.judge_reduction(setup, chosen)
    with progress.step("profile"):
        model, subjects = _with_centres(setup, chosen), profiling.subjects_of(setup)
        placements = place_rows(setup, model, members, k, subjects)
        counts = placements.counts
        profiles = profiling.basis_profiles(setup, subjects, counts.basis, labels)
        segments = describe_segments(
            setup, chosen, profiles, counts, stability[k].jaccard.tolist() if stability else None
        )
        model = model.replace(names=[each.name for each in segments], shares=[each.share for each in segments])
        findings = Findings(
            study=study,
            data_name=data.name if isinstance(data, Path) else None,
            model=model,
            rows=_row_counts(setup, counts),
            segments=segments,
            sweep=sweep_steps(study.segments, swept, members, stability),
            choice=choice,
            verdict=judgement.verdict,
            twins=judgement.twins,
            discriminant=discriminant,
            feature_names=tuple(model.basis.feature_names if model.basis else ()),
            feature_labels=tuple(model.basis.feature_labels if model.basis else ()),
            axes=first_look.axis_labels(setup),
            centres=chosen.centres,
            basis_profiles=profiles,
            other_profiles=profiling.other_profiles(setup, subjects, counts.others),
            hierarchy=trees.view_tree(setup, tree, labels, swept.allowed),
            variable_tree=trees.tree_of_variables(setup),
            map=draw_map(setup, labels),
            first_look=first_look.first_look(setup, labels, profiles),
            reduction=reduction,
            comparison=compare(study.compare_with, placements) if study.compare_with else None,
            questionnaire=shorten(setup, model, labels),
            log=(*setup.log, *advice.rows_log(setup, counts)),
            notices=(),
        )
        findings = replace(findings, notices=advice.advise(findings, setup, labels, counts))
    return Outcome(findings, placements, members, setup.is_parquet)


def _with_centres(setup: Setup, chosen: Solution) -> Model:
    """The Model that can place rows, if the segments have such a rule. Their names come from the rows placed."""
    if setup.model.basis is None or setup.study.segments.method == "hierarchy":
        return setup.model
    distances = np.linalg.norm(setup.space.points - chosen.centres[chosen.labels], axis=1)
    k = len(chosen.centres)
    reach = float(np.quantile(distances, 0.99, method="higher"))
    return setup.model.replace(centres=chosen.centres.tolist(), names=[""] * k, shares=[0] * k, reach=reach)


def _row_counts(setup: Setup, counts: Counts) -> RowCounts:
    effective = float(counts.weights.sum() ** 2 / counts.squared_weight)
    return RowCounts(counts.read, counts.fitted, int(counts.sizes.sum()), effective, len(setup.space))
