"""Each segment's defining traits, typical members and name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from segment.errors import SegmentError
from segment.methods.arrays import Floats, Integers
from segment.methods.pairs import medoid_order
from segment.model.basis import ColumnBasis
from segment.study.loading import yaml_line
from segment.wording import say
from segment.workflow.clustering import Solution
from segment.workflow.findings import Measure, Member, Profile, Segment
from segment.workflow.placing import Counts
from segment.workflow.scales import best_at_bottom
from segment.workflow.setting_up import Setup

MOST_TRAITS = 6
MOST_MEMBERS = 5
QUOTE_LENGTH = 200
LABEL_LENGTH = 36
LACK = 0.7  # what a segment lacks counts for this much of what it has
FAINT = 0.25  # SD; a trait under this is not worth a name
STRONG = 1.4  # SD; "very"
ALIKE = 0.5  # two variables that correlate more than this say the same thing
_CLAUSE_END = re.compile(r" [-–—] |[?:.] |[？：。]")


@dataclass(frozen=True)
class _Trait:
    profile: Profile
    measure: Measure
    effect: float  # above 0 where the segment has more of what the label says


def describe_segments(
    setup: Setup, solution: Solution, profiles: Sequence[Profile], counts: Counts, jaccard: Sequence[float] | None
) -> tuple[Segment, ...]:
    k = len(solution.centres)
    traits = [_traits(setup, profiles, label) for label in range(k)]
    members = _typical_members(setup, solution)
    names = _given_names(setup, counts)
    names |= _made_names(setup, {label: traits[label] for label in range(k) if label not in names}, members, names)
    spend_shares = (counts.spend / counts.spend.sum()).tolist() if counts.spend.sum() > 0 else [None] * k
    return tuple(
        Segment(
            number=label + 1,
            name=names[label],
            size=int(counts.sizes[label]),
            share=float(counts.weights[label] / counts.weights.sum()),
            spend_share=spend_shares[label],
            jaccard=jaccard[label] if jaccard else None,
            traits=tuple(trait.measure for trait in traits[label][:MOST_TRAITS]),
            members=members[label],
            rename=yaml_line(names={names[label]: members[label][0].id}) if members[label] else "",
        )
        for label in range(k)
    )


def _traits(setup: Setup, profiles: Sequence[Profile], label: int) -> list[_Trait]:
    """One for each column, strongest first. Few days since a purchase is something that a customer has."""

    def strength(trait: _Trait) -> float:
        lack = 0 if trait.profile.kind == "term" else 1 if setup.model.purchases else LACK
        return round(max(trait.effect, -lack * trait.effect), 10)

    best, backwards = [], _backwards(setup)
    for profile in profiles:
        sign = -1 if profile.name in backwards else 1
        options = [_Trait(profile, each, sign * float(each.effects[label])) for each in profile.measures]
        if options := [trait for trait in options if np.isfinite(trait.effect)]:
            best.append(max(options, key=strength))
    return sorted(best, key=lambda trait: -strength(trait))


def _backwards(setup: Setup) -> set[str]:
    """The ratings on which a low number means more: ranks, and scales that start from their top."""
    basis = setup.model.basis
    columns = [variable.column for variable in basis.variables] if isinstance(basis, ColumnBasis) else []
    ratings = (column for column in columns if column.kind == "rating")
    return {each.name for each in ratings if best_at_bottom(each.words) or re.search(r"(?i)\brank|順位", each.label)}


def _typical_members(setup: Setup, solution: Solution) -> list[tuple[Member, ...]]:
    space, labels = setup.space, solution.labels
    if space.given is not None or (setup.study.segments.method == "hierarchy" and space.metric.needs_all_pairs):
        distances = medoid_order(space.distances, labels)
    else:
        distances = np.square(space.points - solution.centres[labels]).sum(axis=1)
    distances = (distances / (distances.max() or 1)).round(10)
    return [_members(setup, np.flatnonzero(labels == label), distances) for label in range(len(solution.centres))]


def _members(setup: Setup, rows: Integers, distances: Floats) -> tuple[Member, ...]:
    rows = rows[np.argsort(distances[rows], kind="stable")[:100]]
    if setup.texts is None:
        return tuple(Member(text, None) for text in setup.sample.id_texts(rows[:MOST_MEMBERS]))
    quotes = [
        _shortened(" ".join(text[: 2 * QUOTE_LENGTH].split()), QUOTE_LENGTH)
        for text in setup.texts.take(rows).to_pylist()
    ]
    first_of: dict[str, Member] = {}
    for text, quote in zip(setup.sample.id_texts(rows), quotes, strict=True):
        first_of.setdefault(quote.casefold(), Member(text, quote))
    return tuple(first_of.values())[:MOST_MEMBERS]


def _given_names(setup: Setup, counts: Counts) -> dict[int, str]:
    names: dict[int, str] = {}
    for name, text in setup.study.names.items():
        if text not in counts.named:
            raise SegmentError(
                f"`names` ties {name!r} to the id {text!r}, but no assigned row has that id. "
                "Copy the `names` line from the segment's card in the report."
            )
        if (other := names.setdefault(counts.named[text], name)) != name:
            raise SegmentError(
                f"`names` gives one segment two names, {other!r} and {name!r}: the ids {setup.study.names[other]!r} "
                f"and {text!r} are now in the same segment. Remove one, or tie it to another id."
            )
    return names


def _likeness(setup: Setup) -> Callable[[_Trait, _Trait], bool]:
    basis = setup.model.basis
    if not isinstance(basis, ColumnBasis):
        return lambda one, other: False
    features = setup.space.features[:: len(setup.space) // 5_000 + 1]
    starts = {name: group.start for name, group in zip(basis.column_names, basis.feature_groups, strict=True)}

    backwards = _backwards(setup)

    def alike(one: _Trait, other: _Trait) -> bool:
        is_recency = bool(setup.model.purchases) and "recency" in (one.profile.name, other.profile.name)
        if one.measure.level or other.measure.level or is_recency:  # when they bought is always news
            return False
        a, b = (column - column.mean() for column in (features[:, starts[each.profile.name]] for each in (one, other)))
        sides = np.sign(one.effect * other.effect) * (-1) ** len(backwards & {one.profile.name, other.profile.name})
        return bool(sides * (a @ b) > ALIKE * np.sqrt((a @ a) * (b @ b)))

    return alike


def _made_names(
    setup: Setup, traits: dict[int, list[_Trait]], members: list[tuple[Member, ...]], given: dict[int, str]
) -> dict[int, str]:
    """The two strongest traits; more, where another segment has the same two."""
    language, alike = setup.study.output.language, _likeness(setup)
    if setup.model.basis is None:
        return {label: say(language, "names.around", member=members[label][0].id) for label in traits}
    names: dict[int, str] = {}
    taken: list[set[str]] = []
    labels = setup.model.basis.feature_labels if setup.texts is None else []
    shortest = 2 if setup.texts is None else 3
    for label, own in traits.items():
        phrases = list(dict.fromkeys(_phrase(setup, trait, labels) for trait in _worth_naming(own, alike)))
        options = [phrases[:count] or [say(language, "names.average")] for count in range(shortest, shortest + 3)]
        parts = next((option for option in options if set(option) not in taken), options[0])
        name = say(language, "names.joint").join(parts)
        name = name[0].upper() + name[1:] if language == "en" else name
        is_taken = set(parts) in taken or name in (*given.values(), *names.values())
        names[label] = f"{name} ({label + 1})" if is_taken else name
        taken.append(set(parts))
    return names


def _worth_naming(traits: list[_Trait], alike: Callable[[_Trait, _Trait], bool]) -> list[_Trait]:
    """Strongest first, but those that repeat a stronger one go last."""
    fresh: list[_Trait] = []
    repeats: list[_Trait] = []
    for trait in traits[:30]:
        if trait.effect > 0 if trait.profile.kind == "term" else abs(trait.effect) >= FAINT:
            (repeats if any(alike(trait, other) for other in fresh[:4]) else fresh).append(trait)
    return fresh[:4] + repeats[:3]


def _phrase(setup: Setup, trait: _Trait, labels: Sequence[str]) -> str:
    language, profile = setup.study.output.language, trait.profile
    side = "high" if trait.effect > 0 else "low"
    degree = f"very_{side}" if abs(trait.effect) >= STRONG else side
    if setup.model.purchases:
        return say(language, f"names.{profile.name}_{degree}")
    label = _short_label(profile.label, labels)
    if level := trait.measure.level:
        # "Female" can stand alone; "3", "M" and "other" cannot.
        stands_alone = len(level.encode()) > 3 and not re.search(r"\d|^(other|none|yes|true|false)", level, re.I)
        level = _shortened(level, LABEL_LENGTH)
        return say(language, f"names.tick_{side}", label=level if stands_alone else f"{label}: {level}")
    return say(
        language, f"names.tick_{side}" if profile.kind in ("tick", "term") else f"names.amount_{degree}", label=label
    )


def _short_label(label: str, labels: Sequence[str]) -> str:
    """Without its unit, and without the question that the items of a battery share."""
    if len(label) > LABEL_LENGTH:
        shared = {clause for other in labels if other != label for clause in _CLAUSE_END.split(other)}
        label = " ".join(clause for clause in _CLAUSE_END.split(label) if clause not in shared).strip() or label
    label = re.sub(r"\s*[(（][^()（）]*[)）]\s*$", "", label).strip() or label
    label = re.sub(r"(?<=[a-z])[_.](?=[A-Za-z]{2})", " ", label)
    if re.fullmatch(r"[A-Z][a-z-]+ [a-z][^A-Z]*", label):  # its capital only opened a sentence
        label = label.lower()
    return _shortened(" ".join(label.split()), LABEL_LENGTH)


def _shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    whole_words = text[:most].rpartition(" ")[0]
    return (whole_words if len(whole_words) > most / 2 else text[: most - 1]).rstrip(" ,;:") + "…"
