"""Tokenised text as integer arrays."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, ranges
from adika.support.errors import FileError
from adika.support.jit import Array

# Time and memory for a pair grow with the square of its length.
MAX_TOKENS = 2000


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

    def lines(self, numbers: Array) -> "Text":
        """Its words stay as they are numbered."""
        lengths = self.lengths[numbers]
        return Text(self.words, self.ids[ranges(self.offsets[numbers], lengths)], offsets_of(lengths))

    def respelled(self, change: Callable[[str], str]) -> "Text":
        """The text with each word changed. Words that become equal are merged."""
        index: dict[str, int] = {}
        merged = np.array([index.setdefault(change(word), len(index)) for word in self.words], np.int32)
        if list(index) == self.words and (np.diff(self.counts) <= 0).all():
            return self  # which saves a copy
        return by_frequency(list(index), merged[self.ids], self.offsets)

    def lowered(self) -> "Text":
        return self.respelled(str.lower)

    def without(self, word: str) -> "Text":
        """The text with this word taken out, and with no word in its list that it does not use."""
        kept = self.ids != self.number(word)
        return Text(self.words, self.ids[kept], offsets_of(kept)[self.offsets]).trimmed()

    def trimmed(self) -> "Text":
        """With only the words that it uses, from the commonest."""
        text = by_frequency(self.words, self.ids, self.offsets)
        return Text(text.words[: np.count_nonzero(text.counts)], text.ids, text.offsets)


def by_frequency(words: list[str], ids: Array, offsets: Array) -> Text:
    order = np.argsort(-np.bincount(ids, minlength=len(words)), kind="stable")
    return Text([words[word] for word in order], np.argsort(order).astype(np.int32)[ids], offsets)


def encode(sentences: Iterable[Sequence[str]]) -> Text:
    index: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    ids, lengths = array("i"), array("i")
    for sentence in sentences:
        ids.extend(map(index.__getitem__, sentence))
        lengths.append(len(sentence))
    return by_frequency(list(index), np.array(ids, np.int32), offsets_of(np.array(lengths, np.int64)))


def concatenate(texts: Sequence[Text]) -> Text:
    firsts = offsets_of(np.array([len(text.words) for text in texts]))
    ids = np.concatenate([text.ids + np.int32(first) for text, first in zip(texts, firsts, strict=False)])
    offsets = offsets_of(np.concatenate([text.lengths for text in texts]))
    return Text([word for text in texts for word in text.words], ids, offsets).respelled(str)


def wrap_sentences(ids: Array, offsets: Array, begin: int, end: int) -> Array:
    """The ids, with a marker before and after each sentence."""
    starts = offsets + 2 * np.arange(len(offsets))
    wrapped, inside = np.empty(starts[-1], np.int32), np.ones(starts[-1], np.bool_)
    for places, marker in ((starts[:-1], begin), (starts[1:] - 1, end)):
        wrapped[places], inside[places] = marker, False
    wrapped[inside] = ids
    return wrapped


def require_short(path: Path, lengths: Array, limit: int, first_line: int = 1) -> None:
    for line in np.flatnonzero(lengths > limit)[:1]:
        cause = f"{lengths[line]} tokens, and the limit is {limit}; split the line into sentences"
        raise FileError(path, first_line + int(line), cause)


class Bitext(NamedTuple):
    source: Text
    target: Text

    def lowered(self) -> "Bitext":
        return Bitext(self.source.lowered(), self.target.lowered())

    def reversed(self) -> "Bitext":
        return Bitext(self.target, self.source)
