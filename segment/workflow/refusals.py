"""Faults that more than one step can find."""

from segment.errors import SegmentError
from segment.study.schema import Study


def too_few_rows(study: Study, usable: int) -> SegmentError:
    cause = "have none of the terms" if study.text else "have too many gaps"
    return SegmentError(
        f"Only {usable} of the rows can be fitted: the others {cause}{' or a weight of 0' if study.weight else ''}. "
        "Check the columns that the study names, and `missing`."
    )


def all_rows_equal() -> SegmentError:
    return SegmentError(
        "All rows are equal (or empty) in the columns to segment on, so there is nothing to tell apart. "
        "Choose columns that vary."
    )
