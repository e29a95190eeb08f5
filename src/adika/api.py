"""The Python interface. Each class imports its work when it is first used, so that `import adika` is quick."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from adika.support.errors import AdikaError
from adika.support.threads import usable_cores
from adika.tools.lookup import Translation, look_up, open_lexicon

if TYPE_CHECKING:
    from adika.corpus.bitext import Bitext
    from adika.tools.aligner import TrainedAligner

_Folder = str | os.PathLike[str]


def _threads(wanted: int | None) -> int:
    return max(wanted or usable_cores(), 1)


def _lines(lines: Iterable[str]) -> list[str]:
    if isinstance(lines, str):
        raise TypeError("expected several strings, and not one")
    return [unicodedata.normalize("NFC", line).replace("\n", " ") for line in lines]


def _bitext(pairs: Iterable[tuple[str, str]]) -> "Bitext":
    from adika.corpus.bitext import encode_pairs

    sides = list(map(_lines, pairs))
    for number in (number for number, pair in enumerate(sides, 1) if len(pair) != 2):
        raise AdikaError(f"pairs, line {number}: expected a source and a target")
    return encode_pairs(sides, Path("pairs"))


class Aligner:
    """Links the words of sentence pairs, which are split at blanks. Get one by `train` or `load`."""

    def __init__(self, _trained: "TrainedAligner") -> None:
        self._trained = _trained

    @classmethod
    def train(
        cls,
        pairs: Iterable[tuple[str, str]],
        *,
        system: str = "joint-plus",
        source_mono: Iterable[str] | None = None,
        target_mono: Iterable[str] | None = None,
        threads: int | None = None,
        seed: int = 1,
    ) -> "Aligner":
        """Learn from (source, target) pairs, and from any untranslated sentences of both languages."""
        from adika.corpus.text import encode
        from adika.support.files import split_words
        from adika.systems.aligner import Run
        from adika.tools.aligner import TrainedAligner, choose_aligner

        given = [lines for lines in (source_mono, target_mono) if lines is not None]
        chosen = choose_aligner(system, len(given), seed)
        texts = [encode(map(split_words, _lines(lines))) for lines in given]
        return cls(TrainedAligner.train(chosen, _bitext(pairs), texts, Run(_threads(threads), keep=True)))

    @classmethod
    def load(cls, folder: _Folder) -> "Aligner":
        """Open a folder that `save` or `adika align --save` wrote."""
        from adika.tools.aligner import TrainedAligner

        return cls(TrainedAligner.load(Path(folder)))

    def save(self, folder: _Folder) -> None:
        """Write a new folder, or replace an earlier aligner."""
        self._trained.save(Path(folder))

    def align(self, pairs: Iterable[tuple[str, str]], *, threads: int | None = None) -> list[list[tuple[int, int]]]:
        """For each pair, its links as (source position, target position), from 0."""
        lines = self._trained.lines(_bitext(pairs), _threads(threads))
        return [[(int(i), int(j)) for i, j in (link.split("-") for link in line.split())] for line in lines]


class Lexicon:
    """The word translations of a model folder or a saved aligner."""

    def __init__(self, folder: _Folder) -> None:
        self._folder = open_lexicon(Path(folder)).parent

    def lookup(self, word: str, *, examples: int = 2) -> list[Translation]:
        """A source word's translations, best first, each with up to this many examples. An unknown word has none."""
        return look_up(self._folder, unicodedata.normalize("NFC", word), examples)


class Translator:
    """Translates raw text with a model folder."""

    def __init__(self, folder: _Folder, *, threads: int | None = None) -> None:
        from adika.translate.translator import Translator as Inner

        self._inner = Inner.of(Path(folder), _threads(threads))

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One translation for each line."""
        own = _lines(lines)
        return list(map("".join, self._inner.translate(own, self._inner.split(own, Path("lines")))))
