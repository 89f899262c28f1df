"""Text for Office files, which neither grow a box to fit it nor take every character."""

import math
import re
from unicodedata import east_asian_width

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffef]+\s*|.")  # Japanese may break after any character


def printable(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def width(text: str) -> int:
    """In Latin letters; a kanji takes two."""
    return len(text) if text.isascii() else sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def line_count(text: str, room: float) -> int:
    """The lines that the text takes when wrapped at `room` letters."""
    lines = 0
    for paragraph in text.split("\n"):
        lines, used = lines + 1, 0.0
        for word in _UNBROKEN.findall(paragraph):
            if used and used + width(word.rstrip()) > room:
                lines, used = lines + 1, 0
            overflow = max(math.ceil(width(word.rstrip()) / room) - 1, 0)
            lines, used = lines + overflow, used + width(word) - overflow * room
    return lines


def shortened(text: str, room: float, lines: int = 1, kept: int = 0) -> str:
    """Cut, with an ellipsis, to what fits. The last `kept` characters stay, as where a fact ends in its numbers."""
    if line_count(text, room) <= lines:
        return text
    split = max(len(text) - min(kept, int(room * lines / 3)), 0)
    start, end = text[: min(split, int(room * lines))], "…" + text[split:]
    while start and line_count(start + end, room) > lines:
        start = start[:-1]
    return start.rstrip() + end
