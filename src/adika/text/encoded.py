"""Tokenised text as integer arrays."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.errors import AdikaError, FileError, file_name
from adika.support.jit import Array, kernel, wide
from adika.support.scan import read_fields

# Places in a text are numbered in 32 bits.
MAX_TEXT = 1_000_000_000
TOO_MUCH_TEXT = f"over the limit of {MAX_TEXT:,} tokens in one language; use less text"


@dataclass(frozen=True)
class Text:
    """Sentence s is ids[offsets[s] : offsets[s + 1]]. Words are numbered from the commonest."""

    words: list[str]
    ids: Array
    offsets: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @property
    def counts(self) -> Array:
        return np.bincount(self.ids, minlength=len(self.words))

    def number(self, word: str) -> int:
        """The word's id, or -1 if the text lacks it."""
        return self.words.index(word) if word in self.words else -1

    def sentences(self) -> Iterator[list[str]]:
        for start, stop in itertools.pairwise(self.offsets.tolist()):
            yield [self.words[word] for word in self.ids[start:stop].tolist()]

    def respelled(self, change: Callable[[str], str]) -> "Text":
        """The text with each word changed. Words that become equal are merged."""
        index: dict[str, int] = {}
        merged = np.array([index.setdefault(change(word), len(index)) for word in self.words], np.int32)
        if list(index) == self.words and (np.diff(self.counts) <= 0).all():
            return self  # which saves a copy
        return _by_frequency(list(index), merged[self.ids], self.offsets)

    def lowered(self) -> "Text":
        return self.respelled(str.lower)

    def without(self, word: str) -> "Text":
        """The text with this word taken out, and with no word in its list that it does not use."""
        kept = self.ids != self.number(word)
        text = _by_frequency(self.words, self.ids[kept], offsets_of(kept)[self.offsets])
        return Text(text.words[: np.count_nonzero(text.counts)], text.ids, text.offsets)


def _by_frequency(words: list[str], ids: Array, offsets: Array) -> Text:
    order = np.argsort(-np.bincount(ids, minlength=len(words)), kind="stable")
    return Text([words[word] for word in order], np.argsort(order).astype(np.int32)[ids], offsets)


def encode(sentences: Iterable[Sequence[str]]) -> Text:
    index: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    ids, lengths = array("i"), array("i")
    for sentence in sentences:
        ids.extend(map(index.__getitem__, sentence))
        lengths.append(len(sentence))
    return _by_frequency(list(index), np.array(ids, np.int32), offsets_of(np.array(lengths, np.int64)))


def concatenate(texts: Sequence[Text]) -> Text:
    firsts = offsets_of(np.array([len(text.words) for text in texts]))
    ids = np.concatenate([text.ids + np.int32(first) for text, first in zip(texts, firsts, strict=False)])
    offsets = offsets_of(np.concatenate([text.lengths for text in texts]))
    return Text([word for text in texts for word in text.words], ids, offsets).respelled(str)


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


def read_text(*paths: Path) -> Text:
    """Read files of one sentence a line, split at blanks, as one text."""
    words: list[str] = []
    ids, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    known, table = np.empty(0, np.uint64), np.empty(0, np.int32)
    for fields in (fields for path in paths for fields in read_fields(path)):
        size = len(words)
        if size + len(fields.hashes) >= len(known):
            room = 1 << (size + len(fields.hashes)).bit_length()
            known, table = np.resize(known, room), np.full(2 * room, -1, np.int32)
            _number(known[:size], known, 0, table)
        ids.append(_number(fields.hashes, known, size, table))
        lengths.append(np.diff(fields.lines))
        if sum(map(len, ids)) > MAX_TEXT:
            raise AdikaError(f"{', '.join(map(file_name, paths))}: {TOO_MUCH_TEXT}")
        highest = np.maximum.accumulate(ids[-1])
        words += map(fields.text, np.searchsorted(highest, np.arange(size, highest.max(initial=-1) + 1)).tolist())
    return _by_frequency(words, np.concatenate(ids), offsets_of(np.concatenate(lengths)))


def require_short(path: Path, lengths: Array, limit: int, first_line: int = 1) -> None:
    for line in np.flatnonzero(lengths > limit)[:1]:
        cause = f"{lengths[line]} tokens, and the limit is {limit}; split the line into sentences"
        raise FileError(path, first_line + int(line), cause)
