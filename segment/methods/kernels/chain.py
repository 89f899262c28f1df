"""Ward's merges by the nearest-neighbour chain, in linear memory.

Follow nearest neighbours until two clusters are each other's; they merge, and the rest of the chain stays valid.
Single precision only rules neighbours out, with room for its own rounding. Every cost that counts is a double.
"""

from typing import NamedTuple

import numba
import numpy as np
from numba import boolean, float32, float64, intp

from segment.methods.arrays import Floats, Integers, Mask
from segment.methods.kernels.compiling import aligned, kernel, step
from segment.methods.kernels.lanes import BLOCK, as_bits, load, lowest_bit
from segment.methods.kernels.packing import Packed, squared_to

SINGLE_ROUNDING = 2.0**-24
# The room that the test in single precision leaves, as a share of the squared distance.
ROOM = 1e-3


class _Clusters(NamedTuple):
    """A cluster goes by the number of one of its rows. The live ones fill the first seats, so a scan meets no gaps."""

    centres: Floats  # (m, d) by cluster, within -1 and 1
    mass: Floats  # (m,) by cluster
    in_chain: Mask  # (m,) by cluster
    seat: Integers  # (m,) by cluster
    sitter: Integers  # (m,) by seat: the cluster
    blocks: Floats  # (blocks, d, BLOCK) by seat: the centre
    lightness: Floats  # (blocks * BLOCK,) by seat: 1 / mass
    query: Floats  # (1, d) the centre whose neighbour is sought


_CLUSTERS = numba.types.NamedTuple(
    [
        *(float64[:, ::1], float64[::1], boolean[::1], intp[::1], intp[::1]),
        *(float32[:, :, ::1], float32[::1], float32[:, ::1]),
    ],
    _Clusters,
)


def chain_merges(points: Floats, packed: Packed) -> tuple[Integers, Floats]:
    """The pairs of distinct rows whose clusters merge, and their heights. Uses up `packed`.

    They come in the order found, not by height. The first of a pair stands for the merged cluster from then on.
    """
    # Dividing by a power of two is exact, so distances that were equal stay equal.
    count, unit = packed.rows.size, 2.0 ** np.frexp(packed.unit)[1].item()
    clusters = _Clusters(
        centres=np.ascontiguousarray((points[packed.first] - packed.origin) / unit),
        mass=np.maximum(packed.weights, 1e-30),
        in_chain=np.zeros(count, bool),
        seat=np.arange(count),
        sitter=np.arange(count),
        blocks=packed.rows.blocks,
        lightness=packed.rows.weights,
        query=aligned((1, points.shape[1]), np.float32),
    )
    pairs, costs = np.empty((count - 1, 2), np.intp), np.empty(count - 1)
    _follow_chain(clusters, np.empty(count, np.intp), np.zeros(count), pairs, costs)
    return pairs, np.sqrt(2 * costs) * unit


@step
def _cost(clusters: _Clusters, a: int, b: int) -> float:
    """What merging two clusters adds to the sum of squares."""
    squared = 0.0
    for column in range(clusters.centres.shape[1]):
        gap = clusters.centres[a, column] - clusters.centres[b, column]
        squared += gap * gap
    return squared / (1 / clusters.mass[a] + 1 / clusters.mass[b])


@step
def _seat(clusters: _Clusters, cluster: int, seat: int) -> None:
    clusters.seat[cluster], clusters.sitter[seat] = seat, cluster
    clusters.lightness[seat] = 1 / clusters.mass[cluster]
    for column in range(clusters.centres.shape[1]):
        clusters.blocks[seat // BLOCK, column, seat % BLOCK] = clusters.centres[cluster, column]


@step
def _cheaper_neighbour(clusters: _Clusters, live: int, cluster: int, least: float, backwards: bool) -> int:
    """The cluster off the chain that is cheapest to merge with, or -1 if none costs under `least`."""
    columns, length = clusters.centres.shape[1], 0.0
    for column in range(columns):
        clusters.query[0, column] = clusters.centres[cluster, column]
        length += clusters.centres[cluster, column] * clusters.centres[cluster, column]
    # Rounding two centres shifts their distance r by at most e = 2 x rounding x |query| and a share of r,
    # and (r + e)² is at most (1 + ROOM) r² + (1 + 1 / ROOM) e².
    slack = np.float32(8 * SINGLE_ROUNDING**2 / ROOM * length + 1e-30)
    stretch = 1 + ROOM + 2 * (columns + 10) * SINGLE_ROUNDING
    lightness, limit = np.float32(1 / clusters.mass[cluster]), np.float32(least * stretch + 1e-30)
    found, blocks = -1, -(-live // BLOCK)
    for number in range(blocks):
        block = blocks - 1 - number if backwards else number
        reach = (load(clusters.lightness, (block * BLOCK,), BLOCK) + lightness) * limit + slack
        candidates = as_bits(squared_to(clusters.blocks, block, clusters.query, 0) < reach)
        while candidates:
            seat = block * BLOCK + lowest_bit(candidates)
            candidates &= candidates - 1
            if seat < live and not clusters.in_chain[clusters.sitter[seat]]:
                cost = _cost(clusters, cluster, clusters.sitter[seat])
                if cost < least:
                    found, least, limit = clusters.sitter[seat], cost, np.float32(cost * stretch + 1e-30)
    return found


@kernel(_CLUSTERS, intp[::1], float64[::1], intp[:, ::1], float64[::1])
def _follow_chain(clusters: _Clusters, chain: Integers, made_at: Floats, pairs: Integers, costs: Floats) -> None:
    count = live = len(chain)
    for cluster in range(count):
        _seat(clusters, cluster, cluster)
    length, backwards = 0, False
    while live > 1:
        if length == 0:
            found = clusters.sitter[0]
        else:
            tip = chain[length - 1]
            least = _cost(clusters, tip, chain[length - 2]) if length > 1 else np.inf
            # Turning round each time starts the scan on what the last one left in the processor's cache.
            backwards = not backwards
            found = _cheaper_neighbour(clusters, live, tip, least, backwards)
        if found >= 0:
            chain[length], clusters.in_chain[found] = found, True
            length += 1
            continue

        length -= 2
        kept, gone = chain[length], chain[length + 1]
        # Rounding must not put a merge below the merges that it is made of.
        made_at[kept] = max(_cost(clusters, kept, gone), made_at[kept], made_at[gone])
        pairs[count - live, 0], pairs[count - live, 1], costs[count - live] = kept, gone, made_at[kept]
        clusters.mass[kept] += clusters.mass[gone]
        share = clusters.mass[gone] / clusters.mass[kept]
        for column in range(clusters.centres.shape[1]):
            clusters.centres[kept, column] += share * (clusters.centres[gone, column] - clusters.centres[kept, column])
        clusters.in_chain[kept] = False
        live -= 1
        _seat(clusters, clusters.sitter[live], clusters.seat[gone])
        _seat(clusters, kept, clusters.seat[kept])
