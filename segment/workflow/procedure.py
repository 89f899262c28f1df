"""The method, from the data to the findings."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from segment.methods.discriminant import cross_validate
from segment.sources.chunks import Engine
from segment.study.schema import Study
from segment.workflow import first_look, judging, trees
from segment.workflow.advice import with_notices
from segment.workflow.choosing import choose_k, sweep_steps
from segment.workflow.clustering import resample
from segment.workflow.comparing import compare
from segment.workflow.describing import describe
from segment.workflow.findings import Findings
from segment.workflow.guessing import guess_study, names_its_start
from segment.workflow.mapping import draw_map
from segment.workflow.membership import Memberships, count_members
from segment.workflow.placing import Placements
from segment.workflow.progress import Progress
from segment.workflow.questionnaire import shorten
from segment.workflow.setting_up import set_up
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
        stability = resample(space, labels_by_k, study, study.stability.resamples)
        choice = choose_k(setup, swept, members, stability, tree)
    k = swept.fixed or choice.k
    chosen, labels = members.solutions[k], labels_by_k[k]
    with progress.step("verdict"):
        judgement = judging.judge(setup, members.solutions, k, stability.get(k))
    with progress.step("profile"):
        described = describe(setup, members, k, stability.get(k))
        model, placements = described.model, described.placements
        findings = Findings(
            study=study,
            data_name=data.name if isinstance(data, Path) else None,
            model=model,
            rows=described.rows,
            segments=described.segments,
            sweep=sweep_steps(study.segments, swept, members, stability),
            choice=choice,
            verdict=judgement.verdict,
            twins=judgement.twins,
            discriminant=cross_validate(space.points, labels, space.weights, seed=study.seed),
            axes=first_look.axis_labels(setup),
            centres=chosen.centres,
            basis_profiles=described.basis_profiles,
            other_profiles=described.other_profiles,
            hierarchy=trees.view_tree(setup, tree, labels, swept.allowed),
            variable_tree=trees.tree_of_variables(setup),
            map=draw_map(setup, labels),
            first_look=first_look.first_look(setup, labels, described.basis_profiles),
            reduction=judging.judge_reduction(setup, chosen),
            comparison=compare(setup.known_groups, placements) if setup.known_groups else None,
            questionnaire=shorten(setup, model, labels),
        )
    return Outcome(with_notices(findings, setup, labels, placements.counts), placements, members, setup.is_parquet)
