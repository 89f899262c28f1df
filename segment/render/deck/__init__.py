"""deck.pptx: the summary, a slide for each segment, and the evidence."""

from pathlib import Path

from segment.document import Document
from segment.errors import require


def write_deck(document: Document, path: Path) -> None:
    require("pptx", "pptx", "The deck")
    from segment.render.deck.slides import build_deck

    build_deck(document).save(path)
