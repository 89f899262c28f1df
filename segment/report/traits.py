"""A line of a profile, as it describes one segment."""

from segment.document import Kind, Trait
from segment.render.numbers import written
from segment.report.parts import Words, defined
from segment.workflow.findings import Measure


def kind_of(measure: Measure) -> Kind:
    if measure.statistic == "share":
        return "percent"
    # Such values may be years, which take no thousands mark; other numbers lose nothing without it.
    return "plain" if 1900 <= measure.total <= 2100 and measure.values.min() >= 1000 else "number"


def trait(measure: Measure, number: int, words: Words) -> Trait:
    label = words("profiles.median_of", label=measure.label) if measure.statistic == "median" else measure.label
    value, effect = defined(measure.values[number - 1]), defined(measure.effects[number - 1])
    return Trait(label, value, defined(measure.total), kind_of(measure), effect or 0.0)


def fact(trait: Trait, words: Words) -> str:
    value, total = written(trait.value, trait.kind), written(trait.total, trait.kind)
    return words("profiles.fact", label=trait.label, value=value, total=total)
