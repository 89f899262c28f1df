"""The profile heatmap: the variables that formed the segments, in original units."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from segment.document import Block, Column, Hint, Section, Table
from segment.report.factors import centres
from segment.report.parts import MOST_PAGE_CELLS, Words, each_defined, heat_steps, segment_columns
from segment.report.traits import kind_of
from segment.workflow.findings import Findings, Profile

SMALL_BASE = 30
_MOST_LINES = 36  # what an A4 page holds
_hint = cache(Hint)


def section(findings: Findings) -> Section | None:
    profiles = findings.basis_profiles
    if not profiles:
        return None
    words = Words(findings, "profiles")
    ranked = sorted(profiles, key=lambda profile: -np.nan_to_num(profile.effect_size))
    leading = leading_profiles(ranked)
    whole = Table("profiles", words("table"), profile_columns(findings, profiles), words("note"))
    blocks: list[Block] = [
        words.paragraph("lead", count=len(profiles), labels=words.quoted(one.label for one in ranked[:3]))
    ]
    if len(leading) == len(profiles):
        blocks.append(replace(whole, on_deck=True))
    else:
        title = words("leading", count=len(leading), total=len(profiles))
        blocks.append(Table("profiles_leading", title, profile_columns(findings, leading), whole.note, on_deck=True))
        blocks.append(replace(whole, folded=True, page_rows=MOST_PAGE_CELLS // findings.k))
    if findings.reduction is None:
        blocks.append(centres(findings))
    return Section("profiles", words("title"), tuple(blocks))


def leading_profiles(ranked: Sequence[Profile]) -> Sequence[Profile]:
    """As many whole profiles as fit on a page, and at least one."""
    lines = np.cumsum([len(profile.measures) for profile in ranked])
    return ranked[: max(int((lines <= _MOST_LINES).sum()), 1)]


def profile_columns(findings: Findings, profiles: Sequence[Profile], tested: bool = False) -> tuple[Column, ...]:
    """A row for each measure. Columns that were `tested` differ less than the basis, so their colours run deeper."""
    words = Words(findings, "profiles")
    owners = [profile for profile in profiles for _ in profile.measures]
    measures = [measure for profile in profiles for measure in profile.measures]
    kinds = [kind_of(measure) for measure in measures]

    def matrix(rows: list) -> np.ndarray:
        return np.array(rows).reshape(len(measures), findings.k)

    values, indexes = matrix([m.values for m in measures]), matrix([m.indexes for m in measures])
    signs = matrix([m.signs for m in measures])
    greyed = (matrix([profile.bases for profile in owners]) < SMALL_BASE) & tested
    heat = heat_steps(matrix([m.effects for m in measures]) * (2 if tested else 1) * ~greyed)

    by_segment, index_columns = [], []
    for position, column in enumerate(segment_columns(findings, "number", values)):
        cells = zip(kinds, *(part[:, position].tolist() for part in (greyed, signs, heat)), strict=True)
        own_indexes = each_defined(indexes[:, position])
        by_segment.append(replace(column, hints=[_hint(*cell) for cell in cells], indexes=own_indexes))
        title = words("index_of", number=column.segment)
        index_columns.append(Column(f"index_{column.segment}", title, "index", own_indexes, on_page=False))

    statistics = {key: words(key) for key in ("mean", "median", "share")}
    shown = [statistics[m.statistic] if m.level is None else m.level for m in measures]
    return (
        words.column("variable", "text", [profile.name for profile in owners], on_page=False),
        words.column("label", "text", [profile.label for profile in owners], groups=True),
        words.column("level", "text", [m.level for m in measures], on_page=False),
        words.column("statistic", "text", [m.statistic for m in measures], on_page=False),
        words.column("measure", "text", shown, on_page=set(shown) not in ({statistics["mean"]}, {statistics["share"]})),
        words.column("total", "number", [m.total for m in measures], hints=[_hint(kind) for kind in kinds]),
        *by_segment,
        *index_columns,
        words.column("effect_size", "decimal", [profile.effect_size for profile in owners], on_page=not tested),
    )
