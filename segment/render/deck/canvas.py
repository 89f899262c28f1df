"""The deck's master, its slides, and text that is sized to its box. Lengths are in points."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from segment.render import palette
from segment.render.measuring import line_count, printable, shortened
from segment.wording import say

LETTER, LEADING = 0.54, 1.2  # a letter's width and a line's height, as shares of the font's size
_PARAGRAPH_GAP = 0.7
_LANGUAGE_TAGS = {"en": "en-US", "ja": "ja-JP"}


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
_NUMBER = Box(852, 510, 60, 20)
_COVER_TITLE, _COVER_SUBTITLE = Box(80, 130, 800, 150), Box(80, 300, 800, 90)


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
    _without_margins(frame)
    write(frame, fitted(texts, box))


def add_block(slide: Any, box: Box, colour: str) -> Any:
    block = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.frame)
    fill(block, colour)
    block.line.fill.background()
    block.shadow.inherit = False
    return block


def _without_margins(frame: Any) -> None:
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.auto_size = MSO_AUTO_SIZE.NONE


def _place(shape: Any, box: Box, anchor: MSO_ANCHOR) -> None:
    shape.left, shape.top, shape.width, shape.height = box.frame
    _without_margins(shape.text_frame)
    shape.text_frame.vertical_anchor = anchor


class Deck:
    def __init__(self, title: str, language: str) -> None:
        self.language = language
        self._file: Any = Presentation()
        self._file.slide_width, self._file.slide_height = SLIDE.frame[2:]
        self._file.element.sldSz.attrib.pop("type", None)
        properties = self._file.core_properties
        properties.title, properties.last_modified_by, properties.comments = printable(title)[:255], "", ""
        layouts = self._file.slide_layouts
        self._cover, self._with_body, self._title_only = kept = [layouts[at] for at in (0, 1, 5)]
        for layout in [layout for layout in layouts if layout not in kept]:
            layouts.remove(layout)
        self._restyle_master()

    def say(self, key: str, /, **facts: Any) -> str:
        return say(self.language, key, **facts)

    def _restyle_master(self) -> None:
        """The library's template is 4:3, with centred titles and Office's colours."""
        master = self._file.slide_master
        title, body, date, footer, number = master.placeholders
        _place(title, TITLE, MSO_ANCHOR.MIDDLE)
        _place(body, BODY, MSO_ANCHOR.TOP)
        for shape, box in zip((date, footer), replace(_NUMBER, left=48, width=780).columns(0.2), strict=True):
            _place(shape, box, MSO_ANCHOR.MIDDLE)
        _place(number, _NUMBER, MSO_ANCHOR.MIDDLE)
        (heading,) = master.element.xpath("//p:titleStyle/a:lvl1pPr")
        heading.set("algn", "l")
        heading[-1].attrib.update({"sz": "2600", "b": "1"})
        (paragraph,) = master.element.xpath("//p:bodyStyle/a:lvl1pPr")
        paragraph.attrib.update({"marL": "0", "indent": "0"})
        paragraph[-1].set("sz", "1600")
        (bullet,) = master.element.xpath("//p:bodyStyle/a:lvl1pPr/a:buChar")
        bullet.tag = bullet.tag.replace("buChar", "buNone")
        bullet.attrib.clear()
        master.element.xpath("//p:bodyStyle/a:lvl1pPr/a:spcBef/a:spcPct")[0].set("val", "0")
        fill(self._cover.background, palette.ACCENT)
        _place(self._cover.placeholders[0], _COVER_TITLE, MSO_ANCHOR.BOTTOM)
        _place(self._cover.placeholders[1], _COVER_SUBTITLE, MSO_ANCHOR.TOP)
        self._cover.element.xpath("//a:lvl1pPr[@algn='ctr']")[0].set("algn", "l")

        theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
        xml = theme.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
        xml = re.sub('(script="Jpan" typeface=")[^"]*', r"\1Yu Gothic", xml)
        xml = re.sub(
            r'(<a:accent(\d)>\s*<a:srgbClr val=")\w+', lambda hit: hit[1] + palette.segment_colour(int(hit[2]))[1:], xml
        )
        theme.blob = xml.encode()

    def cover(self, title: str, subtitle: str) -> None:
        heading, line = self._file.slides.add_slide(self._cover).placeholders
        write(heading.text_frame, fitted([Text(title, 40, True, palette.WHITE)], _COVER_TITLE))
        write(line.text_frame, fitted([Text(subtitle, 20, colour=palette.RULE)], _COVER_SUBTITLE))

    def slide(self, title: str, body: Sequence[Text] = (), box: Box = BODY) -> Any:
        layout = self._with_body if body else self._title_only
        slide = self._file.slides.add_slide(layout)
        write(slide.shapes.title.text_frame, fitted([Text(title, 26, True, palette.ACCENT)], TITLE))
        if body:
            _place(slide.placeholders[1], box, MSO_ANCHOR.TOP)
            write(slide.placeholders[1].text_frame, fitted(body, box))
        number = deepcopy(list(layout.placeholders)[-1].element)
        number.xpath(".//p:cNvPr")[0].set("id", str(len(slide.shapes) + 2))
        slide.shapes.title.element.getparent().append(number)
        return slide

    def save(self, path: Path) -> None:
        for slide in self._file.slides:
            # The language picks the glyphs of kanji, and the rules for breaking lines.
            for run in slide.element.xpath("//a:rPr"):
                run.set("lang", _LANGUAGE_TAGS[self.language])
        self._file.save(stream := BytesIO())
        # Packed again, without the time of day.
        with ZipFile(stream) as dated, ZipFile(path, "w") as undated:
            for name in dated.namelist():
                undated.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
