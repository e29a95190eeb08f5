"""Reading tokenised text as integer arrays."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from adika.support.arrays import offsets_of, pack_words
from adika.support.errors import AdikaError, file_name
from adika.support.files import read_blocks
from adika.support.index import load_indexed, write_index
from adika.support.jit import Array
from adika.support.memory import release_memory
from adika.text.arrays import Text, concatenate, encode
from adika.text.vocabulary import Block, Vocabulary, added

# Places in a text are numbered in 32 bits.
MAX_TEXT = 1_000_000_000
TOO_MUCH_TEXT = f"over the limit of {MAX_TEXT:,} tokens in memory; use less text"


def text_blocks(path: Path) -> Iterator[Block]:
    return (Block.split(lines) for _, lines in read_blocks(path))


def gathered(blocks: Iterable[Block], path: Path) -> Block:
    """As one, whose words run from the commonest. `path` is where they came from."""
    pieces, lengths, vocabulary, counts = deque[Array](), [np.empty(0, np.int64)], Vocabulary(), np.empty(0, np.int64)
    for text in map(vocabulary.read, blocks):
        pieces.append(text.ids)
        lengths.append(text.lengths)
        if (counts := added(counts, text.ids, len(text.words))).sum() > MAX_TEXT:
            raise AdikaError(f"{file_name(path)}: {TOO_MUCH_TEXT}")
    order, ids, done = np.argsort(-counts, kind="stable"), np.empty(counts.sum(), np.int32), 0
    ranks = np.argsort(order)
    # A piece is let go once it is copied, so the text is never held twice.
    while pieces:
        piece = pieces.popleft()
        ids[done : done + len(piece)], done = ranks[piece], done + len(piece)
        release_memory()
    words = pack_words(vocabulary.words[word] for word in order.tolist())
    return Block(words, ids, offsets_of(np.concatenate(lengths)))


def _scanned(path: Path) -> Block:
    return gathered(text_blocks(path), path)


def index_text(path: Path) -> None:
    """Store a text's arrays beside it, so that it is split only once."""
    write_index(path, _scanned(path))


def read_text(*paths: Path) -> Text:
    """Read files of one sentence a line, split at blanks, as one text."""
    found = [load_indexed(path, Block, _scanned) for path in paths]
    if sum(len(own.ids) for own in found) > MAX_TEXT:
        raise AdikaError(f"{', '.join(map(file_name, paths))}: {TOO_MUCH_TEXT}")
    return found[0].text() if len(found) == 1 else concatenate([encode([]), *(own.text() for own in found)])
