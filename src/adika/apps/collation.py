"""Translated documents as pairs of sentences, with a list of all that is left out."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.align.encoder import Encoder
from adika.align.sentences.meaning import Meaning
from adika.align.sentences.moore import Side, align_sentences
from adika.data.counterparts import counterparts
from adika.data.learn import rough_tokeniser
from adika.data.parts import Part
from adika.data.prose import Sentence, is_prose, read_paragraphs, sentences_of, text_of_paragraph
from adika.formats.lexicon import Entry
from adika.formats.reading import SIDES
from adika.formats.workbook import workbook_of
from adika.support.arrays import offsets_of
from adika.support.config import Settings
from adika.support.errors import AdikaError, FileError, file_name
from adika.support.files import create
from adika.support.progress import note, progress
from adika.text.arrays import MAX_TOKENS, encode
from adika.text.tokeniser import Line, Tokeniser

LEAST = 0.5
MOST_SENTENCES = 100_000  # in one document
DOUBTFUL, UNPAIRED, COPIED = "doubtful", "no translation found", "the same on both sides"
NO_COUNTERPART, NO_PROSE = "no file of that name on the other side", "no document"
_PLACES = [f"{side}_{key}" for side in SIDES for key in ("file", "line")]
# A pair under this posterior is not worth a person's look.
_POSSIBLE = 0.2
# Where this share of both documents' paragraphs is one sentence, their maker has split them.
_SPLIT = 0.6


class Passage(NamedTuple):
    text: str = ""
    path: Path | None = None
    line: int = 0

    @property
    def place(self) -> str:
        return file_name(self.path) + f", line {self.line}" * bool(self.line) if self.path else ""


class Match(NamedTuple):
    """A pair, or with a `fault` something that is left out, which may have one side only."""

    source: Passage
    target: Passage
    confidence: float = 0.0
    fault: str = ""
    follows: bool = False  # the sentence before has no translation either


def _alone(side: int, passage: Passage, fault: str) -> Match:
    return Match(Passage(), passage, fault=fault) if side else Match(passage, Passage(), fault=fault)


class _Document(NamedTuple):
    path: Path
    sentences: Sequence[Sentence]

    def passage(self, start: int, stop: int) -> Passage:
        text = "".join(own.text for own in self.sentences[start:stop])
        return Passage(text.strip(), self.path, self.sentences[start].line)

    @property
    def is_split(self) -> bool:
        ends = np.flatnonzero([own.last for own in self.sentences])
        return bool(np.mean(np.diff(ends, prepend=-1) == 1) >= _SPLIT)


class _Span(NamedTuple):
    chance: float
    source: range
    target: range


def _read(paths: Sequence[Path], language: str, given: Tokeniser | Settings, whole: bool, seed: int) -> list[_Document]:
    texts = [read_paragraphs(path, language, not whole) for path in progress(paths, "reading")]
    lines = (Line(text_of_paragraph(own)) for own in chain(*texts))
    tokeniser = given if isinstance(given, Tokeniser) else rough_tokeniser(given, lines, seed)
    found = []
    for path, paragraphs in zip(paths, texts, strict=True):
        sentences = list[Sentence]()
        for paragraph in progress(paragraphs, f"splitting {path.name}"):
            sentences += sentences_of(paragraph, tokeniser, whole)
            if len(sentences) > MOST_SENTENCES:
                cause = f"over the limit of {MOST_SENTENCES:,} sentences; cut both documents into chapters"
                raise FileError(path, sentences[MOST_SENTENCES].line, cause)
        for own in (own for own in sentences if len(own.tokens) > MAX_TOKENS):
            raise FileError(path, own.line, f"a sentence of over {MAX_TOKENS:,} tokens; put each on its own line")
        found.append(_Document(path, sentences))
    return found


def _side(documents: Sequence[_Document]) -> Side:
    sentences = [own for document in documents for own in document.sentences]
    characters = np.array([len("".join(own.text.split())) for own in sentences])
    sizes = np.array([len(own.sentences) for own in documents])
    return Side(
        encode(own.tokens for own in sentences),
        characters,
        np.array([own.last for own in sentences]),
        offsets_of(sizes),
    )


def _rejoined(spans: Sequence[_Span], source: _Document, target: _Document) -> list[_Span]:
    """With one pair for those that share a line on both sides, where our cut may be at an abbreviation."""
    found = list(spans[:1])
    for span in spans[1:]:
        chance, ours, theirs = found[-1]
        touching = (ours.stop, theirs.stop) == (span.source.start, span.target.start)
        if touching and not (source.sentences[ours[-1]].last or target.sentences[theirs[-1]].last):
            found[-1] = _Span(
                min(chance, span.chance), range(ours[0], span.source.stop), range(theirs[0], span.target.stop)
            )
        else:
            found.append(span)
    return found


def _matches(documents: Sequence[_Document], spans: Sequence[_Span], least: float) -> Iterator[Match]:
    """Every sentence is in just one. Of rival pairs, the likeliest is named."""
    free, chosen = [set(range(len(own.sentences))) for own in documents], []
    for span in sorted(spans, key=lambda own: -own.chance):
        if free[0].issuperset(span.source) and free[1].issuperset(span.target):
            chosen.append(span)
            free[0].difference_update(span.source)
            free[1].difference_update(span.target)
    chosen.sort(key=lambda own: own.source.start)
    kept = [own for own in chosen if own.chance > least]
    kept = _rejoined(kept, *documents) if all(own.is_split for own in documents) else kept
    for chance, *sides in [*kept, *(own for own in chosen if own.chance <= least)]:
        ours, theirs = (document.passage(own.start, own.stop) for document, own in zip(documents, sides, strict=True))
        yield Match(ours, theirs, chance, DOUBTFUL if chance <= least else COPIED * (ours.text == theirs.text))
    for side, (document, places) in enumerate(zip(documents, free, strict=True)):
        for at in sorted(places):
            yield _alone(side, document.passage(at, at + 1), UNPAIRED)._replace(follows=at - 1 in places)


def collate(
    paths: Sequence[Sequence[Path]],
    languages: Sequence[str],
    tokenisers: Sequence[Tokeniser | Settings],
    lexicon: Sequence[Entry] = (),
    encoder: Encoder | None = None,
    least: float = LEAST,
    whole: bool = False,
    seed: int = 1,
    threads: int = 1,
) -> Iterator[Match]:
    """`paths` are each side's files. A tokeniser is learned from them, where just its settings are given.

    A `whole` line or paragraph is taken as one sentence.
    """
    prose = [
        [own for own in side if len(side) == 1 or is_prose(own, code)]
        for side, code in zip(paths, languages, strict=True)
    ]
    matched, single = counterparts(prose[0], prose[1], languages) if all(prose) else ([], [])
    if not matched:
        some = " and ".join(file_name(side[0]) for side in paths)
        raise AdikaError(f"no two documents have matching names, such as {some}; name them alike")
    for side, (given, read) in enumerate(zip(paths, map(set, prose), strict=True)):
        faults = dict.fromkeys(read.intersection(single), NO_COUNTERPART) | dict.fromkeys(set(given) - read, NO_PROSE)
        for path, fault in sorted(faults.items()):
            yield _alone(side, Passage("", path), fault)
    sides = zip(zip(*matched, strict=True), languages, tokenisers, strict=True)
    pairs = list(zip(*(_read(*own, whole, seed) for own in sides), strict=True))
    for pair in (pair for pair in pairs if not all(own.sentences for own in pair)):
        if len(pairs) == 1:
            raise AdikaError(f"{next(file_name(own.path) for own in pair if not own.sentences)} has no text")
        yield from _matches(pair, [], least)
    if not (pairs := [pair for pair in pairs if all(own.sentences for own in pair)]):
        return
    documents = list(zip(*pairs, strict=True))
    source, target = map(_side, documents)
    words = ([own.text.split() for document in side for own in document.sentences] for side in documents)
    beads = align_sentences(source, target, lexicon, [Meaning(encoder, *words)] if encoder else [], threads).pairs(
        _POSSIBLE
    )
    bounds = np.searchsorted(beads.source, source.documents, "right")
    for at, pair in enumerate(pairs):
        own = beads.chosen(np.arange(bounds[at], bounds[at + 1]))
        ranges = (
            map(range, *np.subtract(own.spans(side), text.documents[at])) for side, text in enumerate((source, target))
        )
        yield from _matches(pair, list(map(_Span, own.chance.tolist(), *ranges)), least)


def table_of(matches: Iterable[Match], faults: bool, name: Path) -> bytes:
    """The pairs, or else what is left out. It is TSV with a spreadsheet's quotes, unless it is named as a workbook."""
    rows = [[*SIDES, "confidence", *_PLACES, *["reason"] * faults]]
    for source, target, confidence, fault, _ in (own for own in matches if bool(own.fault) == faults):
        places = [str(cell or "") for own in (source, target) for cell in (own.path, own.line)]
        rows.append([source.text, target.text, f"{confidence:.3f}" * bool(confidence), *places, *[fault] * faults])
    if name.suffix.lower() == ".xlsx":
        return workbook_of(iter(rows), len(rows[0]))
    csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def left_out(matches: Iterable[Match]) -> Iterator[str]:
    """The places of what is left out. A run of sentences with no translation is named once."""
    runs: list[tuple[Match, list[Passage]]] = []
    for match in (own for own in matches if own.fault):
        passage = match.source if match.source.path else match.target
        if match.follows:
            runs[-1][1].append(passage)
        else:
            runs.append((match, [passage]))
    for match, passages in runs:
        places = " and ".join(filter(None, (match.source.place, match.target.place)))
        more = f" for {len(passages):,} sentences, up to line {passages[-1].line}" * (len(passages) > 1)
        text = f": {passages[0].text[:40]}{'...' * bool(passages[0].text[40:])}" * bool(passages[0].text)
        yield f"{places}: {match.fault}{f' ({match.confidence:.2f})' * (match.fault == DOUBTFUL)}{more}{text}"


def summary(matches: Sequence[Match]) -> str:
    counts = Counter(own.fault for own in matches)
    size, faults = counts.pop("", 0), ", ".join(f"{count:,} ({fault})" for fault, count in counts.items())
    return f"{size:,} pair{'s' * (size != 1)} of sentences. Left out: {faults or 'nothing'}"


def pair_documents(
    part: Settings, tokenisers: Sequence[Settings], seed: int, out: Path, rest: Path, threads: int
) -> None:
    """The workflow's stage, for a part of a config."""
    own = Part(**part)
    paths = [own.paths(pattern) for pattern in (own.source, own.target)]
    matches = list(collate(paths, own.languages, tokenisers, seed=seed, threads=threads))
    note(f"{own.name}: {summary(matches)}")
    if all(match.fault for match in matches):
        raise AdikaError(f"no sentence of {own.source} has a sure translation in {own.target}; check that they match")
    for path, faults in ((rest, True), (out, False)):
        with create(path) as stream:
            stream.write(table_of(matches, faults, path))
