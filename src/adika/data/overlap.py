"""Recognising tune and test sentences inside other text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from adika.support.files import read_lines
from adika.text.marks import GAP, has_letter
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
    return tuple(" ".join(tokens).replace(GAP, "").lower().translate(_BLANKS).split())


def _runs(words: tuple[str, ...], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*[words[skip:] for skip in range(size)], strict=False)


def _sentences(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (words for sentence in split_sentences(tokens) if len(words := _words(sentence)) >= _SHORTEST)


class HeldOut:
    """The tokenised tune and test lines of one language. Case and punctuation make no difference."""

    def __init__(self, lines: Iterable[Sequence[str]]) -> None:
        self._known: set[tuple[str, ...]] = set()
        self._openings: set[tuple[str, ...]] = set()  # of the known ones
        for tokens in lines:
            self.add(tokens)

    def add(self, tokens: Sequence[str]) -> None:
        if words := _words(tokens):
            self._known.update(found := [words, *_sentences(tokens), *_runs(words, _RUN)])
            self._openings.update(own[:_SHORTEST] for own in found)

    def overlaps(self, tokens: Sequence[str]) -> bool:
        words, known = _words(tokens), self._known
        if self._openings.isdisjoint(_runs(words, _SHORTEST)):
            return words in known
        return words in known or not known.isdisjoint(chain(_runs(words, _RUN), _sentences(tokens)))


def read_held_out(paths: Sequence[Path], tokenise: Tokeniser) -> HeldOut:
    return HeldOut(tokenise(line) for path in paths for line in read_lines(path))
