"""A Table as HTML."""

from collections.abc import Mapping, Sequence
from functools import cache

from markupsafe import Markup, escape

from segment.document import Column, Hint, Table
from segment.render import palette
from segment.render.measuring import width
from segment.render.numbers import written
from segment.render.page.markup import NOTHING, chip, element, joined, legend, named

# With more segments, or names longer together, the headers show numbers and a legend has the names.
_MOST_NAMED = 7
_MOST_NAME_LETTERS = 220
_MOST_ABREAST = 12  # with more numbers in a row than A4 holds, the table is repeated for the rest
_MOST_UNBROKEN = 15  # rows that are kept on one sheet of paper
_GRID = Markup("""<div class="scroll"><table class="grid" style="--segments:{segments}">
<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>""")
_SIGNS = {0: "", 1: "<i>▲</i>", -1: "<i>▼</i>"}


def table_html(table: Table, words: Mapping[str, str]) -> Markup:
    rows = min(table.row_count, table.row_count if table.page_rows is None else table.page_rows)
    if not rows:
        return NOTHING
    notes = [table.note] if table.note else []
    if rows < table.row_count:
        notes.append(words["cut_short"].format(shown=rows, rows=table.row_count, key=table.key))
    columns = [column for column in table.columns if column.on_page]
    names = [(column.segment, column.title) for column in columns if column.segment]
    # Where the rows name the segments, as in a confusion table, the headers need not.
    rows_name_them = any(column.hint(0).segment for column in columns)
    names_fit = len(names) <= _MOST_NAMED and sum(width(name) for _, name in names) <= _MOST_NAME_LETTERS
    key = NOTHING if names_fit or rows_name_them else legend(names)
    grids = key + joined(_grid(part, rows, names_fit and not rows_name_them) for part in _parts(columns))
    note = element("p", words["between_sentences"].join(notes), "note")
    template = (
        '<details id="table-{}"><summary>{}</summary>{}{}</details>'
        if table.folded
        else '<figure class="{style}" id="table-{}"><figcaption>{}</figcaption>{}{}</figure>'
    )
    return Markup(template).format(
        table.key, table.title, grids, note, style="brief" if rows <= _MOST_UNBROKEN else "long"
    )


def _parts(columns: list[Column]) -> list[list[Column]]:
    """Each part opens with the columns that name the rows."""
    start = next((place for place, c in enumerate(columns) if c.segment or c.kind not in ("text", "plain")), 0)
    stub, rest = columns[:start], columns[start:]
    count = -(-len(rest) // _MOST_ABREAST)
    step = -(-len(rest) // count)
    return [stub + rest[first : first + step] for first in range(0, len(rest), step)]


def _grid(columns: Sequence[Column], rows: int, has_names: bool) -> Markup:
    head = joined(_header(column, has_names) for column in columns)
    cells = zip(*(_cells(column, rows) for column in columns), strict=True)
    body = Markup("".join(f"<tr>{''.join(row)}</tr>\n" for row in cells))
    return _GRID.format(segments=sum(column.segment is not None for column in columns), head=head, body=body)


def _header(column: Column, has_names: bool) -> Markup:
    if column.segment is None:
        return Markup('<th scope="col" class="{}">{}</th>').format(_alignment(column), column.title)
    name = element("span", column.title, "name") if has_names else NOTHING
    style = "segment titled" if has_names else "segment"
    template = Markup('<th scope="col" class="{}" title="{}">{}{}</th>')
    return template.format(style, column.title, chip(column.segment), name)


def _alignment(column: Column) -> str:
    if column.kind == "text":
        return "code" if column.key == "fix" else "text"
    return "centre" if column.segment or column.hint(0).heat is not None else "right"


def _cells(column: Column, rows: int) -> list[str]:
    """Plain strings around escaped text, since Markup.format is slow over thousands of cells."""
    cells, alignment = [], _alignment(column)
    for row in range(rows):
        hint, value = column.hint(row), column.values[row]
        if column.groups and row and value == column.values[row - 1]:
            cells.append('<td class="same"></td>')
            continue
        text = written(value, hint.kind or column.kind)
        text = named(hint.segment, text) if hint.segment else escape(text)
        index = f"<small>{written(column.indexes[row], 'index')}</small>" if column.indexes else ""
        cells.append(f"{_opening(hint, alignment)}{text}{_SIGNS[hint.sign]}{index}</td>")
    return cells


@cache
def _opening(hint: Hint, alignment: str) -> str:
    styles = alignment + " greyed" * hint.greyed + " strong" * hint.strong
    heat = f' style="background:{palette.heat(hint.heat)}"' if hint.heat else ""
    return f'<td class="{styles}"{heat}>'
