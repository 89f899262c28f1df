"""Bars and lines."""

from typing import Any

from segment.document import Bars, Kind, Lines
from segment.render import palette
from segment.render.charts.style import Figure, assemble, axis, label_axis, level_line, plain, wrapped
from segment.render.numbers import written

_MOST_TICKS = 20


def bars(plot: Bars) -> Figure:
    by_segment = [palette.segment_colour(number) for number in plot.segments]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": plain(series.name),
            "x": list(series.values),
            "y": list(range(len(plot.categories))),
            "marker": {"color": by_segment or palette.series_colour(series)},
            "text": [written(value, plot.kind) for value in series.values],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        for series in plot.series
    ]
    return assemble(
        traces,
        60 + 34 * len(plot.categories),
        xaxis=axis(plot.axis, rangemode="tozero", tickformat=_tick_format(plot.kind)),
        yaxis=label_axis([wrapped(category, 44, 2) for category in plot.categories], ticklabelstandoff=8),
        bargap=0.4,
    )


def lines(plot: Lines) -> Figure:
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": plain(series.name),
            "x": list(plot.x),
            "y": list(series.values),
            "line": {"color": palette.series_colour(series), "width": 2, "dash": "dash" if series.muted else "solid"},
            "marker": {
                "size": [11 if x == plot.marked_x and not series.muted else 6 for x in plot.x],
                "opacity": 1,
                "line": {"width": 0},
            },
            "hovertext": [written(value, plot.kind) for value in series.values],
            "hoverinfo": "text",
        }
        for series in reversed(plot.series)  # the first is drawn on top
    ]
    shapes: list[dict[str, Any]] = [] if plot.threshold is None else [level_line(plot.threshold, "y")]
    headroom = {} if plot.threshold is None else {"autorangeoptions": {"include": 1.1 * plot.threshold}}
    if plot.marked_x is not None:
        band = {"x0": plot.marked_x - 0.3, "x1": plot.marked_x + 0.3, "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append({"type": "rect", "fillcolor": palette.ACCENT, "opacity": 0.08, "line": {"width": 0}, **band})
    return assemble(
        traces,
        300,
        xaxis=axis(plot.x_axis, dtick=1 if len(plot.x) <= _MOST_TICKS else 5, showgrid=False, showline=True),
        yaxis=axis(plot.y_axis, rangemode="tozero", tickformat=_tick_format(plot.kind), **headroom),
        shapes=shapes,
        showlegend=len(traces) > 1,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "reversed"},
        margin={"l": 8, "r": 12, "t": 32, "b": 8},
    )


def _tick_format(kind: Kind) -> str:
    return ".0%" if kind == "percent" else ""
