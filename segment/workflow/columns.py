"""Settling how each column is read: its kind, its words and its missing codes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from segment import limits
from segment.methods.arrays import Floats
from segment.model.column import Column, DecimalMark, Kind
from segment.sources.cells import as_numbers, as_text, is_gap, read_number, word_key
from segment.sources.source import Source
from segment.study.matching import ColumnFinder
from segment.study.schema import Study
from segment.workflow.evidence import Evidence
from segment.workflow.reading import Rows
from segment.workflow.scales import guess_scale, means_no_answer, yes_and_no

USUAL_CODES = (-9999, -999, -99, -98, -97, -88, -77, -9, -8, -7, -1, 77, 88, 97, 98, 99, 997, 998, 999, 9998, 9999)
MOST_CROSSED_VALUES = 7  # a describing column with no more whole numbers than this is shown as a cross-table


@dataclass(frozen=True)
class Reading:
    """A column's reading, with the guesses behind it for the stored study."""

    column: Column
    varies: bool
    found_codes: tuple[str, ...] = ()  # missing codes that occur, whether listed or detected
    scale: dict[str, float] | None = None


class Columns:
    """The sample's columns, under the study's `scales`, `missing.codes`, `categories` and `labels`."""

    def __init__(self, source: Source, rows: Rows, decimal: DecimalMark, study: Study, finder: ColumnFinder) -> None:
        self.source, self.decimal = source, decimal
        self.evidence = {
            name: Evidence(name, rows.sample[name], decimal, rows.distinct.get(name), source.value_labels.get(name, {}))
            for name in rows.sample.column_names
        }
        codes = study.missing.codes
        by_pattern = (
            {} if codes == "auto" else codes if isinstance(codes, dict) else {"*": [] if codes == "none" else codes}
        )
        self.codes = finder.by_column(by_pattern, "`missing.codes`")
        self.scales = {name: given[-1] for name, given in finder.by_column(study.scales, "`scales`").items()}
        self.labels = {name: given[-1] for name, given in finder.by_column(study.labels, "`labels`").items()}
        self.categories = set(finder.many(study.categories, "`categories`"))
        self._label_sets = Counter(tuple(labels.items()) for labels in source.value_labels.values())
        self._readings: dict[str, Reading | None] = {}

    def label(self, name: str) -> str:
        return self.labels.get(name) or self.source.labels.get(name) or name

    def reading(self, name: str) -> Reading | None:
        """None for dates, and for text with too many different values to be a category."""
        if name not in self._readings:
            self._readings[name] = self._learn(self.evidence[name])
        return self._readings[name]

    def describing(self, name: str) -> Column | None:
        """The column as a profile shows it. A stray word is then a level or a gap, rather than a fault."""
        reading, evidence = self.reading(name), self.evidence[name]
        if reading is None or not reading.varies:
            return None
        column = reading.column
        if column.kind in ("tick", "category"):
            return column
        is_few = evidence.is_whole and len(evidence.values) <= MOST_CROSSED_VALUES + len(reading.found_codes)
        has_strays = any(word not in column.words for word in evidence.words)
        if is_few or (has_strays and len(evidence.texts) <= 20) or self._is_labelled(evidence):
            return self._category(evidence, reading.found_codes, reading.scale) or column
        return column

    def _learn(self, evidence: Evidence) -> Reading | None:
        name = evidence.name
        if pa.types.is_nested(evidence.cells.type) or evidence.is_dates:
            return None
        if not evidence.is_mostly_numbers and evidence.distinct_count > 4 * limits.MOST_LEVELS:
            return None
        given = self.codes.get(name, [])
        listed, detects = [code for codes in given for code in codes], [] not in given
        gap_keys = {word_key(code) for code in listed}
        gap_numbers = {number for code in listed if (number := read_number(code, ".")) is not None}
        words = [word for word in evidence.words if word_key(word) not in gap_keys]
        values = evidence.values[~np.isin(evidence.values, list(gap_numbers))]
        scale = None if name in self.categories else self._scale(name, words, values)
        on_scale = {word_key(word) for word in scale or ()}
        is_numeric = scale is not None or (evidence.is_mostly_numbers and not self._is_nominal(evidence))
        if detects and is_numeric:
            gap_keys |= {word_key(word) for word in words if means_no_answer(word)} - on_scale
            gap_numbers |= {code for code, label in evidence.value_labels.items() if means_no_answer(label)}
            gap_numbers |= set(_detached_codes(evidence, values[~np.isin(values, list(gap_numbers))]))
            words = [word for word in words if word_key(word) not in gap_keys]
            values = values[~np.isin(values, list(gap_numbers))]
        found = (
            *(f"{value:.15g}" for value in evidence.values[np.isin(evidence.values, list(gap_numbers))]),
            *sorted(word for word in evidence.words if word_key(word) in gap_keys),
        )
        gaps = _gaps([*listed, *found])
        column = None if scale or name in self.categories else self._tick(evidence, words, values, gaps)
        if column:
            return Reading(column, _varies(column, evidence), found)
        if not is_numeric:
            column = self._category(evidence, [*listed, *found], None)
            return Reading(column, len(column.levels) > 1, found) if column else None
        is_rating = bool(scale) or (
            evidence.is_whole and len(values) > 0 and np.ptp(values) <= 10 and np.abs(values).max() <= 10
        )
        column = self._quantity(evidence, "rating" if is_rating else "number", scale, gaps)
        if is_rating and detects and len(values):
            # New rows may hold codes that these do not.
            unseen = [code for code in USUAL_CODES if code > 10 or (code < 0 < values[0])]
            column = column.replace(recodes=tuple((dict.fromkeys(map(float, unseen)) | dict(column.recodes)).items()))
        return Reading(column, _varies(column, evidence) if scale else len(values) > 1 or bool(words), found, scale)

    def _scale(self, name: str, words: list[str], values: Floats) -> dict[str, float] | None:
        given = self.scales.get(name)
        if given is None:
            return guess_scale([word for word in words if not means_no_answer(word)], values.tolist())
        return (
            given if isinstance(given, dict) else {word: float(place) for place, word in enumerate(given, 1)}
        ) or None

    def _is_labelled(self, evidence: Evidence) -> bool:
        return len(evidence.values) <= len(evidence.value_labels) and set(evidence.values) <= set(evidence.value_labels)

    def _is_nominal(self, evidence: Evidence) -> bool:
        """Said to be so; or labelled in SPSS with words that form no scale and that no other column shares."""
        if evidence.name in self.categories:
            return True
        labels = evidence.value_labels
        if (
            evidence.name in self.scales
            or not self._is_labelled(evidence)
            or self._label_sets[tuple(labels.items())] > 1
        ):
            return False
        return guess_scale([label for label in labels.values() if not means_no_answer(label)], []) is None

    def _quantity(self, evidence: Evidence, kind: Kind, scale: dict[str, float] | None, gaps: Column) -> Column:
        labelled = {label: code for code, label in evidence.value_labels.items() if read_number(label, ".") is None}
        codes = dict(gaps.recodes)
        words = {label: codes.get(code, code) for label, code in labelled.items()} | (scale or {}) | gaps.words
        return gaps.replace(name=evidence.name, label=self.label(evidence.name), kind=kind, words=words)

    def _tick(self, evidence: Evidence, words: list[str], values: Floats, gaps: Column) -> Column | None:
        numbers = set(values.tolist())
        meanings: dict[str, float] | None = {}
        recodes: dict[float, float] = {}
        # A constant with the odd gap is not a tick box; nor is a plan that is Gold or None.
        is_lone = len({word_key(word) for word in words}) + len(numbers) == 1 and evidence.gap_share > 0.02
        if words:
            meanings = yes_and_no(words) if numbers <= {0, 1} else None
            if meanings is None and is_lone and not any(map(is_gap, evidence.texts)):
                meanings = dict.fromkeys(words, 1.0)
            is_lone = is_lone and all((meanings or {}).values())
        elif len(numbers) == 2 and (labelled := yes_and_no([evidence.value_labels.get(n, str(n)) for n in numbers])):
            meanings, recodes = labelled, {number: labelled[evidence.value_labels[number]] for number in numbers}
        elif is_lone and numbers != {0}:
            recodes = dict.fromkeys(numbers - {1}, 1.0)
        elif numbers == {-1, 1}:
            recodes = {-1: 0}
        elif numbers != {0, 1}:
            return None
        if meanings is None:
            return None
        label = self.label(evidence.name)
        if (
            is_lone
            and words
            and len(words[0]) > 3
            and not yes_and_no(words)
            and word_key(words[0]) not in word_key(label)
        ):
            label = label if evidence.name in self.labels else f"{label}: {words[0]}"
        return Column(
            name=evidence.name,
            label=label,
            kind="tick",
            # New rows may say yes in another way than these did.
            words={"Yes": 1, "No": 0, "TRUE": 1, "FALSE": 0} | dict(sorted(meanings.items())) | gaps.words,
            recodes=tuple(sorted(recodes.items())) + gaps.recodes,
            gap_is_zero=is_lone,
        )

    def _category(self, evidence: Evidence, codes: Sequence[str], scale: dict[str, float] | None) -> Column | None:
        """Spellings that differ only in case or spacing are one level, shown as the commonest of them."""
        gaps = _gaps(codes)
        gap_keys, gap_numbers = {word_key(word) for word in gaps.words}, dict(gaps.recodes)
        is_ordered = bool(scale) or evidence.is_mostly_numbers
        places = {word_key(word): place for word, place in (scale or {}).items()}
        texts = [
            text for text in evidence.texts if word_key(text) not in gap_keys and not (is_ordered and is_gap(text))
        ]
        numbers = as_numbers(pa.array(texts, pa.string()), self.decimal).values.tolist()
        spellings: dict[str | float, list[str]] = {}
        for text, number in zip(texts, numbers, strict=True):
            if number not in gap_numbers:
                spellings.setdefault(word_key(text) if np.isnan(number) else number, []).append(text)
        if len(spellings) > limits.MOST_LEVELS:
            return None
        order = sorted(
            spellings, key=lambda key: (key, []) if isinstance(key, float) else (places.get(key, np.inf), _natural(key))
        )
        words: dict[str, float | None] = {}
        recodes, levels = [], []
        for position, key in enumerate(order):
            levels.append(spellings[key][0])
            if isinstance(key, str):
                words |= dict.fromkeys(spellings[key], position)
                continue
            recodes.append((key, position))
            if key in evidence.value_labels:
                levels[-1] = evidence.value_labels[key]
                words[levels[-1]] = position
        return Column(
            name=evidence.name,
            label=self.label(evidence.name),
            kind="category",
            words=words | gaps.words,
            recodes=(*recodes, *gaps.recodes),
            levels=tuple(levels),
        )


def _gaps(codes: Sequence[str]) -> Column:
    """A column that does nothing but turn these codes into gaps."""
    numbers = {code: read_number(code, ".") for code in sorted(codes)}
    return Column(
        name="",
        label="",
        kind="number",
        words={code: None for code, number in numbers.items() if number is None},
        recodes=tuple((number, None) for number in sorted({n for n in numbers.values() if n is not None})),
    )


def _detached_codes(evidence: Evidence, values: Floats) -> list[float]:
    """Values such as 99 or -1 that stand apart from a whole-number scale within 0 to 10."""
    suspects = np.isin(values, USUAL_CODES)
    scale = values[~suspects]
    if not evidence.is_whole or len(scale) < 2 or scale[0] < 0 or scale[-1] > 10:
        return []
    # -1 is a point of the scale -1, 0, 1.
    codes = [code for code in values[suspects].tolist() if not (code == -1 and scale[0] == 0 and scale[-1] < 4)]
    # 9 is a code only beside a whole scale from 1 to between 4 and 7.
    if 5 <= len(scale) <= 8 and scale.tolist() == [*range(1, len(scale)), 9]:
        codes.append(9)
    return codes


def _varies(column: Column, evidence: Evidence) -> bool:
    cells = as_text(evidence.cells).unique() if evidence.distinct_cells is None else evidence.distinct_cells
    numbers = column.read(cells, evidence.decimal)
    return len(np.unique(numbers.values[~np.isnan(numbers.values)])) > 1 or bool(numbers.unreadable.any())


def _natural(text: str) -> list[tuple[float, str]]:
    """Sorts "$25,000" before "$100,000"."""
    pieces = re.findall(r"[0-9][0-9,]*|[^0-9]+", text.lstrip("<>$€£¥ "))
    return [(float(piece.replace(",", "")), "") if piece[0] in "0123456789" else (np.inf, piece) for piece in pieces]
