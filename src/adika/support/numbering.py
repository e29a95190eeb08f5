"""Numbering hashes in the order of their first coming, a block at a time."""

import numpy as np

from adika.support.jit import Array, kernel, wide


@kernel
def _number(hashes: Array, known: Array, size: int, table: Array) -> Array:
    """Each hash's place in `known`, of which the first `size` are in use. New ones are appended.

    `table` holds those places by hash, with -1 for none, and its length is a power of two.
    """
    ids = np.empty(len(hashes), np.int32)
    for token in range(len(hashes)):
        slot = wide(hashes[token]) & (len(table) - 1)
        while table[slot] >= 0 and known[table[slot]] != hashes[token]:
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot], known[size] = size, hashes[token]
            size += 1
        ids[token] = table[slot]
    return ids


class HashNumbering:
    def __init__(self) -> None:
        self._size, self._known, self._table = 0, np.empty(0, np.uint64), np.empty(0, np.int32)

    def add(self, hashes: Array) -> tuple[Array, Array]:
        """Each one's number, and the places at which the new numbers first stand."""
        if (size := self._size) + len(hashes) >= len(self._known):
            room, old = 1 << (size + len(hashes)).bit_length(), self._known[:size]
            self._known, self._table = np.empty(room, np.uint64), np.full(2 * room, -1, np.int32)
            _number(old, self._known, 0, self._table)
        ids = _number(hashes, self._known, size, self._table)
        highest = np.maximum.accumulate(ids)
        self._size = max(size, int(highest.max(initial=-1)) + 1)
        return ids, np.searchsorted(highest, np.arange(size, self._size, dtype=np.int32))
