"""Records that may not fit in memory, dealt into buckets that do: a distribution sort's first half."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import IO, Any

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.disk import writing_in
from adika.support.jit import Array


class Spill:
    """Threads may add and read at once. A bucket comes back in the order of its pieces' numbers."""

    def __init__(self, file: IO[bytes], kind: Any) -> None:
        self._file, self._kind, self._lock = file, np.dtype(kind), Lock()
        self._pieces: dict[int, Array] = {}  # where each one's buckets start
        self.size = 0

    def add(self, piece: int, records: Array, buckets: Array | None = None) -> None:
        """Without `buckets`, which has each record's, all go to bucket 0."""
        sizes = np.array([len(records)]) if buckets is None else np.bincount(buckets)
        if buckets is not None and len(sizes) > 1:
            # Small integers are sorted by counting.
            records = records.take(np.argsort(buckets.astype(np.min_scalar_type(len(sizes))), kind="stable"), axis=0)
        with self._lock:
            self._pieces[piece], at = self.size + offsets_of(sizes), self.size * self._kind.itemsize
            self.size += len(records)
        data = np.ascontiguousarray(records).reshape(-1).view(np.uint8)
        while len(data):
            written = os.pwrite(self._file.fileno(), data.data, at)
            data, at = data[written:], at + written

    def read(self, bucket: int) -> Array:
        starts = (self._pieces[piece] for piece in sorted(self._pieces))
        return self._read([own[bucket : bucket + 2].tolist() for own in starts if bucket + 1 < len(own)])

    def piece(self, piece: int) -> Array:
        return self._read([self._pieces[piece][[0, -1]].tolist()])

    def between(self, start: int, stop: int) -> Array:
        """By their places among all records, where one thread added them with no buckets."""
        return self._read([[start, min(stop, self.size)]])

    def _read(self, spans: list[list[int]]) -> Array:
        records, width = np.empty(sum(stop - start for start, stop in spans), self._kind), self._kind.itemsize
        room = records.reshape(-1).view(np.uint8).data
        for start, stop in spans:
            at = start * width
            while left := stop * width - at:
                size = os.preadv(self._file.fileno(), [room[:left]], at)
                room, at = room[size:], at + size
        return records

    def discard(self) -> None:
        self._file.truncate(0)
        self._pieces, self.size = {}, 0


def temporary(folder: Path | None) -> Path:
    return folder or Path(tempfile.gettempdir())


@contextmanager
def spills(folder: Path | None) -> Iterator[Callable[[Any], Spill]]:
    """Yield a maker of spills for a type of record. Their files have no names, so a kill leaves none."""
    with ExitStack() as files, writing_in(place := temporary(folder)):
        yield lambda kind: Spill(files.enter_context(tempfile.TemporaryFile(dir=place)), kind)


def buckets_for(counts: Array, size: int) -> Array:
    """A bucket for each key, given its number of records. Neighbours share one until it has about `size`."""
    return np.unique((np.cumsum(counts) - counts) // size, return_inverse=True)[1].astype(np.int32)
