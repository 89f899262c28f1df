"""Matching the names of columns. Checking a study imports this, so it loads no numerical library."""

import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase


def name_key(name: str) -> str:
    """The same for names that differ only in case, width, or outer and repeated spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def count_mentioned(expected: Sequence[str], names: Iterable[str]) -> int:
    """How many of the expected names, `first..last` ranges and globs are found among `names`."""
    keys = {name_key(name) for name in names} - {""}

    def found(wanted: str) -> bool:
        if wanted in keys or all(end.strip() in keys for end in wanted.split("..")):
            return True
        return any(sign in wanted for sign in "*?[") and any(fnmatchcase(key, wanted) for key in keys)

    return sum(found(name_key(wanted)) for wanted in expected)
