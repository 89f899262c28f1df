"""Rows so far from all the others that they should take no part in fitting the segments.

Capping each column is not enough. Three rows at the cap in every column still earn a centre of their own from
k-means, and then every k has a segment that is too small.
"""

import numpy as np

from segment.methods.arrays import Floats, Mask

# Wild is over 1.6 times as far from the centre as the distance that holds 95% of the rows.
USUAL_SHARE = 0.95
TIMES_AS_FAR = 1.6


def wild_rows(points: Floats, weights: Floats, *, min_share: float) -> Mask:
    """None are wild if they are enough to be a segment, or if they are the only rows that differ."""
    shares = weights / weights.sum()
    distances = np.linalg.norm(points - shares @ points, axis=1)
    wild = distances > TIMES_AS_FAR * np.quantile(distances, USUAL_SHARE, method="higher")
    if wild.any() and (shares[wild].sum() >= min_share - 1e-12 or not np.ptp(points[~wild], axis=0).any()):
        wild[:] = False
    return wild
