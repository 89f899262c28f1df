"""Ward's least-variance tree on coordinates."""

import numpy as np

from segment.methods.arrays import Floats, Integers
from segment.methods.kernels.chain import chain_merges
from segment.methods.kernels.packing import pack
from segment.methods.tree import Tree


def ward(points: Floats, weights: Floats) -> Tree:
    """R's ward.D2, under weights scaled to a mean of 1. Among equal merges the order of the rows decides."""
    # Through the largest weight, so that equal weights of any size become exactly 1.
    relative = weights / weights.max()
    packed = pack(points, relative / relative.mean())
    pairs, heights = chain_merges(np.asarray(points, float), packed)
    by_height = np.argsort(heights, kind="stable")
    # Repeated rows join their first copy at height 0, before anything else.
    originals = packed.first[packed.place]
    copies = np.flatnonzero(originals != np.arange(len(points)))
    return _tree(
        np.concatenate([np.column_stack([originals[copies], copies]), packed.first[pairs[by_height]]]),
        np.concatenate([np.zeros(len(copies)), heights[by_height]]),
    )


def _tree(pairs: Integers, heights: Floats) -> Tree:
    """From merges that name each cluster by a row, the first of the pair, to numbered nodes."""
    rows = len(pairs) + 1
    node, sizes = list(range(rows)), [1] * rows
    merges: list[int] = []
    for kept, gone in zip(*pairs.T.tolist(), strict=True):
        merges += node[kept], node[gone]
        sizes.append(sizes[node[kept]] + sizes[node[gone]])
        node[kept] = len(sizes) - 1
    return Tree(np.sort(np.array(merges, np.intp).reshape(-1, 2)), heights, np.array(sizes[rows:], np.intp))
