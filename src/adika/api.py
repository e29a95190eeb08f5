"""The Python interface. Each class imports its work when it is first used, so that `import adika` is quick."""

import os
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING

from adika.support.errors import AdikaError
from adika.support.files import split_words
from adika.support.threads import usable_cores
from adika.tools.lookup import Translation, look_up, open_lexicon

if TYPE_CHECKING:
    from adika.corpus.bitext import Bitext
    from adika.tools.aligner import TrainedAligner

_Folder = str | os.PathLike[str]
_Line = str | Sequence[str]
_Pair = tuple[_Line, _Line] | Mapping[str, _Line]


class _WrongType(AdikaError, TypeError):
    """Callers may catch it as either."""


def _threads(wanted: int | None) -> int:
    return max(wanted or usable_cores(), 1)


def _line(line: object, place: str) -> str:
    """A string as it is, or a list of tokens with blanks between."""
    if isinstance(line, list | tuple) and all(isinstance(token, str) for token in line):
        for token in (token for token in line if split_words(token) != [token] or "\n" in token):
            raise _WrongType(f"{place}: the token {token!r} is empty or holds a blank, which would shift the links")
        line = " ".join(line)
    if not isinstance(line, str):
        raise _WrongType(f"{place}: expected a string or a list of strings, found {reprlib.repr(line)}")
    return unicodedata.normalize("NFC", line).replace("\n", " ")


def _several(items: object, name: str) -> Iterator[tuple[int, object]]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise _WrongType(f"{name}: expected a list or another iterable of them, found {reprlib.repr(items)}")
    return enumerate(items, 1)


def _lines(lines: Iterable[_Line], name: str) -> list[str]:
    return [_line(line, f"{name}, line {number}") for number, line in _several(lines, name)]


def _bitext(pairs: Iterable[_Pair]) -> "Bitext":
    from adika.corpus.bitext import encode_pairs

    sides = []
    for number, pair in _several(pairs, "pairs"):
        if isinstance(pair, Mapping) and pair.keys() >= {"source", "target"}:
            pair = pair["source"], pair["target"]
        if (
            isinstance(pair, str | bytes | Mapping | Set)
            or not isinstance(pair, Iterable)
            or len(own := list(pair)) != 2
        ):
            cause = 'expected (source, target), or a dict with the keys "source" and "target"'
            raise _WrongType(f"pair {number}: {cause}, found {reprlib.repr(pair)}")
        sides.append([_line(side, f"pair {number}") for side in own])
    return encode_pairs(sides, Path("pairs"))


class Aligner:
    """Links the words of sentence pairs, given as strings to split at blanks or as lists of tokens.

    Get one by `train` or `load`."""

    def __init__(self, _trained: "TrainedAligner") -> None:
        self._trained = _trained

    @classmethod
    def train(
        cls,
        pairs: Iterable[_Pair],
        *,
        system: str = "joint-plus",
        source_mono: Iterable[_Line] | None = None,
        target_mono: Iterable[_Line] | None = None,
        threads: int | None = None,
        seed: int = 1,
    ) -> "Aligner":
        """Learn from (source, target) pairs, and from any untranslated sentences of both languages."""
        from adika.corpus.text import encode
        from adika.systems.aligner import Run
        from adika.tools.aligner import TrainedAligner, choose_aligner

        given = {
            name: own for name, own in (("source_mono", source_mono), ("target_mono", target_mono)) if own is not None
        }
        chosen = choose_aligner(system, len(given), seed)
        texts = [encode(map(split_words, _lines(lines, name))) for name, lines in given.items()]
        return cls(TrainedAligner.train(chosen, _bitext(pairs), texts, Run(_threads(threads), keep=True)))

    @classmethod
    def load(cls, folder: _Folder) -> "Aligner":
        """Open a folder that `save` or `adika align --save` wrote."""
        from adika.tools.aligner import TrainedAligner

        return cls(TrainedAligner.load(Path(folder)))

    def save(self, folder: _Folder) -> None:
        """Write a new folder, or replace an earlier aligner."""
        self._trained.save(Path(folder))

    def align(self, pairs: Iterable[_Pair], *, threads: int | None = None) -> list[list[tuple[int, int]]]:
        """For each pair, its links as (source position, target position), from 0."""
        lines = self._trained.lines(_bitext(pairs), _threads(threads))
        return [[(int(i), int(j)) for i, j in (link.split("-") for link in line.split())] for line in lines]


class Lexicon:
    """The word translations of a model folder or a saved aligner."""

    def __init__(self, folder: _Folder) -> None:
        self._folder = open_lexicon(Path(folder)).parent.resolve()

    def lookup(self, word: str, *, examples: int = 2) -> list[Translation]:
        """A source word's translations, best first, each with up to this many examples. An unknown word has none."""
        return look_up(self._folder, _line(word, "word"), examples)


class Translator:
    """Translates raw text with a model folder."""

    def __init__(self, folder: _Folder, *, threads: int | None = None) -> None:
        from adika.translate.translator import Translator as Inner

        self._inner = Inner.of(Path(folder), _threads(threads))

    def translate(self, lines: Iterable[_Line]) -> list[str]:
        """One translation for each line."""
        return list(map("".join, self._inner.translate(self._inner.split(_lines(lines, "lines"), Path("lines")))))
