"""Ward's least-variance tree on coordinates."""

import numpy as np

from segment.methods.arrays import Floats
from segment.methods.tree import Tree


def ward(points: Floats, weights: Floats) -> Tree:
    """R's ward.D2, under weights scaled to a mean of 1."""
    rows = len(points)
    centres, mass = points - points[0], weights / weights.mean()
    alive, chain, found = np.ones(rows, bool), [0], []
    while len(found) < rows - 1:
        chain = chain or [int(alive.argmax())]
        a = chain[-1]
        gaps = centres - centres[a]
        costs = np.where(alive, np.einsum("ij,ij->i", gaps, gaps) * (mass * mass[a] / (mass + mass[a])), np.inf)
        costs[a] = np.inf
        b = int(costs.argmin())
        if len(chain) < 2 or costs[b] < costs[chain[-2]]:
            chain.append(b)
            continue
        b = chain[-2]
        del chain[-2:]
        found.append((np.sqrt(2 * costs[b]), a, b))
        centres[a] += gaps[b] * mass[b] / (mass[a] + mass[b])
        mass[a] += mass[b]
        alive[b] = False
    found.sort(key=lambda merge: merge[0])
    node, sizes, merges = list(range(rows)), [1] * rows, []
    for _, a, b in found:
        merges.append(sorted((node[a], node[b])))
        sizes.append(sizes[node[a]] + sizes[node[b]])
        node[a] = len(sizes) - 1
    return Tree(np.array(merges, int).reshape(-1, 2), np.array([m[0] for m in found]), np.array(sizes[rows:], int))
