"""Ragged arrays, held as flat values and offsets."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, get_type_hints

import numpy as np

from adika.support.jit import Array, kernel, wide

# Keys are looked for side by side, so that their waits for memory overlap.
_AT_ONCE, _GUESSES = 256, 3
_CACHE_LINE = 64


def offsets_of(lengths: Array) -> Array:
    """Row r of a ragged array is values[offsets[r] : offsets[r + 1]]."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def rows_of(offsets: Array) -> Array:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Array, lengths: Array) -> Array:
    """arange(start, start + length) for each pair, joined."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def distinct(keys: Array) -> Array:
    """Sorted. This is several times as fast as numpy.unique."""
    keys = np.sort(keys)
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])


def equal_shares(wanted: Array, total: int) -> Array:
    """What each gets if all get the same, but none more than it wants."""
    ordered = np.sort(wanted)
    levels = (total - offsets_of(ordered)[:-1]) // np.arange(len(ordered), 0, -1)
    return np.minimum(wanted, levels.max(initial=0))


def pack_words(words: Iterable[str]) -> Array:
    """The words' UTF-8, with a line feed after each."""
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)


def unpack_words(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


@kernel
def _find_hashes(known: Array, keys: Array) -> Array:
    """Interpolation search. Hashes are spread evenly, so a few guesses come within a few places."""
    found, last, density = np.empty(len(keys), np.int64), len(known) - 1, len(known) / 2.0**64
    for first in range(0, len(keys), _AT_ONCE):
        own, places = keys[first : first + _AT_ONCE], found[first : first + _AT_ONCE]
        for number in range(len(own)):
            places[number] = min(wide(own[number] * density), last)
        for _ in range(_GUESSES):
            for number in range(len(own)):
                shift = wide((np.float64(own[number]) - np.float64(known[places[number]])) * density)
                places[number] = min(max(places[number] + shift, 0), last)
        for number, key in enumerate(own):
            low, high, reach = places[number] - 1, places[number], 1
            while low >= 0 and known[low] >= key:
                low, high, reach = max(low - reach, -1), low, 2 * reach
            while high < last and known[high] < key:
                low, high, reach = high, min(high + reach, last), 2 * reach
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if known[middle] < key else (low, middle)
            places[number] = high if known[high] == key else -1
    return found


def find(sorted_keys: Array, keys: Array) -> Array:
    """The first position of each key, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    if sorted_keys.dtype == keys.dtype == np.uint64:
        return _find_hashes(np.require(sorted_keys, requirements=["C", "W"]), keys.flatten()).reshape(keys.shape)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def ranks_within(sorted_groups: Array) -> Array:
    """0, 1, 2, ... along each run of equal values."""
    places, opens = np.arange(len(sorted_groups)), np.ones(len(sorted_groups), np.bool_)
    opens[1:] = sorted_groups[1:] != sorted_groups[:-1]
    return places - np.maximum.accumulate(places * opens)


def numbers_in(known: Sequence[str], words: Iterable[str]) -> Array:
    """The place of each word among the known ones, or -1."""
    number = {word: place for place, word in enumerate(known)}
    return np.array([number.get(word, -1) for word in words], np.int32)


def stored_fields(kind: Any) -> dict[str, Any]:
    """A named tuple's types, by the names that files give them. Each field is `Annotated[type, "that name"]`."""
    return {hint.__metadata__[0]: hint.__origin__ for hint in get_type_hints(kind, include_extras=True).values()}


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def aligned(shape: tuple[int, ...], kind: Any) -> Array:
    """Zeros that start at a line of the processor's cache. A vector that lies across two lines takes two loads."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size].view(kind).reshape(shape)
