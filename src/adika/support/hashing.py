"""The 64-bit hashes by which words and phrases are told apart."""

from collections.abc import Sequence

import numpy as np

from adika.support.jit import Array, inner, kernel

# Multiplying by 2⁶⁴ over the golden ratio spreads a number over the high bits.
SCATTER = np.uint64(0x9E3779B97F4A7C15)


@inner
def chain(state: np.uint64, value: np.uint64) -> np.uint64:
    """Extend a 64-bit hash by one value. Words and phrases are told apart by such hashes alone."""
    mixed = (np.uint64(state) ^ np.uint64(value)) * SCATTER + np.uint64(1)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(29))


@inner
def hash_run(state: np.uint64, values: Array, start: int, stop: int) -> np.uint64:
    for at in range(start, stop):
        state = chain(state, values[at])
    return state


@kernel
def hash_runs(values: Array, starts: Array, stops: Array) -> Array:
    hashes = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        hashes[run] = hash_run(np.uint64(0), values, starts[run], stops[run])
    return hashes


@kernel
def split_fields(data: Array) -> tuple[Array, Array, Array]:
    """The starts and ends of the runs of bytes between blanks, and each line's first run."""
    starts = np.empty(len(data) // 2 + 1, np.int64)
    ends = np.empty_like(starts)
    lines = np.zeros(np.count_nonzero(data == 10) + 1, np.int64)
    count, line, inside = 0, 0, False
    for at in range(len(data)):
        blank = data[at] == 32 or 9 <= data[at] <= 13
        if inside and blank:
            ends[count] = at
            count += 1
        elif not inside and not blank:
            starts[count] = at
        inside = not blank
        if data[at] == 10:
            line += 1
            lines[line] = count
    return starts[:count], ends[:count], lines


def as_fields(words: Sequence[str]) -> tuple[Array, Array, Array]:
    """Their UTF-8, and the start and end of each."""
    data = np.frombuffer(bytearray(f"{' '.join(words)}\n".encode()), np.uint8)
    return data, *split_fields(data)[:2]


def hash_words(words: Sequence[str]) -> Array:
    """The hashes that these words have as fields."""
    return hash_runs(*as_fields(words))
