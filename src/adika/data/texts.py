"""Reading tokenised text as integer arrays."""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, pack_words, unpack_words
from adika.support.errors import AdikaError, file_name
from adika.support.index import load_indexed, write_index
from adika.support.jit import Array, kernel, wide
from adika.support.scan import read_fields
from adika.text.arrays import Text, by_frequency, concatenate, encode

# Places in a text are numbered in 32 bits.
MAX_TEXT = 1_000_000_000
TOO_MUCH_TEXT = f"over the limit of {MAX_TEXT:,} tokens in one language; use less text"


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


class _Stored(NamedTuple):
    words: Annotated[Array, "words"]
    ids: Annotated[Array, "ids"]
    offsets: Annotated[Array, "offsets"]


def _scanned(path: Path) -> _Stored:
    words: list[str] = []
    ids, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    known, table = np.empty(0, np.uint64), np.empty(0, np.int32)
    for fields in read_fields(path):
        size = len(words)
        if size + len(fields.hashes) >= len(known):
            room = 1 << (size + len(fields.hashes)).bit_length()
            known, table = np.resize(known, room), np.full(2 * room, -1, np.int32)
            _number(known[:size], known, 0, table)
        ids.append(_number(fields.hashes, known, size, table))
        lengths.append(np.diff(fields.lines))
        if sum(map(len, ids)) > MAX_TEXT:
            raise AdikaError(f"{file_name(path)}: {TOO_MUCH_TEXT}")
        highest = np.maximum.accumulate(ids[-1])
        words += map(fields.text, np.searchsorted(highest, np.arange(size, highest.max(initial=-1) + 1)).tolist())
    text = by_frequency(words, np.concatenate(ids), offsets_of(np.concatenate(lengths)))
    return _Stored(pack_words(text.words), text.ids, text.offsets)


def index_text(path: Path) -> None:
    """Store a text's arrays beside it, so that it is split only once."""
    write_index(path, _scanned(path))


def read_text(*paths: Path) -> Text:
    """Read files of one sentence a line, split at blanks, as one text."""
    found = [load_indexed(path, _Stored, _scanned) for path in paths]
    if sum(len(own.ids) for own in found) > MAX_TEXT:
        raise AdikaError(f"{', '.join(map(file_name, paths))}: {TOO_MUCH_TEXT}")
    texts = [Text(unpack_words(words), ids, offsets) for words, ids, offsets in found]
    return texts[0] if len(texts) == 1 else concatenate([encode([]), *texts])
