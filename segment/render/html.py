"""A Document as one HTML file that works offline and prints, and its first screen for notebooks."""

import json
from importlib.util import find_spec
from pathlib import Path

from markupsafe import Markup

from segment.document import Chart, Document, Section
from segment.render import palette
from segment.render.charts import figure
from segment.render.charts.style import FONTS
from segment.render.page.blocks import blocks_html
from segment.render.page.markup import NOTHING, element, joined

_PAGE = Path(__file__).with_name("page")


def render_html(document: Document) -> str:
    words = document.words
    body = [section for section in document.sections if not section.appendix]
    appendix = [section for section in document.sections if section.appendix]
    links = [(section.key, section.title) for section in body] + [("appendix", words["appendix"])] * bool(appendix)
    divider = Markup('<h2 class="part" id="appendix">{}</h2>').format(words["appendix"]) if appendix else NOTHING
    figures = {block.key: figure(block.plot) for block in document.blocks() if isinstance(block, Chart)}
    page = Markup(_read("page.html")).format(
        language=document.language,
        title=document.title,
        subtitle=document.subtitle,
        style=_style("summary.css", "page.css"),
        contents=words["contents"],
        needs_script=words["needs_script"],
        links=joined(Markup('<a href="#{}">{}</a>').format(*link) for link in links),
        sections=joined([*(_section(s, document) for s in body), divider, *(_section(s, document) for s in appendix)]),
        # With no "<" in it, no text can end the script.
        figures=Markup(json.dumps(figures, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")),
    )
    # The scripts come last, so that the first screen shows before they load; and outside the template, since each
    # pass over plotly's 5 MB costs milliseconds.
    return "".join(
        [page, "<script>", _plotly(), "</script>\n<script>", _read("page.js"), "</script>\n</body>\n</html>\n"]
    )


def render_summary_html(document: Document) -> str:
    """The first screen, with no script, and with styles that leave the page around it alone."""
    template = Markup('<div class="segment-report" lang="{}"><style>{}</style>{}</div>')
    summary = blocks_html(document.sections[0], document.words)
    return str(template.format(document.language, _style("summary.css"), summary))


def _section(section: Section, document: Document) -> Markup:
    title = NOTHING if section is document.sections[0] else element("h2", section.title, "title")
    return Markup('<section id="{}" class="{}">{}\n{}</section>\n').format(
        section.key, "appendix" if section.appendix else "", title, blocks_html(section, document.words)
    )


def _style(*sheets: str) -> Markup:
    colours = {
        name.lower(): getattr(palette, name)
        for name in ("INK", "ACCENT", "MUTED", "REFERENCE", "RULE", "PANEL", "WHITE")
    }
    variables = "".join(f"--{name}:{value};" for name, value in {**colours, **palette.TONES, "fonts": FONTS}.items())
    return Markup(f".segment-report{{{variables}}}\n" + "".join(map(_read, sheets)))


def _read(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _plotly() -> str:
    """Found without importing plotly."""
    package = find_spec("plotly")
    assert package and package.origin
    return (Path(package.origin).with_name("package_data") / "plotly.min.js").read_bytes().decode()
