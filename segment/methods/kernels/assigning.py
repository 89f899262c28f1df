"""Rows against fixed centres, in double precision.

Squares are added column by column, each rounded before it is added, as a spreadsheet or a database would add them.
A row therefore gets the same bits alone as in any batch.
"""

from typing import Any

import numpy as np
from numba import float64, intp

from segment.methods.arrays import Floats, Integers
from segment.methods.kernels.compiling import COLUMN, TABLE, kernel, step
from segment.methods.kernels.lanes import filled, load, store, where

BATCH = 32  # rows at a time


@step
def _turn(points: Floats, start: int, batch: Floats) -> int:
    """Copies the rows from `start` on into the columns of `batch` (d, BATCH), and says how many there are."""
    count = min(BATCH, len(points) - start)
    for lane in range(BATCH):
        row = np.uintp(start + min(lane, count - 1))
        for column in range(points.shape[1]):
            batch[column, lane] = points[row, column]
    return count


@step
def _two_nearest(batch: Floats, centres: Floats, begin: int, end: int) -> Any:
    """Among `centres[begin:end]`. NaN is nearer than nothing, so such a row keeps -1."""
    first = second = filled(np.intp(-1), BATCH)
    least = next_least = filled(np.inf, BATCH)
    for centre in range(begin, end):
        squared = filled(0.0, BATCH)
        for column in range(len(batch)):
            gap = load(batch, (column, 0), BATCH) - centres[np.uintp(centre), column]
            squared = squared + gap * gap
        wins, places = squared < least, squared < next_least
        second = where(wins, first, where(places, centre, second))
        next_least = where(wins, least, where(places, squared, next_least))
        first, least = where(wins, centre, first), where(wins, squared, least)
    missing = first == -1
    return first, second, where(missing, np.nan, least), where(missing, np.nan, next_least)


@kernel(TABLE, float64[:, ::1], float64[:, ::1], intp[:, ::1], float64[:, ::1])
def find_nearest(points: Floats, centres: Floats, batch: Floats, labels: Integers, squared: Floats) -> None:
    """Fills `labels` and `squared`, both (2, n rounded up to BATCH), for the nearest centre and the next."""
    for start in range(0, len(points), BATCH):
        _turn(points, start, batch)
        first, second, least, next_least = _two_nearest(batch, centres, 0, len(centres))
        store(labels, (0, start), first)
        store(labels, (1, start), second)
        store(squared, (0, start), least)
        store(squared, (1, start), next_least)


@kernel(TABLE, COLUMN, float64[:, ::1], intp[::1], float64[:, ::1], intp[::1], float64[::1], float64[:, ::1])
def add_to_nearest(
    points: Floats,
    weights: Floats,
    centres: Floats,
    bounds: Integers,
    batch: Floats,
    labels: Integers,
    squared: Floats,
    totals: Floats,
) -> None:
    """Adds each row to its nearest centre in each set, where set i is `centres[bounds[i]:bounds[i + 1]]`.

    A centre's line of `totals` holds its d summed offsets, then its weight, then its sum of squares.
    """
    columns = points.shape[1]
    for start in range(0, len(points), BATCH):
        count = _turn(points, start, batch)
        for number in range(len(bounds) - 1):
            first, _, least, _ = _two_nearest(batch, centres, bounds[number], bounds[number + 1])
            store(labels, (0,), first)
            store(squared, (0,), least)
            for lane in range(count):
                centre, weight = labels[lane], weights[start + lane]
                if centre >= 0 and weight > 0:
                    for column in range(columns):
                        totals[centre, column] += weight * (batch[column, lane] - centres[centre, column])
                    totals[centre, columns] += weight
                    totals[centre, columns + 1] += weight * squared[lane]
