"""Counting the n-grams that translations share with references, for BLEU and chrF (Popović 2015)."""

from typing import NamedTuple

import numpy as np

from adika.support.hashing import chain
from adika.support.jit import Array, inner, kernel, wide


class Lines(NamedTuple):
    """Line n is symbols[offsets[n] : offsets[n + 1]]. A symbol is a character, or a word's hash."""

    symbols: Array
    offsets: Array


@kernel
def joined(parts: Lines, numbers: Array, offsets: Array) -> Lines:
    """Line n has the parts numbers[offsets[n] : offsets[n + 1]], one after another."""
    ends = np.zeros(len(numbers) + 1, np.int64)
    for place, part in enumerate(numbers):
        ends[place + 1] = ends[place] + parts.offsets[part + 1] - parts.offsets[part]
    symbols = np.empty(ends[-1], np.uint64)
    for place, part in enumerate(numbers):
        for at in range(ends[place + 1] - ends[place]):
            symbols[ends[place] + at] = parts.symbols[parts.offsets[part] + at]
    return Lines(symbols, ends[offsets])


@inner
def _slot(keys: Array, key: np.uint64) -> int:
    slot = wide(key & np.uint64(len(keys) - 1))
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def statistics(lines: Lines, reference: Array, order: int) -> Array:
    """[lines, 3, order]: each line's n-grams, the reference's, and Σ min(its count, the reference's)."""
    size = 2
    while size < 2 * order * len(reference):
        size *= 2
    keys, counts = np.zeros(size, np.uint64), np.zeros(size, np.int32)
    for start in range(len(reference)):
        key = np.uint64(0)
        for n in range(min(order, len(reference) - start)):
            key = chain(key, reference[start + n])
            slot = _slot(keys, key)
            keys[slot] = key
            counts[slot] += 1
    found = np.zeros((len(lines.offsets) - 1, 3, order))
    # used[slot] counts the matches of the line user[slot] - 1.
    used, user = np.zeros(size, np.int32), np.zeros(size, np.int32)
    for line in range(len(found)):
        first, stop = lines.offsets[line], lines.offsets[line + 1]
        for n in range(order):
            found[line, 0, n], found[line, 1, n] = max(stop - first - n, 0), max(len(reference) - n, 0)
        for start in range(first, stop):
            key = np.uint64(0)
            for n in range(min(order, stop - start)):
                key = chain(key, lines.symbols[start + n])
                slot = _slot(keys, key)
                if not keys[slot]:
                    break
                before = used[slot] * (user[slot] == line + 1)
                found[line, 2, n] += before < counts[slot]
                used[slot], user[slot] = before + 1, line + 1
    return found
