"""Text that comes a block at a time, and one numbering of its words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import pack_words, unpack_words
from adika.support.hashing import hash_runs, split_fields
from adika.support.jit import Array
from adika.support.numbering import HashNumbering
from adika.text.arrays import Text


class Block(NamedTuple):
    """As `Text`, but its words are UTF-8 with a blank or a line feed after each, and may repeat."""

    words: Annotated[Array, "words"]
    ids: Annotated[Array, "ids"]
    offsets: Annotated[Array, "offsets"]

    @staticmethod
    def of(text: Text) -> "Block":
        return Block(pack_words(text.words), text.ids, text.offsets)

    @staticmethod
    def split(lines: str) -> "Block":
        """From lines that each end in a line feed, split at blanks."""
        starts, _, offsets = split_fields(data := np.frombuffer(bytearray(lines.encode()), np.uint8))
        return Block(data, np.arange(len(starts), dtype=np.int32), offsets)

    def text(self) -> Text:
        """Of one that was made from a `Text`."""
        return Text(unpack_words(self.words), self.ids, self.offsets)


class Vocabulary:
    """Words are numbered as they come, after the `first` ones. Those that `change` makes equal are one."""

    def __init__(self, change: Callable[[str], str] | None = None, first: Sequence[str] = ()) -> None:
        self.words, self._change = list(first), change or (str if first else None)
        self._index = {word: number for number, word in enumerate(self.words)}
        self._spellings, self._numbers = HashNumbering(), np.empty(0, np.int32)

    def _number(self, word: str) -> int:
        if (number := self._index.setdefault(word, len(self.words))) == len(self.words):
            self.words.append(word)
        return number

    def read(self, block: Block) -> Text:
        """Its words are the vocabulary's own list, which goes on growing, and is not in order of frequency."""
        starts, ends, _ = split_fields(data := np.require(block.words, requirements="W"))
        numbers, firsts = self._spellings.add(hash_runs(data, starts, ends))
        spans, content = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True), data.tobytes()
        new = [content[start:end].decode() for start, end in spans]
        if self._change:
            self._numbers = np.append(self._numbers, np.fromiter(map(self._number, map(self._change, new)), np.int32))
            numbers = self._numbers[numbers]
        else:
            self.words += new
        return Text(self.words, numbers[block.ids], block.offsets)


def added(counts: Array, ids: Array, size: int) -> Array:
    """The counts of a vocabulary that has grown to `size`, with these tokens too. They are changed in place."""
    counts.resize(size, refcheck=False)
    np.add.at(counts, ids, 1)
    return counts


def batches(lines: Iterable[str], size: int, ends: Callable[[str], bool] = lambda _: True) -> Iterator[str]:
    """The lines, joined until they have `size` characters and the last `ends` a batch, or twice that many."""
    batch, left = [], size
    for line in lines:
        batch.append(line)
        if (left := left - len(line) - 1) <= 0 and (ends(line) or left < -size):
            yield "\n".join([*batch, ""])
            batch, left = [], size
    if batch:
        yield "\n".join([*batch, ""])
