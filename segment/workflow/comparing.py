"""The segments against groups that are known already."""

import numpy as np

from segment.errors import SegmentError
from segment.methods.agreement import adjusted_rand_of_table
from segment.workflow.findings import Comparison
from segment.workflow.placing import Placements


def compare(column: str, placements: Placements) -> Comparison:
    from scipy.optimize import linear_sum_assignment

    tallied, k = placements.counts.groups, len(placements.counts.sizes)
    groups = tuple(sorted({group for group, _ in tallied}))
    if not groups:
        raise SegmentError(
            f"`compare_with` names `{column}`, which is empty in every assigned row. Name another column."
        )
    counts = np.array([[tallied[group, label] for label in range(k)] for group in groups])
    matched, labels = linear_sum_assignment(counts, maximize=True)
    homes = dict.fromkeys(groups, -1) | {groups[at]: int(label) for at, label in zip(matched, labels, strict=True)}
    return Comparison(
        label=column,
        groups=groups,
        counts=counts,
        adjusted_rand=float(adjusted_rand_of_table(counts.astype(float), float(counts.sum()))),
        misplaced_count=int(counts.sum() - counts[matched, labels].sum()),
        misplaced=tuple(placements.misplaced(homes)),
    )
