"""The translations of a word or phrase in a model folder or a saved aligner, with the evidence for each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from adika.apps.details import Example, Translation
from adika.formats.corrections import current, read_corrections
from adika.formats.lexicon import MOST, SIGNALS
from adika.formats.links import links_in
from adika.phrases.spotting import Link, spot
from adika.store.examples import read_examples
from adika.store.folder import Folder
from adika.support.files import read_blocks, split_lines
from adika.text.marks import normalise, readable
from adika.text.tokeniser import Tokeniser


class Shown(NamedTuple):
    """A pair of tokenised sentences, with the side that is looked in first. An untranslated one has no links."""

    sides: tuple[str, str]
    links: str
    corrected: bool


class Wordbook:
    """A folder's words and sentences, seen from one of its languages."""

    def __init__(self, folder: Folder, reverse: bool) -> None:
        self.folder, self.step = folder, -1 if reverse else 1
        folder.require_lexicon()
        self.tokenisers = folder.tokenisers()[:: self.step] or [Tokeniser({})] * 2

    def rows(self, path: Path, word: str = "") -> Iterator[list[str]]:
        """Of a table like lexicon.tsv, for one word or all: the word, a translation, its probability, and the rest."""
        wanted = f"\t{word}\t" if self.step < 0 and word else f"{word}\t"
        for first, block in read_blocks(path) if path.exists() else ():
            for line in split_lines(block)[first == 1 :] if wanted in block else ():
                if wanted in line:
                    f, e, direct, inverse, *rest = line.split("\t")
                    row = [f, e, direct, *rest] if self.step > 0 else [e, f, inverse, *rest]
                    yield from [row] if word in ("", row[0]) else []

    def sentences(self) -> Iterator[Shown]:
        def shown(source: str, target: str, links: str, corrected: bool) -> Shown:
            return Shown((source, target) if self.step > 0 else (target, source), links, corrected)

        records = read_corrections(self.folder.corrections)
        for own in map(records.__getitem__, current(records)):
            source, target = map(" ".join, own.tokens)
            yield shown(source, target, " ".join(f"{i}-{j}" for i, j in own.links), True)
        yield from (
            shown(source, target, links, False) for source, target, links, *_ in read_examples(self.folder.examples)
        )

    def words(self, sentence: Shown) -> list[list[str]]:
        return [own.lower(side).split(" ") for own, side in zip(self.tokenisers, sentence.sides, strict=True)]

    def links(self, sentence: Shown) -> list[Link]:
        return [(i, j) if self.step > 0 else (j, i) for i, j in links_in(sentence.links)]

    def example(self, sentence: Shown) -> Example:
        return Example(*map(readable, sentence.sides[:: self.step]))


def _shortest(examples: Iterable[Example], count: int) -> list[Example]:
    return heapq.nsmallest(count, dict.fromkeys(examples), key=lambda example: len(example.source))


def _having(book: Wordbook, phrase: str) -> list[Shown]:
    lower = book.tokenisers[0].lower
    return [own for own in book.sentences() if f" {phrase} " in f" {lower(own.sides[0])} "]


def _spotted(book: Wordbook, phrase: str, sentences: Iterable[Shown]) -> dict[str, list[Example]]:
    """The translations that the links give to a phrase in these sentences, the commonest first."""
    wanted, found = phrase.split(" "), defaultdict(list)
    for sentence in sentences:
        (words, others), links = book.words(sentence), book.links(sentence)
        for start in (at for at in range(len(words)) if words[at : at + len(wanted)] == wanted):
            if own := spot(links, start, start + len(wanted)):
                found[readable(" ".join(others[own.start : own.stop]))].append(book.example(sentence))
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _of_word(
    book: Wordbook, rows: Sequence[Sequence[str]], sentences: Sequence[Shown], examples: int
) -> Iterator[Translation]:
    word, together = rows[0][0], Counter[str]()
    linked: defaultdict[str, list[Example]] = defaultdict(list)
    for sentence in sentences:
        words, others = book.words(sentence)
        together.update(set(others))
        for j in (j for i, j in book.links(sentence) if words[i] == word):
            linked[others[j]].append(book.example(sentence))
    untranslated = [book.example(own) for own in sentences if not own.sides[1]]
    signals = {row[1]: row[4:] for row in book.rows(book.folder.induced, word)}
    for rank, (_, target, probability, *_) in enumerate(rows):
        evidence: dict[str, float] = {"links": len(linked[target])} if linked[target] else {}
        evidence |= {"sentences": together[target]} if together[target] and not evidence else {}
        if target in signals:
            strengths = dict(zip(SIGNALS, map(float, signals[target]), strict=True))
            evidence |= {
                name: value for name, value in strengths.items() if value > 0 or value == max(strengths.values())
            }
        shown = _shortest(linked[target] or untranslated * (not rank), examples)
        yield Translation(target, float(probability), evidence or {"decipherment": float(probability)}, shown)


def with_corrections(chances: dict[str, float], counts: dict[str, int]) -> dict[str, float]:
    """Best first. What was known before counts as much as one correction."""
    total = sum(counts.values()) + bool(chances)
    mixed = {own: (counts.get(own, 0) + chances.get(own, 0)) / total for own in counts | chances}
    return dict(sorted(mixed.items(), key=lambda item: -item[1])) if counts else chances


def look_up(folder: Folder, text: str, examples: int, reverse: bool) -> list[Translation]:
    """Best first. Case makes no difference."""
    book = Wordbook(folder, reverse)
    tokeniser = book.tokenisers[0]
    spellings = (" ".join(text.split()), " ".join(normalise(text).split()), " ".join(tokeniser(text)))
    for phrase in filter(None, dict.fromkeys(map(tokeniser.lower, spellings))):
        rows, sentences = list(book.rows(book.folder.lexicon, phrase)), _having(book, phrase)
        rows = sorted(rows, key=lambda row: -float(row[2]))[:MOST] if reverse else rows
        trained = [own for own in sentences if not own.corrected]
        if rows:
            found = {own.target: own for own in _of_word(book, rows, trained, examples)}
        else:
            spotted = _spotted(book, phrase, trained)
            total = sum(map(len, spotted.values()))
            found = {
                target: Translation(target, len(own) / total, {"links": len(own)}, _shortest(own, examples))
                for target, own in list(spotted.items())[:MOST]
            }
        corrected = _spotted(book, phrase, (own for own in sentences if own.corrected))
        for target, own in corrected.items():
            old = found.get(target, Translation(target, 0, {}, []))
            shown = [*_shortest(own, examples), *old.examples][:examples]
            found[target] = replace(old, evidence={"corrections": len(own)} | old.evidence, examples=shown)
        if found:
            chances = {target: own.probability for target, own in found.items() if own.probability or not corrected}
            mixed = with_corrections(chances, {target: len(own) for target, own in corrected.items()})
            return [replace(found[target], probability=chance) for target, chance in mixed.items()]
    return []
