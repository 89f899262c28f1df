"""The small pieces that the page's parts share."""

from collections.abc import Iterable

from markupsafe import Markup

from segment.render import palette

NOTHING = Markup()


def joined(parts: Iterable[str]) -> Markup:
    return NOTHING.join(parts)


def element(tag: str, content: str | None, style: str = "") -> Markup:
    """An element of the CSS class `style`, or nothing if it would be empty."""
    if not content:
        return NOTHING
    return Markup('<{0} class="{1}">{2}</{0}>' if style else "<{0}>{2}</{0}>").format(tag, style, content)


def chip(number: int) -> Markup:
    """A segment's number on its colour, so that colour is never the only cue."""
    colour = palette.segment_colour(number)
    return Markup('<span class="chip" style="background:{};color:{}">{}</span>').format(
        colour, palette.text_on(colour), number
    )


def named(number: int, name: str) -> Markup:
    return Markup('<span class="named">{}<span>{}</span></span>').format(chip(number), name)


def legend(names: Iterable[tuple[int, str]]) -> Markup:
    return element("div", joined(named(number, name) for number, name in names), "legend")
