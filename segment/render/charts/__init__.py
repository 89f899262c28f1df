"""A Chart as a plotly figure, built as plain dicts: plotly's own objects take a second to import."""

from typing import assert_never

from segment.document import Bars, Dendrogram, Flows, Lines, Plot, Scatter, ScatterMatrix
from segment.render.charts import branches, points, series
from segment.render.charts.style import Figure


def figure(plot: Plot) -> Figure:
    match plot:
        case Bars():
            return series.bars(plot)
        case Lines():
            return series.lines(plot)
        case Scatter():
            return points.solid_map(plot) if len(plot.axes) == 3 else points.flat_map(plot)
        case ScatterMatrix():
            return points.matrix(plot)
        case Dendrogram():
            return branches.dendrogram(plot)
        case Flows():
            return branches.flows(plot)
    assert_never(plot)
