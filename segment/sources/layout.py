"""Where a table starts in a sheet or a text file: below any titles, with a header of one or more rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from segment.sources.cells import is_gap, read_number, word_key
from segment.sources.names import count_mentioned
from segment.sources.source import ReadOptions

Row = Sequence[str]

HEAD_ROWS = 100
SURVEYMONKEY_FILLERS = ("Response", "Open-Ended Response")

_RULE = re.compile(r"[-=_*─━+| ]{3,}")
_DATE = re.compile(r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}")
_UNIT = re.compile(
    r"[(\[].+[)\]]|[%$€£¥#]|k[$€£]|usd|eur|gbp|jpy|[km]?g|[ckm]?m|years?|yrs|months|days|hours|min|count|units?"
    r"|points|pts|score|[千万]?円|歳|人|回|個|点|件|日|年"
)
_NON_ANSWER = re.compile(
    r"know|refus|prefer not|not sure|unsure|answer|applicable|missing|skip|不明|回答|わから|分から"
)


@dataclass(frozen=True)
class Layout:
    start: int  # the first row of the header
    header_rows: int

    @property
    def body(self) -> int:
        return self.start + self.header_rows


def filled(row: Row) -> list[int]:
    """The positions of the cells that hold something. A line drawn with dashes holds nothing."""
    positions = [position for position, cell in enumerate(row) if cell.strip()]
    return [] if all(_RULE.fullmatch(row[position]) for position in positions) else positions


def reach(row: Row) -> int:
    """The row's length without its trailing blanks."""
    return next((position for position in range(len(row), 0, -1) if row[position - 1].strip()), 0)


def cell_at(row: Row, position: int) -> str:
    return row[position].strip() if position < len(row) else ""


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    if cell.isdecimal() or _DATE.match(cell):
        return True
    return read_number(cell, ".") is not None or read_number(cell, ",") is not None


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(word_key(cell)))


def _all_words(row: Row) -> bool:
    return not any(is_value(row[position].strip()) for position in filled(row))


def _value_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that hold numbers or dates, judged by the first rows."""
    columns = []
    for position in range(max(map(len, rows), default=0)):
        cells = [cell for cell in {cell_at(row, position) for row in rows[:20]} if not is_gap(cell)]
        if 2 * sum(map(is_value, cells)) > len(cells):
            columns.append(position)
    return columns


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout:
    """From the first rows, of which at least one is filled."""
    top = _first_full_row(rows)
    layout = _layout_around(rows, top, options)
    if not options.expected or options.header_rows == 0:
        return layout
    header = [cell for row in rows[layout.start : max(layout.body, top + 1)] for cell in row]
    found = count_mentioned(options.expected, header)
    if 2 * found > len(options.expected):
        return layout
    # A glob can match anything, so only plain names may move the header.
    names = [name for name in options.expected if not re.search(r"[*?]", name)]
    for position, row in enumerate(rows[:50]):
        cells = [row[each] for each in filled(row)]
        named = 2 * count_mentioned(names, cells) > max(len(names), 2 * found)
        if named and len(set(cells)) == len(cells) and not _has_kin(row, rows[position + 1 :]):
            return _layout_around(rows, position, options)
    return layout


def _first_full_row(rows: Sequence[Row]) -> int:
    counts = [len(filled(row)) for row in rows]
    wide = [position for position, count in enumerate(counts) if 2 * count > max(counts)]
    top = wide[0]
    # Lines such as "Exported by,Ann" are as wide as half of a narrow table, but the header is wider still.
    for position in wide[1:20]:
        row, above = rows[position], rows[top:position]
        wider = max(map(reach, above)) < reach(row) and counts[position] == max(counts)
        set_apart = counts[position - 1] == 0 and max(counts[top:position]) <= 2 == counts[position]
        if (
            (wider or set_apart)
            and _heads_values(row, rows[position + 1 :])
            and not _heads_values(rows[top], rows[top + 1 : position], 2)
        ):
            return position
    return top


def _heads_values(row: Row, below: Sequence[Row], least_rows: int = 1) -> bool:
    """Whether the row is all words, some of them over a column of numbers or dates."""
    below = [each for each in below if filled(each)]
    return len(below) >= least_rows and _all_words(row) and any(cell_at(row, each) for each in _value_columns(below))


def _layout_around(rows: Sequence[Row], top: int, options: ReadOptions) -> Layout:
    above = next((position for position in reversed(range(top)) if filled(rows[position])), None)
    if options.header_rows == 0:
        return Layout(top, 0)
    if options.header_rows is None and _is_data(rows[top], rows[top + 1 :], options.expected) and above is None:
        return Layout(top, 0)
    if above is not None and _is_data(rows[top], rows[top + 1 :], options.expected):
        # The header is the row with few names, as under pandas' unnamed index; or there is only a title.
        is_header = len(filled(rows[above])) > 1 or not cell_at(rows[above], 0) or options.header_rows
        return Layout(above, options.header_rows or 1) if is_header else Layout(top, 0)
    if above == top - 1 and _is_spanning(rows[above], rows[top]):
        if options.header_rows == 1 and len(filled(rows[top])) == reach(rows[top]):
            return Layout(top, 1)
        return Layout(above, options.header_rows or 2)
    return Layout(top, options.header_rows or _count_header_rows(rows[top:]))


def _is_data(row: Row, below: Sequence[Row], expected: Sequence[str]) -> bool:
    """Whether the row has values wherever the rows below do, and these are not names such as 2023, 2024."""
    columns = _value_columns(below)
    cells = {position: cell for position in columns if not is_gap(cell := cell_at(row, position))}
    if not cells or not all(map(is_value, cells.values())):
        return False
    plain_names = [name for name in expected if not re.search(r"[*?]", name)]
    numbers = [int(cell) for cell in cells.values() if cell.isdecimal()]
    counts_up = len(numbers) == len(cells) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if counts_up or count_mentioned(plain_names, row):
        return False
    alike = sum(_shape(cell) in {_shape(cell_at(each, position)) for each in below} for position, cell in cells.items())
    return 2 * alike >= len(cells) or len(set(cells.values())) < len(cells)


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"(?<=\d[.,])\d+", "9", cell))


def _is_spanning(upper: Row, lower: Row) -> bool:
    """Whether `upper` holds questions or groups that each span several columns of `lower`."""
    positions = filled(upper)
    if not positions or not _all_words(upper) or len(upper) < reach(lower):
        return False
    completes = any(not cell_at(lower, position) for position in positions)
    return len(positions) > 1 and (completes or positions[-1] >= len(positions))


def _count_header_rows(rows: Sequence[Row]) -> int:
    for position, row in enumerate(rows[1:3], 2):
        if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row):  # Qualtrics
            return position
    if len(rows) < 2 or not filled(rows[1]):
        return 1
    first, second, below = rows[0], rows[1], [row for row in rows[2:] if filled(row)]
    if not cell_at(second, 0) and any(cell in SURVEYMONKEY_FILLERS for cell in second):
        return 2
    return 2 if _describes(first, second, below) else 1


def _describes(first: Row, second: Row, below: Sequence[Row]) -> bool:
    """Whether the second row holds labels, units or sub-questions, rather than somebody's answers in words."""
    columns = _value_columns(below)
    cells = [cell_at(second, position) for position in columns]
    words = [cell for cell in cells if not is_gap(cell)]
    if words and 2 * sum(map(is_unit, words)) > len(words) and not any(map(is_value, words)):
        return not _has_kin(second, below)
    if any(map(is_value, cells)) or any(_NON_ANSWER.search(word_key(word)) for word in words if len(word) < 25):
        return False
    if _is_spanning(first, second) and any(
        cell_at(second, each) for each in range(len(second)) if not cell_at(first, each)
    ):
        return (bool(words) and not _has_kin(second, below)) or (0 in columns and not cell_at(second, 0))
    return len(set(words)) == len(words) >= max(2, len(cells) / 2) and not _has_kin(second, below)


def _has_kin(row: Row, below: Sequence[Row]) -> bool:
    """Whether a cell recurs in its column, or is an id shaped like those below it. Copies of the row do not count."""
    others = [each for each in below if list(each) != list(row)]
    return any(
        _shape(row[position].strip()) in {_shape(cell_at(each, position)) for each in others}
        for position in filled(row)
        if not is_gap(row[position])
    )
