"""Boxes on a slide, and text that is sized to its box. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

from segment.render import palette
from segment.render.measuring import line_count, printable, shortened

LETTER, LEADING = 0.54, 1.2  # a letter's width and a line's height, as shares of the font's size
_PARAGRAPH_GAP = 0.7


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def frame(self) -> tuple[Pt, Pt, Pt, Pt]:
        return Pt(self.left), Pt(self.top), Pt(self.width), Pt(self.height)

    def columns(self, share: float, gap: float = 28) -> tuple["Box", "Box"]:
        first = (self.width - gap) * share
        return replace(self, width=first), replace(self, left=self.left + first + gap, width=self.width - first - gap)

    def rows(self, first: float) -> tuple["Box", "Box"]:
        return replace(self, height=first), replace(self, top=self.top + first, height=self.height - first)


SLIDE = Box(0, 0, 960, 540)
TITLE = Box(48, 22, 864, 62)
BODY = Box(48, 96, 864, 408)


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    words: str
    size: float = 16
    bold: bool = False
    colour: str = palette.INK
    opens: bool = False  # a heading, which keeps close to what follows


def height_of(texts: Sequence[Text], width: float) -> float:
    return sum(
        text.size * (line_count(text.words, width / text.size / LETTER) * LEADING + _PARAGRAPH_GAP) for text in texts
    )


def fitted(texts: Sequence[Text], box: Box) -> list[Text]:
    """In smaller type if need be, down to two thirds; then with the longest paragraphs cut."""
    for scale in (1, 0.92, 0.84, 0.75, 0.67):
        scaled = [replace(text, size=max(round(text.size * scale), 9)) for text in texts]
        if height_of(scaled, box.width) <= box.height:
            return scaled
    for lines in range(30, 0, -1):
        scaled = [replace(text, words=shortened(text.words, box.width / text.size / LETTER, lines)) for text in scaled]
        if height_of(scaled, box.width) <= box.height:
            break
    return scaled


def rgb(colour: str) -> RGBColor:
    return RGBColor(*palette.channels(colour))


def fill(shape: Any, colour: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = rgb(colour)


def write(frame: Any, texts: Sequence[Text]) -> None:
    frame.word_wrap = True
    for position, text in enumerate(texts):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.text = printable(text.words)
        paragraph.line_spacing = Pt(text.size * LEADING)  # exact, as Japanese fonts would take more
        if position < len(texts) - 1:
            paragraph.space_after = Pt(text.size * (0.15 if text.opens else _PARAGRAPH_GAP))
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.size, font.bold, font.color.rgb = Pt(text.size), text.bold, rgb(text.colour)


def add_text(slide: Any, texts: Sequence[Text], box: Box) -> None:
    frame = slide.shapes.add_textbox(*box.frame).text_frame
    without_margins(frame)
    write(frame, fitted(texts, box))


def add_block(slide: Any, box: Box, colour: str) -> Any:
    block = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.frame)
    fill(block, colour)
    block.line.fill.background()
    block.shadow.inherit = False
    return block


def without_margins(frame: Any) -> None:
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.auto_size = MSO_AUTO_SIZE.NONE
