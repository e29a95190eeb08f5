"""Recognising tune and test sentences inside other text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress
from pathlib import Path

import numpy as np

from adika.support.arrays import find
from adika.support.files import read_lines
from adika.support.hashing import hash_runs, split_fields
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.marks import has_letter
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser

# A run of this many words identifies a sentence even where another copy is cut or joined differently.
_RUN = 10
# Shorter sentences, such as "Mr." or "Yes.", recur by chance. They count only as whole held-out lines.
_SHORTEST = 4


class _Blanks(dict[int, int]):
    """A table for str.translate, which makes a blank of all but letters and digits."""

    def __missing__(self, code: int) -> int:
        return self.setdefault(code, code if has_letter(chr(code)) else 32)


_BLANKS = _Blanks()


def _words(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(tokens).lower().translate(_BLANKS).split())


def _runs(words: tuple[str, ...], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*[words[skip:] for skip in range(size)], strict=False)


def _sentences(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (words for sentence in split_sentences(tokens) if len(words := _words(sentence)) >= _SHORTEST)


@cache
def _shown() -> Array:
    """_BLANKS as an array, with 0 where it has not been asked. A line feed stays."""
    return np.pad(np.array([10], np.uint32), (10, sys.maxunicode - 10))


def _hashed(lines: Iterable[str]) -> tuple[Array, Array]:
    """A hash of each of the `_words` of these lines of tokens, and the offsets of the lines."""
    text = "\n".join([*lines, ""]).lower()
    codes, shown = np.frombuffer(text.encode("utf-32-le"), np.uint32), _shown()
    if len(new := np.unique(codes[shown[codes] == 0])):
        shown[new] = [_BLANKS[code] for code in new.tolist()]
    starts, stops, offsets = split_fields(codes := shown[codes])
    return hash_runs(codes, starts, stops), offsets


def _whole(lines: Iterable[Sequence[str]]) -> Array:
    """The sorted hashes of these runs of words."""
    words, offsets = _hashed(map(" ".join, lines))
    return np.sort(hash_runs(words, offsets[:-1], offsets[1:]))


class HeldOut:
    """The tokenised tune and test lines of one language. Case and punctuation make no difference."""

    def __init__(self, lines: Iterable[Sequence[str]]) -> None:
        self._known: set[tuple[str, ...]] = set()
        self._openings: set[tuple[str, ...]] = set()  # of the known ones
        self._hashes: tuple[Array, Array] | None = None  # of those two
        for tokens in lines:
            self.add(tokens)

    def add(self, tokens: Sequence[str]) -> None:
        if words := _words(tokens):
            self._known.update(found := [words, *_sentences(tokens), *_runs(words, _RUN)])
            self._openings.update(own[:_SHORTEST] for own in found)
            self._hashes = None

    def overlaps(self, tokens: Sequence[str]) -> bool:
        words, known = _words(tokens), self._known
        if self._openings.isdisjoint(_runs(words, _SHORTEST)):
            return words in known
        return words in known or not known.isdisjoint(chain(_runs(words, _RUN), _sentences(tokens)))

    def among(self, text: Text) -> list[int]:
        """The lines that overlap. Hashes rule out nearly all at once."""
        self._hashes = self._hashes or (_whole(own for own in self._known if len(own) <= _RUN), _whole(self._openings))
        (known, openings), tokens = self._hashes, Text([], *_hashed(text.words)).lines(text.ids)
        words, offsets = tokens.ids, tokens.offsets[text.offsets]
        suspects = [np.flatnonzero(find(known, hash_runs(words, offsets[:-1], offsets[1:])) >= 0)]
        starts = np.arange(len(words) - _SHORTEST + 1)
        starts = starts[find(openings, hash_runs(words, starts, starts + _SHORTEST)) >= 0]
        for size in range(_SHORTEST, _RUN + 1):
            found = find(known, hash_runs(words, starts, np.minimum(starts + size, len(words))))
            suspects.append(np.searchsorted(offsets, starts[found >= 0], "right") - 1)
        lines = np.unique(np.concatenate(suspects))
        return list(compress(lines.tolist(), map(self.overlaps, text.lines(lines).sentences())))


def read_held_out(paths: Sequence[Path], tokenise: Tokeniser) -> HeldOut:
    return HeldOut(tokenise(line) for path in paths for line in read_lines(path))
