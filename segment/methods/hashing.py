"""A 64-bit hash of each of many short texts, to find repeats without holding the texts."""

import numpy as np

from segment.methods.arrays import Integers

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_texts(content: Integers, offsets: Integers) -> Integers:
    """Text i is the bytes `content[offsets[i]:offsets[i + 1]]`. Each step takes a byte from every text."""
    lengths = np.diff(offsets)
    hashes = lengths.astype(np.uint64)
    rows, starts = np.arange(len(lengths)), offsets[:-1]
    for position in range(lengths.max(initial=0)):
        if (lengths <= position).any():
            longer = lengths > position
            rows, starts, lengths = rows[longer], starts[longer], lengths[longer]
        unfinished = rows if len(rows) < len(hashes) else slice(None)
        hashes[unfinished] = hashes[unfinished] * _MULTIPLIER + content[starts + position]
    return hashes
