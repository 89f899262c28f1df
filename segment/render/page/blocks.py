"""A section's blocks as HTML."""

from collections.abc import Mapping
from itertools import groupby
from typing import assert_never

from markupsafe import Markup

from segment.document import Advice, Block, Card, Chart, Overview, Paragraph, Scatter, ScatterMatrix, Section, Table
from segment.render.page.markup import NOTHING, element, joined, legend
from segment.render.page.segments import card_html, overview_html
from segment.render.page.tables import table_html

_TAGS = {"body": "p", "answer": "h2", "heading": "h3", "note": "p", "quotation": "blockquote"}
_CHART = Markup("""<figure class="drawing {kind}"><figcaption>{title}</figcaption>{legend}
<div class="chart" id="chart-{key}" role="img" aria-label="{title}"></div>{note}</figure>
""")


def blocks_html(section: Section, words: Mapping[str, str]) -> Markup:
    parts = []
    for row, blocks in groupby(section.blocks, _row):
        content = joined(_block(block, words) for block in blocks)
        if row == "notices":
            parts.append(element("h3", words["notices"], "kicker"))
        parts.append(element("div", content, row) if row else content)
    return joined(parts)


def _row(block: Block) -> str | None:
    """The CSS class under which neighbours of this sort stand side by side."""
    match block:
        case Advice():
            return "notices"
        case Chart(half=True):
            return "halves"
        case Paragraph(title=str()):
            return "panels"
    return None


def _block(block: Block, words: Mapping[str, str]) -> Markup:
    match block:
        case Paragraph(title=str()):
            return element("div", element("h3", block.title) + element("p", block.text), f"panel {block.tone or ''}")
        case Paragraph():
            return element(_TAGS[block.style], block.text, block.style)
        case Advice():
            fix = Markup('<code title="{}">{}</code>').format(words["fix"], block.fix) if block.fix else NOTHING
            return element("p", joined([block.text, " ", fix]), "notice")
        case Overview():
            return overview_html(block, words)
        case Card():
            return card_html(block, words)
        case Table():
            return table_html(block, words)
        case Chart():
            groups = block.plot.groups if isinstance(block.plot, Scatter | ScatterMatrix) else ()
            names = legend((group.segment, group.name) for group in groups if group.segment)
            kind, note = type(block.plot).__name__.lower(), element("p", block.note, "note")
            return _CHART.format(kind=kind, title=block.title, legend=names, key=block.key, note=note)
    assert_never(block)
