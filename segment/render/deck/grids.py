"""Native tables. A table never shrinks to fit, so its rows are measured, and go on to further slides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from segment.document import Column, Overview, Table
from segment.render import palette
from segment.render.deck.canvas import LEADING, LETTER, Box, Text, fill, write
from segment.render.deck.charts import FACT_END
from segment.render.measuring import line_count, shortened, width
from segment.render.numbers import written

_SIZES = (14, 13, 12, 11, 10)
_SIDE, _ABOVE = 5, 2.5  # a cell's margins
_MOST_NUMBER_COLUMNS = 13
_MOST_LINES = 3  # of each paragraph in a cell
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Cell:
    words: str
    centred: bool = False
    bold: bool = False
    background: str | None = None
    colour: str = palette.INK


Row = Sequence[Cell]


@dataclass(frozen=True)
class Grid:
    """The first row is the header."""

    rows: Sequence[Row]
    widths: Sequence[float]
    size: int = _SIZES[0]

    def shown(self, cell: Cell, column: int) -> str:
        return "\n".join(shortened(part, self._room(column), _MOST_LINES, FACT_END) for part in cell.words.split("\n"))

    def height(self, row: Row) -> float:
        lines = max(
            line_count(self.shown(cell, at), self._room(at) / (1 + 0.06 * cell.bold)) for at, cell in enumerate(row)
        )
        return lines * self.size * LEADING + 2 * _ABOVE

    def _room(self, column: int) -> float:
        return max((self.widths[column] - 2 * _SIDE) / self.size / LETTER, 1)


def pages(rows: Sequence[Row], box: Box) -> list[Grid]:
    """As few slides as the smallest type needs, in the largest type that needs no more, and evenly filled."""
    by_size = [_paged(Grid(rows, _widths(rows, size, box.width), size), box.height) for size in _SIZES]
    best = min(by_size, key=len)
    whole = replace(best[0], rows=rows)
    tighter = (_paged(whole, box.height * share / 20) for share in range(11, 20) if len(best) > 1)
    return next((each for each in tighter if len(each) == len(best)), best)


def _paged(grid: Grid, height: float) -> list[Grid]:
    header, *rows = grid.rows
    parts: list[list[Row]] = [[]]
    used = grid.height(header)
    for row in rows:
        if used + grid.height(row) > height and parts[-1]:
            parts.append([])
            used = grid.height(header)
        parts[-1].append(row)
        used += grid.height(row)
    return [replace(grid, rows=[header, *part]) for part in parts]


def _widths(rows: Sequence[Row], size: int, total: float) -> list[float]:
    """Each column gets what it needs; if that is too much, the widest give way first."""
    needs = []
    for header, *cells in zip(*rows, strict=True):
        title = max(width(header.words) / 2 + 1, *(min(width(word), 14) for word in [*header.words.split(), ""]))
        longest = max((width(line) for cell in cells for line in cell.words.split("\n")), default=0)
        needs.append(max(min(title, 20), longest, 2) * 1.08 * size * LETTER + 2 * _SIDE)
    limit = total
    while sum(min(need, limit) for need in needs) > total:
        limit *= 0.97
    widths = [min(need, limit) for need in needs]
    return [each + (total - sum(widths)) / len(widths) for each in widths]


def add_grid(slide: Any, grid: Grid, box: Box) -> float:
    """Gives the height that it took."""
    heights = [grid.height(row) for row in grid.rows]
    slack = max(min((box.height - sum(heights)) / len(heights), 12), 0)
    box = replace(box, height=sum(heights) + slack * len(heights))
    table = slide.shapes.add_table(len(grid.rows), len(grid.widths), *box.frame).table
    table.horz_banding = False
    slide.shapes[-1].element.xpath(".//a:tableStyleId")[0].text = _NO_STYLE
    for column, each in zip(table.columns, grid.widths, strict=True):
        column.width = Pt(each)
    for drawn, row, height in zip(table.rows, grid.rows, heights, strict=True):
        drawn.height = Pt(height + slack)
        for at, (target, cell) in enumerate(zip(drawn.cells, row, strict=True)):
            _draw(target, replace(cell, words=grid.shown(cell, at)), grid.size)
    return box.height


def _draw(target: Any, cell: Cell, size: int) -> None:
    # An empty cell would take the height of the default font.
    write(target.text_frame, [Text(cell.words or " ", size, cell.bold, cell.colour)])
    target.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER if cell.centred else PP_ALIGN.LEFT
    target.vertical_anchor = MSO_ANCHOR.MIDDLE
    target.margin_left = target.margin_right = Pt(_SIDE)
    target.margin_top = target.margin_bottom = Pt(_ABOVE)
    if cell.background:
        fill(target, cell.background)
    rule = f'<a:lnB {nsdecls("a")} w="6350"><a:solidFill><a:srgbClr val="{palette.RULE[1:]}"/></a:solidFill></a:lnB>'
    target._tc.tcPr.insert(0, parse_xml(rule))


def _coloured(words: str, segment: int | None, centred: bool = True) -> Cell:
    colour = palette.segment_colour(segment) if segment else palette.ACCENT
    return Cell(words, centred, True, colour, palette.text_on(colour))


def overview_rows(overview: Overview) -> Sequence[Row]:
    titles = zip(("", *overview.headers), (True, False, True, False, True), strict=True)
    return [[_coloured(title, None, centred) for title, centred in titles]] + [
        [
            _coloured(str(row.number), row.number),
            Cell(row.name, bold=True),
            Cell(written(row.share, "percent"), True, True),
            Cell("\n".join(row.facts)),
            Cell(f"{written(row.stability, 'decimal')}\n{row.grade or ''}".strip(), True),
        ]
        for row in overview.rows
    ]


def table_parts(table: Table, count: int) -> Iterator[list[Row]]:
    """The first `count` rows. A table too wide for a slide comes in parts, which all start with its first columns."""
    columns = [column for column in table.columns if column.on_page]
    leading = max(next((at for at, column in enumerate(columns) if column.kind != "text"), 1), 1)
    rest = columns[leading:]
    for start in range(0, max(len(rest), 1), _MOST_NUMBER_COLUMNS):
        part = [*columns[:leading], *rest[start : start + _MOST_NUMBER_COLUMNS]]
        header: Row = [_coloured(column.title, column.segment, column.kind != "text") for column in part]
        yield [header, *([_cell(column, row) for column in part] for row in range(count))]


def _cell(column: Column, row: int) -> Cell:
    hint, centred = column.hint(row), column.kind != "text"
    words = written(column.values[row], column.kind_at(row))
    if hint.segment:
        return _coloured(words, hint.segment, centred)
    return Cell(
        words + {0: "", 1: " ▲", -1: " ▼"}[hint.sign],
        centred,
        hint.strong,
        None if hint.heat is None else palette.heat(hint.heat),
        palette.MUTED if hint.greyed else palette.INK,
    )
