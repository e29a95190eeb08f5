"""Ragged arrays, held as flat values and offsets."""

from collections.abc import Iterable, Sequence
from typing import Any, get_type_hints

import numpy as np

from adika.support.jit import Array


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


def pack_words(words: Iterable[str]) -> Array:
    """The words' UTF-8, with a line feed after each."""
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)


def unpack_words(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


def find(sorted_keys: Array, keys: Array) -> Array:
    """The position of each key, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def ranks_within(sorted_groups: Array) -> Array:
    """0, 1, 2, ... along each run of equal values."""
    return np.arange(len(sorted_groups)) - np.searchsorted(sorted_groups, sorted_groups)


def numbers_in(known: Sequence[str], words: Iterable[str]) -> Array:
    """The place of each word among the known ones, or -1."""
    number = {word: place for place, word in enumerate(known)}
    return np.array([number.get(word, -1) for word in words], np.int32)


def stored_fields(kind: Any) -> dict[str, Any]:
    """A named tuple's types, by the names that files give them. Each field is `Annotated[type, "that name"]`."""
    return {hint.__metadata__[0]: hint.__origin__ for hint in get_type_hints(kind, include_extras=True).values()}


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
