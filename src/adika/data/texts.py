"""Reading tokenised text as integer arrays."""

from collections import deque
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, pack_words, unpack_words
from adika.support.errors import AdikaError, file_name
from adika.support.index import load_indexed, write_index
from adika.support.jit import Array
from adika.support.memory import release_memory
from adika.support.numbering import HashNumbering
from adika.support.scan import read_fields
from adika.text.arrays import Text, concatenate, encode

# Places in a text are numbered in 32 bits.
MAX_TEXT = 1_000_000_000
TOO_MUCH_TEXT = f"over the limit of {MAX_TEXT:,} tokens in one language; use less text"


class _Stored(NamedTuple):
    words: Annotated[Array, "words"]
    ids: Annotated[Array, "ids"]
    offsets: Annotated[Array, "offsets"]


def _scanned(path: Path) -> _Stored:
    words: list[str] = []
    blocks, lengths, numbering, counts = deque[Array](), [np.empty(0, np.int64)], HashNumbering(), np.empty(0, np.int64)
    for fields in read_fields(path):
        ids, firsts = numbering.add(fields.hashes)
        blocks.append(ids)
        lengths.append(np.diff(fields.lines))
        words += map(fields.text, firsts.tolist())
        counts = np.bincount(ids, minlength=len(words)) + np.pad(counts, (0, len(firsts)))
        if counts.sum() > MAX_TEXT:
            raise AdikaError(f"{file_name(path)}: {TOO_MUCH_TEXT}")
    order, ids, done = np.argsort(-counts, kind="stable"), np.empty(counts.sum(), np.int32), 0
    ranks = np.argsort(order)
    # A block is let go once it is copied, so the text is never held twice.
    while blocks:
        block = blocks.popleft()
        ids[done : done + len(block)], done = ranks[block], done + len(block)
        release_memory()
    return _Stored(pack_words(words[word] for word in order.tolist()), ids, offsets_of(np.concatenate(lengths)))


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
