import re
import subprocess
import sys
import zipfile
from io import BytesIO
from itertools import combinations

import openpyxl
import pytest
from pptx import Presentation

from segment.document import Bars, Card, Chart, Document, Section, Series
from segment.errors import SegmentError
from segment.render.deck import write_deck
from tests.handoff.examples import AWKWARD
from tests.handoff.runs import run


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    paths = {kind: tmp_path_factory.mktemp("decks") / f"{kind}.pptx" for kind in ("survey", "en", "ja")}
    for kind, path in paths.items():
        write_deck(run(kind)[0].document, path)
    return paths


def charts(slide):
    return [shape.chart for shape in slide.shapes if shape.has_chart]


def test_every_segment_has_a_slide_with_a_native_chart_of_its_numbers(decks):
    deck, document = Presentation(decks["survey"]), run("survey")[0].document
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert all(slide.shapes.title.text for slide in deck.slides)
    assert deck.slides[0].shapes.title.text == "=1+1"
    cards = [block for block in document.blocks() if isinstance(block, Card)]
    assert len(cards) == 4
    for card in cards:
        (slide,) = (slide for slide in deck.slides if slide.shapes.title.text.startswith(f"{card.number}. "))
        assert charts(slide)[0].series[0].values == pytest.approx([trait.effect for trait in card.traits])


def test_labels_stay_text_in_a_chart_and_its_workbook(tmp_path):
    bars = Bars(AWKWARD, (Series("=2+2", [1, None, float("nan"), 4]),), "number", AWKWARD[3])
    sections = (Section("summary", "Summary", ()), Section("more", "", (Chart("c", AWKWARD[3], bars, on_deck=True),)))
    write_deck(Document(AWKWARD[3], "en", sections), tmp_path / "deck.pptx")
    (chart,) = charts(Presentation(tmp_path / "deck.pptx").slides[-1])
    assert list(chart.plots[0].categories)[:3] == list(AWKWARD[:3])
    sheet = openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert [(cell.value, cell.data_type) for cell in (sheet["B1"], *sheet["A"][1:4])] == [
        (label, "s") for label in ("=2+2", *AWKWARD[:3])
    ]


def test_the_bytes_do_not_depend_on_the_day(decks, tmp_path):
    write_deck(run("survey")[0].document, tmp_path / "again.pptx")
    assert (tmp_path / "again.pptx").read_bytes() == decks["survey"].read_bytes()
    with zipfile.ZipFile(decks["survey"]) as deck:
        assert {part.date_time[0] for part in deck.infolist()} == {1980}
        book = zipfile.ZipFile(BytesIO(deck.read(next(name for name in deck.namelist() if name.endswith(".xlsx")))))
    assert book.read("docProps/core.xml").count(b"2000-01-01T00:00:00Z") == 2


def test_with_ten_segments_and_long_labels_no_text_leaves_its_slide_or_covers_other_text(decks, libreoffice, program):
    def overlap(one, other):
        across, down = (min(one[at + 2], other[at + 2]) - max(one[at], other[at]) for at in (0, 1))
        return across > 3 and down > 0.5 * min(one[3] - one[1], other[3] - other[1])

    for printed in libreoffice([decks["en"], decks["ja"]], "pdf"):
        layout = subprocess.run([program("pdftotext"), "-bbox", printed, "-"], capture_output=True, text=True).stdout
        slides = layout.split("<page ")[1:]
        assert len(slides) > 15
        for number, slide in enumerate(slides, 1):
            words = [
                [*map(float, box)] for box in re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)"', slide)
            ]
            assert all(left > 30 and top > 5 and right < 930 and bottom < 532 for left, top, right, bottom in words)
            assert not any(overlap(*pair) for pair in combinations(words, 2)), (printed.name, number)


def test_without_the_extra_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pptx", None)
    with pytest.raises(SegmentError, match=r"\.\[pptx\]"):
        write_deck(Document("", "en", ()), tmp_path / "deck.pptx")
