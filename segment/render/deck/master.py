"""The deck's file: its master, its empty slides, and saving it."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE

from segment.render import palette
from segment.render.deck.canvas import BODY, SLIDE, TITLE, Box, Text, fill, fitted, without_margins, write
from segment.render.measuring import printable
from segment.wording import say

_LANGUAGE_TAGS = {"en": "en-US", "ja": "ja-JP"}
_NUMBER = Box(852, 510, 60, 20)
_COVER_TITLE, _COVER_SUBTITLE = Box(80, 130, 800, 150), Box(80, 300, 800, 90)


def _place(shape: Any, box: Box, anchor: MSO_ANCHOR) -> None:
    shape.left, shape.top, shape.width, shape.height = box.frame
    without_margins(shape.text_frame)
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
