"""The row per segment of the first screen, and the segments' cards."""

from collections.abc import Mapping

from markupsafe import Markup

from segment.document import Card, Overview, SegmentRow, Trait
from segment.render import palette
from segment.render.numbers import written
from segment.render.page.markup import NOTHING, chip, element, joined, named

_OVERVIEW = Markup("""<table class="overview"><thead><tr>
<th scope="col">{}</th><th scope="col">{}</th><th scope="col">{}</th><th scope="col">{}</th>
</tr></thead><tbody>{rows}</tbody></table>""")
_ROW = Markup("""<tr><th scope="row">{name}</th>
<td class="share"><b>{share}</b>
<span class="meter"><span style="width:{width:.0%};background:{colour}"></span></span></td>
<td><div class="facts">{facts}</div></td><td class="grade"><b>{stability}</b> <small>{grade}</small></td></tr>
""")
_FACT = Markup('<div><span class="label" title="{0}">{0}</span><b>{1}</b> <small>{2}</small></div>')
_CARD = Markup("""<article class="card {layout}" style="--colour:{colour}">
<header>{chip}<h3>{name}</h3><b>{share}</b></header><p>{summary}</p>{traits}<dl>{details}</dl></article>
""")
_TRAITS = Markup("""<table class="traits"><thead><tr><th class="text">{traits}</th><th class="right">{segment}</th>
<th class="right">{total}</th><th class="centre" colspan="2">{difference}</th></tr></thead>
<tbody>{rows}</tbody></table>""")
_TRAIT = Markup("""<tr><td class="text">{label}</td><td class="right"><b>{value}</b></td><td class="right">{total}</td>
<td class="gap"><span style="left:{left:.0%};width:{width:.0%}"></span></td><td class="right effect">{effect}</td></tr>
""")
_LONG_LABEL = 50
_FULL_BAR = 2.0  # standard deviations, on every card alike


def overview_html(overview: Overview, words: Mapping[str, str]) -> Markup:
    largest = max(row.share for row in overview.rows)
    name, share, facts, stability = overview.headers
    rows = joined(_row(row, largest, words) for row in overview.rows)
    return _OVERVIEW.format(name, share, facts, stability if overview.has_stability else "", rows=rows)


def _row(row: SegmentRow, largest: float, words: Mapping[str, str]) -> Markup:
    facts = joined(
        _FACT.format(t.label, written(t.value, t.kind), words["overall"].format(total=written(t.total, t.kind)))
        for t in row.traits
    )
    return _ROW.format(
        name=named(row.number, row.name),
        share=written(row.share, "percent"),
        width=row.share / largest,
        colour=palette.segment_colour(row.number),
        facts=facts or joined(element("div", fact) for fact in row.facts),
        stability=written(row.stability, "decimal"),
        grade=row.grade or "",
    )


def card_html(card: Card, words: Mapping[str, str]) -> Markup:
    quotes = (
        element("li", element("q", quote) + " " + element("small", member))
        for member, quote in zip(card.members, card.quotes, strict=False)
    )
    members = joined(element("span", member, "member") for member in card.members)
    details = {
        "who": element("ul", joined(element("li", phrase) for phrase in card.who)),
        "quotes": element("ul", joined(quotes)),
        "members": NOTHING if card.quotes else members,
        "rename": element("code", card.rename),
    }
    return _CARD.format(
        layout="wordy" if any(len(trait.label) > _LONG_LABEL for trait in card.traits) else "",
        colour=palette.segment_colour(card.number),
        chip=chip(card.number),
        name=card.name,
        share=written(card.share, "percent"),
        summary=card.summary,
        traits=_TRAITS.format(rows=joined(map(_trait, card.traits)), **words) if card.traits else NOTHING,
        details=joined(element("dt", words[key]) + element("dd", detail) for key, detail in details.items() if detail),
    )


def _trait(trait: Trait) -> Markup:
    width = min(abs(trait.effect) / _FULL_BAR, 1) / 2
    return _TRAIT.format(
        label=trait.label,
        value=written(trait.value, trait.kind),
        total=written(trait.total, trait.kind),
        left=0.5 if trait.effect > 0 else 0.5 - width,
        width=width,
        effect=written(trait.effect, "signed"),
    )
