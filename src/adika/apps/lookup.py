"""The translations of a word or phrase in a model folder or a saved aligner, with the evidence for each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from statistics import fmean

from adika.apps.details import Example, Translation
from adika.apps.offered import Served
from adika.apps.wordbook import Row, Shown, Wordbook, with_corrections
from adika.formats.lexicon import MOST, SIGNALS
from adika.phrases.spotting import spot
from adika.store.folder import Folder
from adika.support.files import split_words
from adika.text.marks import is_word, normalise, readable
from adika.translate.details import Draft
from adika.translate.translator import Passage, Translator

_OPEN_AT_ONCE = 8  # folders, each from one side


def _state(folder: Folder) -> tuple[int, ...]:
    """It changes when a run fills the folder again."""
    folder.require_lexicon()
    found = folder.lexicon.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns


@lru_cache(_OPEN_AT_ONCE)
def _wordbook(folder: Folder, reverse: bool, _state: object) -> Wordbook:
    return Wordbook(folder, reverse)


@lru_cache(_OPEN_AT_ONCE)
def _served(folder: Folder, _state: object) -> Served:
    return Served(Translator(folder.path, 1), None)


def _shortest(book: Wordbook, sentences: Iterable[Shown], count: int) -> list[Example]:
    distinct = {own.sides: own for own in sentences}.values()
    chosen = heapq.nsmallest(count, distinct, key=lambda own: len(readable(own.sides[:: book.step][0])))
    return [Example(*book.written(own)[:: book.step]) for own in chosen]


def _spotted(book: Wordbook, phrase: str, sentences: Iterable[Shown]) -> dict[str, list[Shown]]:
    """The translations that the links give to a phrase in these sentences, the commonest first."""
    wanted, found = phrase.split(" "), defaultdict(list)
    for sentence in sentences:
        (words, others), links = book.words(sentence), book.links(sentence)
        for start in (at for at in range(len(words)) if words[at : at + len(wanted)] == wanted):
            if own := spot(links, start, start + len(wanted)):
                found[readable(" ".join(others[own.start : own.stop]))].append(sentence)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _of_word(book: Wordbook, rows: Sequence[Row], sentences: Sequence[Shown], examples: int) -> Iterator[Translation]:
    word, together = rows[0].word, Counter[str]()
    linked: defaultdict[str, list[Shown]] = defaultdict(list)
    for sentence in sentences:
        words, others = book.words(sentence)
        together.update(set(others))
        for j in (j for i, j in book.links(sentence) if words[i] == word):
            linked[others[j]].append(sentence)
    signals = {row.translation: row.signals for row in book.rows_of(book.folder.induced, word)}
    for _, target, probability, expected, _ in rows:
        # A packed model may have no sentences.
        links = len(linked[target]) if sentences else expected
        evidence: dict[str, float] = {"links": links} if links else {}
        evidence |= {"sentences": together[target]} if together[target] and not evidence else {}
        if target in signals:
            strengths = dict(zip(SIGNALS, signals[target], strict=True))
            evidence |= {
                name: value for name, value in strengths.items() if value > 0 or value == max(strengths.values())
            }
        shown = _shortest(book, linked[target], examples)
        yield Translation(target, probability, evidence or {"decipherment": probability}, shown)


def _of_phrase(book: Wordbook, phrase: str, sentences: Sequence[Shown], examples: int) -> Iterator[Translation]:
    spotted = _spotted(book, phrase, sentences)
    total = sum(map(len, spotted.values()))
    for target, own in spotted.items():
        yield Translation(target, len(own) / total, {"links": len(own)}, _shortest(book, own, examples))


def _known(book: Wordbook, phrase: str, sentences: Sequence[Shown], examples: int) -> list[Translation]:
    """By the lexicon or else the links, and by the corrections. The likeliest is first."""
    rows, trained = book.rows_of(book.folder.lexicon, phrase), [own for own in sentences if not own.corrected]
    rows = sorted(rows, key=lambda row: -row.probability) if book.step < 0 else rows
    listed = _of_word(book, rows, trained, examples) if rows else _of_phrase(book, phrase, trained, examples)
    found = {own.target: own for own in islice(listed, MOST)}
    corrected = _spotted(book, phrase, (own for own in sentences if own.corrected))
    for target, own in corrected.items():
        old = found.get(target, Translation(target, 0, {}, []))
        shown = [*_shortest(book, own, examples), *old.examples][:examples]
        found[target] = replace(old, evidence={"corrections": len(own)} | old.evidence, examples=shown)
    chances = {target: own.probability for target, own in found.items() if own.probability or not corrected}
    mixed = with_corrections(chances, {target: len(own) for target, own in corrected.items()})
    return [replace(found[target], probability=chance) for target, chance in mixed.items()]


def _chosen_first(
    book: Wordbook, phrase: str, draft: Draft, known: list[Translation], sentences: Sequence[Shown], examples: int
) -> list[Translation]:
    """The decoder's choice may be none of the `known`: several words, say. A copy of an unknown word is no choice."""
    if not draft.words or not (known or any(word.origin != "copied" for word in draft.words)):
        return known
    tokeniser = book.tokenisers[1]
    # A word is translated as a sentence is, and so may gain a closing mark.
    *rest, last = (is_word(own.text) for own in draft.words)
    closed = rest and all(rest) and not last and is_word(draft.source_tokens[-1])
    translation = draft.translation[: draft.words[-2].end] if closed else draft.translation
    written, tokens = tokeniser.lower(translation), " ".join(tokeniser.fold(translation))
    spellings = written, readable(tokens)
    if not (first := next((own for own in known if readable(own.target) in spellings), None)):
        spotted = _spotted(book, phrase, sentences)
        linked = spotted.get(readable(tokens), [])
        shown = linked or [own for own in sentences if f" {tokens} " in f" {tokeniser.lower(own.sides[1])} "]
        evidence: dict[str, float] = {"links" if linked else "sentences": len(shown)} if shown else {}
        evidence["decoder"] = fmean(word.confidence for word in draft.words)
        share = len(linked) / max(sum(map(len, spotted.values())), 1)
        first = Translation(written, share, evidence, _shortest(book, shown, examples))
    return [first, *(own for own in known if own is not first)]


def look_up(folder: Folder, text: str, examples: int, reverse: bool, served: Served | None = None) -> list[Translation]:
    """First what the model translates it as, and then the rest by probability, for which case makes no difference.

    `served` is this model, if the caller has it open. A saved aligner translates nothing, and a model only one way.
    """
    book = _wordbook(folder, reverse, state := _state(folder))
    tokeniser, text = book.tokenisers[0], " ".join(text.split())
    spellings = text, " ".join(normalise(text).split()), " ".join(tokeniser(text))
    found, phrase, sentences = list[Translation](), "", list[Shown]()
    for phrase in filter(None, dict.fromkeys(map(tokeniser.lower, spellings))):
        if found := _known(book, phrase, sentences := book.having(phrase), examples):
            break
    if not (reverse or "models" in folder.manifest) and (found or sentences or len(split_words(phrase)) == 1):
        served = served or _served(folder, state)
        # Capitals throughout would make a word an acronym.
        usual = tokeniser.casing.get(phrase, tokeniser.lower(text)) if text.isupper() else text
        [draft] = served.translator.drafts([Passage(usual, Path("word"), 1)], served.terms, 0)
        found = _chosen_first(book, phrase, draft, found, sentences, examples)
    for at in islice((at for at, own in enumerate(found) if "corrections" not in own.evidence), 1):
        untranslated = _shortest(book, (own for own in sentences if not own.sides[1]), examples)
        found[at] = replace(found[at], examples=found[at].examples or untranslated)
    return found
