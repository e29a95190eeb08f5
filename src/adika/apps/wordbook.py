"""A model's or a saved aligner's words and sentences, seen from one of its languages."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from adika.formats.corrections import current, read_corrections
from adika.formats.links import links_in
from adika.phrases.spotting import Link
from adika.store.examples import Entry, read_examples
from adika.store.folder import Folder
from adika.support.files import read_blocks
from adika.text.tokeniser import Tokeniser
from adika.text.writer import Word, write
from adika.translate.fuzzy import entry_of


class Row(NamedTuple):
    """Of a table like lexicon.tsv."""

    word: str
    translation: str
    probability: float
    links: int  # as many as are expected
    signals: list[float]


class Shown(NamedTuple):
    """A pair of sentences, with the side that is looked in first. An untranslated one has no links."""

    sides: tuple[str, ...]  # as tokens
    written: tuple[str, ...]  # empty where that is not known
    links: str
    corrected: bool


def with_corrections(chances: dict[str, float], counts: dict[str, int]) -> dict[str, float]:
    """Best first. What was known before counts as much as one correction."""
    total = sum(counts.values()) + bool(chances)
    mixed = {own: (counts.get(own, 0) + chances.get(own, 0)) / total for own in counts | chances}
    return dict(sorted(mixed.items(), key=lambda item: -item[1])) if counts else chances


def _detokenised(tokeniser: Tokeniser, tokens: str) -> str:
    words = [Word(tokeniser.lower(form), 0, 0, False, form) for form in tokens.split(" ") if form]
    return "".join(own.gap + own.written for own in write(tokeniser, tokeniser, [], words))


def _lines_with(text: bytes, wanted: bytes) -> Iterator[str]:
    """`text` starts and ends with a line feed."""
    end = 0
    while (at := text.find(wanted, end)) >= 0:
        start, end = text.rfind(b"\n", 0, at + 1) + 1, text.index(b"\n", at + 1)
        yield text[start:end].decode()


class Wordbook:
    """What is searched for one word stays in memory for the next, but for the corrections, which may change."""

    def __init__(self, folder: Folder, reverse: bool) -> None:
        self.folder, self.step = folder, -1 if reverse else 1
        self._raw = folder.tokenisers()[:: self.step]
        self.tokenisers = self._raw or [Tokeniser({})] * 2
        self._tables: dict[Path, bytes] = {}

    def _row(self, line: str) -> Row:
        f, e, direct, inverse, count, *signals = line.split("\t")
        word, translation, probability = (f, e, direct) if self.step > 0 else (e, f, inverse)
        return Row(word, translation, float(probability), round(float(direct) * int(count)), list(map(float, signals)))

    def rows_of(self, path: Path, word: str) -> list[Row]:
        if path not in self._tables:
            text = b"".join(block.encode() for _, block in read_blocks(path)) if path.exists() else b""
            self._tables[path] = text[text.find(b"\n") :]
        wanted = f"\n{word}\t" if self.step > 0 else f"\t{word}\t"
        rows = map(self._row, _lines_with(self._tables[path], wanted.encode(errors="replace")))
        return [row for row in rows if row.word == word]

    def _shown(self, own: Entry, corrected: bool) -> Shown:
        return Shown(own[:2][:: self.step], own[3:][:: self.step], own.links, corrected)

    def corrections(self) -> Iterator[Shown]:
        records = read_corrections(self.folder.corrections)
        return (self._shown(entry_of(records[place]), True) for place in current(records))

    def sentences(self) -> Iterator[Shown]:
        """Those of the training text."""
        return (self._shown(own, False) for own in read_examples(self.folder.examples))

    def _searched(self, sentence: Shown) -> tuple[str, Shown]:
        return f" {self.tokenisers[0].lower(sentence.sides[0])} ", sentence

    @cached_property
    def _kept(self) -> list[tuple[str, Shown]]:
        return list(map(self._searched, self.sentences()))

    def having(self, phrase: str) -> list[Shown]:
        wanted = f" {phrase} "
        return [own for text, own in (*map(self._searched, self.corrections()), *self._kept) if wanted in text]

    def words(self, sentence: Shown) -> list[list[str]]:
        return [own.lower(side).split(" ") for own, side in zip(self.tokenisers, sentence.sides, strict=True)]

    def links(self, sentence: Shown) -> list[Link]:
        return [(i, j) if self.step > 0 else (j, i) for i, j in links_in(sentence.links)]

    def written(self, sentence: Shown) -> list[str]:
        """As a person wrote it, or else as its language is written. Text that was split at blanks is as it was."""
        return [
            written or (_detokenised(tokeniser, tokens) if self._raw else tokens)
            for tokeniser, tokens, written in zip(self.tokenisers, sentence.sides, sentence.written, strict=True)
        ]
