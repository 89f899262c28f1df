"""XlsxWriter makes the file, its styles and each sheet's frame. The rows are written here, several times as fast."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from segment.render import palette
from segment.render.measuring import line_count, printable
from segment.wording import say

MOST_COLUMNS = 16_384
_MOST_CHARACTERS, _MOST_HEIGHT = 32_000, 409
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

TITLE = {"bold": True, "font_size": 14, "font_color": palette.ACCENT}
HEADER = {"bold": True, "font_color": palette.WHITE, "bg_color": palette.ACCENT, "text_wrap": True}
NOTE = {"font_color": palette.MUTED}
RULED = {"bottom": 1, "bottom_color": palette.RULE}


@dataclass(frozen=True)
class Formula:
    text: str
    shown: int | None = None  # until it is calculated
    filled_to: int | None = None  # the last row that repeats it, with its references moved as by filling down


Cell = tuple[Formula | str | float | None, int]  # with its style


class Book:
    def __init__(self, path: Path, title: str, language: str) -> None:
        self.language = language
        font = {"font_name": self.say("font"), "font_size": 11}
        self.file = Workbook(path, {"in_memory": True, "default_format_properties": font})
        self.file.set_properties({"title": printable(title), "created": datetime(2000, 1, 1)})
        self.sheets: list[Sheet] = []
        self._styles: dict[tuple[tuple[str, Any], ...], int] = {}

    def say(self, key: str, /, **facts: Any) -> str:
        return say(self.language, f"workbook.{key}", **facts)

    def style(self, **properties: Any) -> int:
        key = tuple(properties.items())
        if key not in self._styles:
            self._styles[key] = self.file.add_format({"valign": "vcenter", **properties})._get_xf_index()
        return self._styles[key]

    def sheet(self, name: str, title: str) -> "Sheet":
        name = re.sub(r"[][:*?/\\'\s]+", " ", printable(name)).strip()
        if name[:31].casefold() in {"history", "", *(sheet.name.casefold() for sheet in self.sheets)}:
            name = f"{name[:27]} {len(self.sheets) + 1}"
        self.sheets.append(Sheet(self, name[:31], title))
        return self.sheets[-1]

    def close(self) -> None:
        for sheet in self.sheets:
            sheet.close()
        self.file.close()


class _Frame(Worksheet):
    rows_xml = ""

    def _write_sheet_data(self) -> None:
        self.fh.write(f"<sheetData>{self.rows_xml}</sheetData>")


class Sheet:
    """Rows are added from the top, and count from 1. Text is never taken for a formula."""

    def __init__(self, book: Book, name: str, title: str) -> None:
        self.book, self.name, self.title = book, name, title
        self.frame = book.file.add_worksheet(name, _Frame)
        self.frame.hide_gridlines(2)
        self.frame.set_paper(9)  # A4
        self.frame.set_landscape()
        self.frame.fit_to_pages(1, 0)
        self._rows: list[str] = []
        self._width = 1

    @property
    def next_row(self) -> int:
        return len(self._rows) + 1

    def set_widths(self, widths: Iterable[float]) -> None:
        for column, width in enumerate(widths):
            self.frame.set_column(column, column, width)

    def add(self, cells: Sequence[Cell] = (), lines: float | None = None) -> None:
        row = self.next_row
        self._append([_cell(column, row, *cell) for column, cell in enumerate(cells)], lines)

    def add_filled_down(self, cells: Sequence[Cell], last_row: int) -> None:
        """The formulas are stored once and shared, as Excel stores what was filled down."""
        self.add([(Formula(v.text, filled_to=last_row) if isinstance(v, Formula) else v, style) for v, style in cells])
        template = "".join(
            f'<c r="{letter(column)}#" s="{style}">'
            + (f'<f t="shared" si="{column}"/></c>' if isinstance(value, Formula) else "</c>")
            for column, (value, style) in enumerate(cells)
        )
        for row in range(self.next_row, last_row + 1):
            self._append([template.replace("#", str(row))], None)

    def add_text(self, text: str, columns: int, room: float, /, **properties: Any) -> None:
        """A paragraph across the first columns, which together are `room` letters wide."""
        size = properties.get("font_size", 11) / 11
        if columns > 1:
            self.frame.merge_range(self.next_row - 1, 0, self.next_row - 1, columns - 1, "")
        self.add([(text, self.book.style(text_wrap=True, **properties))], line_count(text, room / size) * size)

    def _append(self, cells: list[str], lines: float | None) -> None:
        height = f' ht="{min(15.5 * lines + 5, _MOST_HEIGHT):.0f}" customHeight="1"' if lines else ""
        self._rows.append(f'<row r="{self.next_row}"{height}>{"".join(cells)}</row>')
        self._width = max(self._width, len(cells))

    def close(self) -> None:
        self.frame.rows_xml = "".join(self._rows)
        # Only so that the frame states the sheet's extent.
        self.frame.write_number(0, 0, 0)
        self.frame.write_number(max(len(self._rows) - 1, 0), self._width - 1, 0)


@cache
def letter(column: int) -> str:
    return str(xl_col_to_name(column))


def _cell(column: int, row: int, value: Formula | str | float | None, style: int) -> str:
    place = f"{letter(column)}{row}"
    if isinstance(value, str) and value:
        return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{_xml(value)}</t></is></c>'
    if isinstance(value, Formula):
        shared = f' t="shared" ref="{place}:{letter(column)}{value.filled_to}" si="{column}"' if value.filled_to else ""
        shown = "" if value.shown is None else f"<v>{value.shown}</v>"
        return f'<c r="{place}" s="{style}"><f{shared}>{escape(value.text, quote=False)}</f>{shown}</c>'
    if value is None or isinstance(value, str) or not math.isfinite(value):
        return f'<c r="{place}" s="{style}"/>' if style else ""
    return f'<c r="{place}" s="{style}"><v>{value + 0}</v></c>'


def _xml(text: str) -> str:
    if text.isalnum() and len(text) < _MOST_CHARACTERS:
        return text
    return escape(_LOOKS_ESCAPED.sub("_x005F_", printable(text[:_MOST_CHARACTERS])), quote=False)


def segment_fill(number: int) -> dict[str, str]:
    colour = palette.segment_colour(number)
    return {"bg_color": colour, "font_color": palette.text_on(colour)}
