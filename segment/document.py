"""A report as raw numbers with their kinds, and worded text. Renderers lay it out; nothing here is formatted.

Segments are numbered from 1 throughout. A number that is undefined is None.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

# integer: a count. plain: a whole number with no thousands mark, such as k. number: in a variable's own units, at
# any magnitude. decimal: 2 places. precise: 3 places. signed: 2 places with + or -. percent: a fraction of 1.
# index: 100 is the total. p_value: 3 places, with a floor.
Kind = Literal["text", "integer", "plain", "number", "decimal", "precise", "signed", "percent", "index", "p_value"]
Value = str | int | float | None
Numbers = Sequence[float | None]


@dataclass(frozen=True)
class Paragraph:
    """`answer` is the report's one sentence, `heading` opens a part of a section, `note` is small print."""

    text: str
    style: Literal["body", "answer", "heading", "note", "quotation"] = "body"
    title: str | None = None  # a few words in bold before the text
    tone: Literal["good", "fair", "poor"] | None = None  # colours the title, as for the verdict


@dataclass(frozen=True)
class Advice:
    """A notice, with the line for the study that changes it."""

    text: str
    fix: str | None = None


@dataclass(frozen=True)
class Hint:
    """How one cell departs from its column."""

    kind: Kind | None = None  # as where a profile mixes means and shares
    greyed: bool = False  # too few rows to lean on
    sign: int = 0  # +1 or -1: tests above or below the rest
    heat: float | None = None  # -1 to 1, for `palette.heat`
    segment: int | None = None  # the cell stands for this segment, and carries its colour
    strong: bool = False


@dataclass(frozen=True)
class Column:
    key: str  # the header in a CSV: unique in its table, and the same in every language
    title: str
    kind: Kind
    values: Sequence[Value]
    hints: Sequence[Hint | None] = ()  # empty, or one for each value
    segment: int | None = None  # the header carries this segment's colour
    on_page: bool = True  # False: only in the CSV and the workbook
    indexes: Numbers = ()  # a page sets these in small print beside the values; the files have them as columns
    groups: bool = False  # a page shows a run of equal values once

    def hint(self, row: int) -> Hint:
        return (self.hints[row] if self.hints else None) or _NO_HINT

    def kind_at(self, row: int) -> Kind:
        return self.hint(row).kind or self.kind


_NO_HINT = Hint()


@dataclass(frozen=True)
class Table:
    key: str  # unique in the document, and safe as the name of a file or a sheet
    title: str
    columns: tuple[Column, ...]
    note: str | None = None
    page_rows: int | None = None  # a page or slide shows only so many rows; 0 leaves the table to the files
    folded: bool = False  # on a screen it opens on a click, and it is not printed
    on_deck: bool = False

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    def plain_columns(self) -> dict[str, list[Value]]:
        return {column.key: list(column.values) for column in self.columns}


@dataclass(frozen=True)
class Series:
    name: str
    values: Numbers
    segment: int | None = None  # gives the colour; otherwise the accent
    muted: bool = False  # grey: a reference, such as the total or the twins


@dataclass(frozen=True)
class Bars:
    """Horizontal bars, the first category on top."""

    categories: Sequence[str]
    series: tuple[Series, ...]
    kind: Kind
    axis: str = ""
    segments: Sequence[int] = ()  # colours each bar of a single series


@dataclass(frozen=True)
class Lines:
    x: Sequence[int]
    series: tuple[Series, ...]
    kind: Kind
    x_axis: str
    y_axis: str
    marked_x: int | None = None  # the chosen one
    threshold: float | None = None  # a level line


@dataclass(frozen=True)
class Points:
    name: str
    coordinates: tuple[Sequence[float], ...]  # one sequence for each axis
    labels: Sequence[str] = ()  # empty, or one for each point
    segment: int | None = None  # None: the points are variables, not rows
    labelled: bool = False  # the labels are printed, rather than shown under the pointer


@dataclass(frozen=True)
class Scatter:
    """A map in two or three dimensions, whose axes share one scale."""

    axes: tuple[str, ...]
    groups: tuple[Points, ...]


@dataclass(frozen=True)
class ScatterMatrix:
    axes: tuple[str, ...]
    groups: tuple[Points, ...]
    logged: tuple[bool, ...]  # by axis: best seen on a log scale


@dataclass(frozen=True)
class Branch:
    """A bracket of a dendrogram. Leaves stand at positions 0, 1, 2 and so on."""

    positions: tuple[float, float]
    feet: tuple[float, float]  # the heights of the two parts that it joins
    height: float


@dataclass(frozen=True)
class Dendrogram:
    leaves: Sequence[str]
    branches: tuple[Branch, ...]
    axis: str
    segments: Sequence[int] = ()  # empty, or one for each leaf
    cut: float | None = None  # the height of a line across the tree


@dataclass(frozen=True)
class Flows:
    """How the parts of each stage pass into those of the next."""

    stages: tuple[str, ...]
    shares: tuple[Sequence[Sequence[float]], ...]  # for each pair of stages, (parts before, parts after)
    marked_stage: int  # its parts are the segments, and carry their colours


Plot = Bars | Lines | Scatter | ScatterMatrix | Dendrogram | Flows


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    plot: Plot
    note: str | None = None
    half: bool = False  # may stand beside its neighbour
    on_deck: bool = False  # only ever bars, lines and scatters in two dimensions


@dataclass(frozen=True)
class Trait:
    label: str
    value: float | None
    total: float | None
    kind: Kind
    effect: float  # the segment's distance from the total, in standard deviations


@dataclass(frozen=True)
class Card:
    """One segment. The deck gives each a slide."""

    number: int
    name: str
    share: float
    summary: str  # its size and stability, in words
    traits: tuple[Trait, ...]  # most defining first; none for a matrix of distances
    chart: Chart | None  # bars of the traits' effects
    who: tuple[str, ...]  # what sets it apart on the other columns, a phrase each
    members: tuple[str, ...]  # typical ids
    quotes: tuple[str, ...]  # empty, or one for each member
    rename: str  # the line for the study that renames it


@dataclass(frozen=True)
class SegmentRow:
    number: int
    name: str
    share: float
    facts: tuple[str, ...]  # up to three, worded, in original units
    stability: float | None
    grade: str | None  # the stability in a word
    traits: tuple[Trait, ...] = ()  # the numbers behind the facts, where there are any


@dataclass(frozen=True)
class Overview:
    """A row per segment, for the first screen and the deck. The table `segments` has the same for the files."""

    headers: tuple[str, str, str, str]  # over the name, the share, the facts and the stability
    rows: tuple[SegmentRow, ...]

    @property
    def has_stability(self) -> bool:
        return any(row.stability is not None for row in self.rows)


Block = Paragraph | Advice | Overview | Card | Table | Chart


@dataclass(frozen=True)
class Section:
    """The deck takes all of the first section, `summary`; then every Card, and whatever is `on_deck`."""

    key: str
    title: str
    blocks: tuple[Block, ...]
    appendix: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    sections: tuple[Section, ...]
    subtitle: str = ""
    # The few words that a layout needs, by the keys of `wording/<language>/page.toml`.
    words: Mapping[str, str] = field(default_factory=dict)

    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    def tables(self) -> dict[str, Table]:
        return {block.key: block for block in self.blocks() if isinstance(block, Table)}
