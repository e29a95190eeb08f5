"""Recognising tune and test sentences inside other text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import regex

from adika.support.files import read_lines
from adika.text.marks import GAP
from adika.text.sentences import split_sentences
from adika.text.tokeniser import Tokeniser

# A run of this many words identifies a sentence even where another copy is cut or joined differently.
_RUN = 10
# Shorter sentences, such as "Mr." or "Yes.", recur by chance. They count only as whole held-out lines.
_SHORTEST = 4
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


@lru_cache(1 << 16)
def _parts(token: str) -> list[str]:
    return _WORD.findall(token.replace(GAP, "").lower())


def _words(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_parts, tokens)))


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[skip:] for skip in range(_RUN)), strict=False)


def _sentences(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (words for sentence in split_sentences(tokens) if len(words := _words(sentence)) >= _SHORTEST)


class HeldOut:
    """The tokenised tune and test lines of one language. Case and punctuation make no difference."""

    def __init__(self, lines: Iterable[Sequence[str]]) -> None:
        self._known: set[tuple[str, ...]] = set()
        for tokens in lines:
            self.add(tokens)

    def add(self, tokens: Sequence[str]) -> None:
        if words := _words(tokens):
            self._known.update([words], _sentences(tokens), _runs(words))

    def overlaps(self, tokens: Sequence[str]) -> bool:
        words = _words(tokens)
        known = self._known
        return words in known or not known.isdisjoint(_runs(words)) or not known.isdisjoint(_sentences(tokens))


def read_held_out(paths: Sequence[Path], tokenise: Tokeniser) -> HeldOut:
    return HeldOut(tokenise(line) for path in paths for line in read_lines(path))
