"""Opening CSV, TSV and the like. A small file is read at once; a large one is cut into ranges of bytes."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import mode

from segment.errors import SegmentError
from segment.notices import Notice
from segment.sources.assembly import assemble
from segment.sources.csv_part import CsvPart
from segment.sources.decoding import encoding_notices
from segment.sources.headers import Header, read_header
from segment.sources.layout import Row, cell_at, filled, find_layout
from segment.sources.source import ReadOptions, Source, rows_per_part
from segment.sources.strays import count_footer, footer_notices
from segment.sources.textfile import Records, TextFile, open_text_file
from segment.sources.totals import find_totals, may_be_total

PART_BYTES = 24_000_000


def open_delimited(path: Path, options: ReadOptions) -> Source:
    file = open_text_file(path, options)
    head = file.head()
    if not any(map(filled, head.rows)):
        raise SegmentError(f"{path.name} is empty. It needs a row of column names, then a row for each customer.")
    layout = find_layout(head.rows, options)
    header = read_header(path.name, head.rows, layout)
    names, sample, start = header.names.unique, head.rows[layout.body :], head.offsets[layout.body]
    fields = mode([len(row) for row in sample if filled(row)] or [len(names)])

    row_bytes = (head.offsets[-1] - start) // max(len(sample), 1) + 1
    cuts = file.cuts(start, min(PART_BYTES, row_bytes * rows_per_part(len(names))), file.end)
    tail = _tail(file, cuts, 40 * row_bytes + 2_000)
    last = len(tail.rows) - count_footer(tail.rows, fields)
    end = tail.offsets[last]
    cuts = [start, *(cut for cut in cuts[1:] if cut < end), end]
    parts = [CsvPart(file, *span, names, header.rows, fields) for span in pairwise(cuts)]

    options = replace(options, encoding=file.encoding, header_rows=layout.header_rows, sheet=None)
    notices = [*encoding_notices(file.encoding), *footer_notices(tail.rows[last:])]
    if file.declares_separator:
        notices.append(Notice("file_separator_line"))
    if file.dialect.delimiter != " " and fields > len(names) - (names[-1] in header.unnamed):
        notices += [Notice("file_trailing_separator")] * (not any(cell_at(row, fields - 1) for row in sample))
    if len(parts) == 1:
        return assemble(parts[0].parse(), header, "csv", options, tuple(notices), file.dialect.decimal_hint)
    return _large_source(parts, header, [*sample, *tail.rows[:last]], options, notices)


def _tail(file: TextFile, cuts: list[int], size: int) -> Records:
    """The records in about the last `size` bytes."""
    start = max(cut for cut in cuts if cut <= max(file.end - size, cuts[0]))
    if file.end - start > 2 * size:
        start = file.cut(start, file.end - size - start, file.end)
    return file.records(start, file.end)


def _large_source(
    parts: list[CsvPart], header: Header, seen: list[Row], options: ReadOptions, notices: list[Notice]
) -> Source:
    """`seen` are the first and last rows. Only a sign of totals among them is worth a pass over the whole file."""
    names, hint = header.names.unique, parts[0].file.dialect.decimal_hint
    notices = [*notices, *header.notices]
    if any(not filled(row) or row in header.rows for row in seen) or _repeats_header(parts, header):
        notices.append(Notice("file_stray_rows"))
    if 0 < sum(map(may_be_total, seen)) <= len(seen) / 4 and (may_be_total(seen[0]) or may_be_total(seen[-1])):
        totals = find_totals((part.read(names) for part in parts), len(parts), options.decimal, hint)
        parts = [replace(part, totals=own) for part, own in zip(parts, totals.positions, strict=True)]
        notices += totals.notices
    return Source(
        columns=names,
        labels=header.labels,
        ambiguous=header.names.ambiguous,
        parts=tuple(parts),
        format="csv",
        options=options,
        decimal_hint=hint,
        notices=tuple(notices),
    )


def _repeats_header(parts: list[CsvPart], header: Header) -> bool:
    if not header.rows:
        return False
    file = parts[0].file
    head = file.head()
    position = head.rows.index(list(header.rows[0]))
    line = file.read_bytes(*head.offsets[position : position + 2])
    return any(line in file.read_bytes(part.start, part.end) for part in parts)
