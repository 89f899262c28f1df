"""From the chosen solution to the finished Model, with every row placed and every segment profiled and named."""

from dataclasses import dataclass

import numpy as np

from segment.methods.stability import Stability
from segment.model.model import Model
from segment.workflow.clustering import Solution
from segment.workflow.findings import Profile, RowCounts, Segment
from segment.workflow.membership import Memberships
from segment.workflow.naming import describe_segments
from segment.workflow.placing import Placements, place_rows
from segment.workflow.profiling import basis_profiles, other_profiles, subjects_of
from segment.workflow.setting_up import Setup


@dataclass(frozen=True)
class Description:
    model: Model
    placements: Placements
    rows: RowCounts
    segments: tuple[Segment, ...]
    basis_profiles: tuple[Profile, ...]
    other_profiles: tuple[Profile, ...]


def describe(setup: Setup, members: Memberships, k: int, stability: Stability | None) -> Description:
    chosen = members.solutions[k]
    model, subjects = _with_centres(setup, chosen), subjects_of(setup)
    placements = place_rows(setup, model, members, k, subjects)
    counts = placements.counts
    profiles = basis_profiles(setup, subjects, counts.basis, chosen.labels)
    segments = describe_segments(setup, chosen, profiles, counts, stability.jaccard.tolist() if stability else None)
    effective = float(counts.weights.sum() ** 2 / counts.squared_weight)
    return Description(
        model=model.replace(names=[each.name for each in segments], shares=[each.share for each in segments]),
        placements=placements,
        rows=RowCounts(counts.read, counts.fitted, int(counts.sizes.sum()), effective, len(setup.space)),
        segments=segments,
        basis_profiles=profiles,
        other_profiles=other_profiles(setup, subjects, counts.others),
    )


def _with_centres(setup: Setup, chosen: Solution) -> Model:
    """The Model that can place rows, if the segments have such a rule. Their names come from the rows placed."""
    if setup.model.basis is None or setup.study.segments.method == "hierarchy":
        return setup.model
    distances = np.linalg.norm(setup.space.points - chosen.centres[chosen.labels], axis=1)
    k = len(chosen.centres)
    reach = float(np.quantile(distances, 0.99, method="higher"))
    return setup.model.replace(centres=chosen.centres.tolist(), names=[""] * k, shares=[0] * k, reach=reach)
