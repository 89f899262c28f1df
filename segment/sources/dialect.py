"""How a text file separates and quotes its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from segment.sources.layout import is_value
from segment.sources.source import DecimalMark

DELIMITERS = ",;\t|"
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_SINGLE_QUOTED_LINE = re.compile(r"^'[^'\n]*'[,;\t|]'", re.MULTILINE)
_ESCAPED_QUOTE = re.compile(r'\\"[^,;\t|\r\n"]')


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    quote: str = '"'
    escape: str | None = None
    padded: bool = False  # spaces come before quoted cells, or runs of them are the delimiter

    @property
    def decimal_hint(self) -> DecimalMark | None:
        return "," if self.delimiter == ";" else "." if self.delimiter == "," else None

    def records(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        csv.field_size_limit(2**31 - 1)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.padded,
            strict=strict,
        )


def find_dialect(head: str, declared: str | None = None) -> Dialect:
    """From the first lines of a file. `declared` is the delimiter of a `sep=` line."""
    head = re.sub(r"\r\n?", "\n", head)
    lines = [line for line in _QUOTED.sub("x", head).split("\n") if line.strip()][:100]
    # Titles come first, and say nothing of the table.
    late = lines[len(lines) // 2 :]
    candidates = [declared] if declared else [each for each in DELIMITERS if _separates(each, lines, late)]
    if not candidates and _is_spaced(late):
        return Dialect(" ", padded=True)
    # A lone column may hold commas, so it is given a delimiter that no file uses.
    delimiter, quote, escape = (candidates or ["\x1f"])[0], '"', None
    single_quoted, escaped = _SINGLE_QUOTED_LINE.search(head), _ESCAPED_QUOTE.search(head)
    if len(candidates) > 1 or single_quoted or escaped:
        from clevercsv import Detector

        sample = "\n".join(head.split("\n")[: max(10, min(100, head.count("\n", 0, 20_000)))])
        if found := Detector().detect(sample, delimiters=candidates or None):
            delimiter = found.delimiter if found.delimiter in candidates else delimiter
            quote = "'" if single_quoted and found.quotechar == "'" else quote
            escape = "\\" if escaped and found.escapechar == "\\" else None
    padded = any(f"{delimiter} x" in line for line in lines) and f"{delimiter} {quote}" in head
    return Dialect(delimiter, quote, escape, padded)


def _separates(delimiter: str, lines: list[str], late: list[str]) -> bool:
    """It is in most lines, and is more than the decimal comma or thousands mark of a column of numbers."""
    if 2 * sum(delimiter in line for line in late) < len(late):
        return False
    if delimiter == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in lines):
        first = next(line for line in lines if delimiter in line)
        return first is lines[0] and not re.search(r"[;\t|]", first)
    return True


def _is_spaced(lines: list[str]) -> bool:
    """Whether the lines are columns of values between spaces, rather than sentences or names."""
    rows = [line.split() for line in lines if " " in line.strip()]
    if 2 * len(rows) <= len(lines) or all(is_value(line) and ":" in line for line in lines):
        return False
    values = [sum(map(is_value, row)) for row in rows]
    is_even = len(set(map(len, rows))) == 1 and all(values)
    return is_even or 2 * sum(values) > sum(map(len, rows))
