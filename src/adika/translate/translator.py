"""The one way from raw text to its translation, for the workflow's scores, the commands, Python and the server.

A passage is split into sentences of tokens, with one token for each protected span, term and known sentence. Those are
decoded, and the result is written as the target language's text is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.decoder import Decoder
from adika.decode.features.cache import Cache
from adika.decode.features.feature import FIRST_WORD
from adika.decode.features.names import Names
from adika.decode.features.rescoring import Rescorer
from adika.decode.options import FIRST_TABLE, Sentence
from adika.decode.translation import Translation
from adika.store.folder import Folder
from adika.store.model import open_model
from adika.support.jit import Array
from adika.support.threads import spans
from adika.text.arrays import require_short
from adika.text.placeholders import is_positional
from adika.text.sentences import MAX_DECODED
from adika.translate.completion import MAX_COMPLETED, Completer
from adika.translate.confidence import DRAWS, confidences, signs_of
from adika.translate.details import Draft, DraftWord, Match
from adika.translate.frames import Near
from adika.translate.fuzzy import differences
from adika.translate.lexicon_links import Linker
from adika.translate.memory import Memory
from adika.translate.rendering import Prepared, Rendered
from adika.translate.tags import with_tags
from adika.translate.terms import Entry, Terms
from adika.translate.units import Unit

_WRITTEN_AT_ONCE = 50  # passages
_KNOWN, _NEW, _FRAMED = _KINDS = range(3)  # of sentence
_COMPLETED = 8  # the passages whose searches are kept


class Passage(NamedTuple):
    text: str
    path: Path
    line: int


class Job(NamedTuple):
    """What holds for all the passages of a call."""

    terms: Terms | None = None
    alternatives: int = 0
    weighed: bool = False  # its words' signs are wanted
    rescored: bool = True  # there is time for any rescorers


class Outcome(NamedTuple):
    best: Rendered
    alternatives: list[str]
    signs: Array  # [the decoder's words, signs], if they were wanted
    matches: list[tuple[int, int, Near]]  # after the start and end of their sentences


class Engine(Protocol):
    """A decoder: adika's own, or Moses."""

    def sampled(
        self, sentences: Sequence[Sentence], wanted: int, draws: int
    ) -> Iterable[tuple[list[Translation], list[Translation]]]: ...


def _keeps_order(units: Sequence[Unit], translation: Translation) -> bool:
    starts = [start for start, *_ in translation.origins]
    places = [start for start in starts if units[start].origin == "copied" and is_positional(units[start].own)]
    return places == sorted(places)


def _as_prescribed(sentence: Sentence) -> Translation:
    """Of one that is a single unit with a single form."""
    words = list(sentence.forms[0][0])
    return Translation(words, [[0, 1, FIRST_TABLE, 0] for _ in words], np.empty(0), 0, [FIRST_WORD] * len(words))


def _kind(units: Sequence[Unit]) -> int:
    return _NEW if not any(own.pair for own in units) else _KNOWN if len(units) == 1 else _FRAMED


class Translator:
    """`weights` are a tuning run's, and `languages` take the place of the model's own codes."""

    def __init__(
        self,
        model: Path,
        threads: int,
        languages: Sequence[str] | None = None,
        weights: Path | None = None,
        engine: Callable[[Configuration, int], Engine] = Decoder,
    ) -> None:
        self.folder = Folder.model(model)
        self.configuration, self.tokenisers = open_model(self.folder, weights)
        self.languages, self.memory = languages or self.folder.languages, Memory(self.folder, self.tokenisers)
        self._threads, self._engine = threads, engine
        self._completers = lru_cache(_COMPLETED)(self._completer)

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.folder.lexicon)

    def terms(self, entries: Iterable[Entry]) -> Terms:
        """They match inflected forms too, if the model has learned some."""
        learned = (own.data[0].inflections for own in self.configuration.features if isinstance(own, Names))
        return Terms(entries, self.tokenisers[0], next(learned, None))

    def _decoded(
        self, configuration: Configuration, prepared: Sequence[Prepared], job: Job
    ) -> Iterator[tuple[list[Translation], list[Translation]]]:
        """A sentence whose placeholders would change places is translated again, without reordering."""
        sizes = 1 + 2 * job.alternatives, DRAWS * job.weighed
        given = [pair for own in prepared for pair in zip(own.units, own.sentences, strict=True)]
        in_order = replace(configuration, distortion_limit=0)
        known, free, framed = ([own for units, own in given if _kind(units) == kind] for kind in _KINDS)
        found = (
            (([_as_prescribed(own)], list[Translation]()) for own in known),
            iter(self._engine(configuration, self._threads).sampled(free, *sizes)),
            iter(self._engine(in_order, self._threads).sampled(framed, *sizes) if framed else ()),
        )
        for units, sentence in given:
            best, drawn = next(found[_kind(units)])
            if not _keeps_order(units, best[0]):
                [(best, drawn)] = self._engine(in_order, 1).sampled([sentence], *sizes)
            yield [own for own in best if _keeps_order(units, own)], drawn

    def _prepared(self, passage: Passage, terms: Terms | None, remembering: bool) -> Prepared:
        # Moses cannot be held to a frame.
        memory = self.memory.find, self.memory.recall, self.memory.nearest if self._engine is Decoder else None
        own = Prepared(passage.text, self.tokenisers, terms, *memory if remembering else (None,) * 3)
        require_short(passage.path, np.array([max(map(len, own.units), default=0)]), MAX_DECODED, passage.line)
        return own

    def _adapted(self, rescored: bool) -> Configuration:
        features = [own for own in self.configuration.features if rescored or not isinstance(own, Rescorer)]
        if self.memory.records:
            features.append(Cache.of(self.memory.occurrences, self.configuration.unit))
        return replace(self.configuration, features=features)

    def translate(self, passages: Sequence[Passage], job: Job) -> Iterator[Outcome]:
        """A passage with a sentence that is too long is refused before any is translated."""
        self.memory.refresh()
        configuration, casing = self._adapted(job.rescored), self.memory.casing
        prepared = [self._prepared(own, job.terms, True) for own in passages]
        decoded = self._decoded(configuration, prepared, job)
        for span in spans(len(prepared), _WRITTEN_AT_ONCE):
            group = [(own, list(islice(decoded, len(own.sentences)))) for own in prepared[slice(*span)]]
            ranks = [max((len(best) for best, _ in found), default=1) for _, found in group]
            chosen = [
                (passage, [best[min(rank, len(best) - 1)] for best, _ in found])
                for (passage, found), count in zip(group, ranks, strict=True)
                for rank in range(count)
            ]
            rendered = Prepared.render(chosen, configuration.recaser, casing)
            for (passage, found), count in zip(group, ranks, strict=True):
                first, *others = (with_tags(passage.text, passage.tags, own) for own in islice(rendered, count))
                texts = list(dict.fromkeys(own.text for own in (first, *others)))[1 : 1 + job.alternatives]
                parts = zip(passage.sentences, found, strict=True) if job.weighed else ()
                signs = [signs_of(configuration, sentence, best[0], drawn) for sentence, (best, drawn) in parts]
                yield Outcome(first, texts, np.concatenate(signs or [np.empty((0, 0))]), passage.matches)

    def drafts(self, passages: Sequence[Passage], terms: Terms | None, alternatives: int) -> Iterator[Draft]:
        outcomes = self.translate(passages, Job(terms, alternatives, weighed=True))
        for (text, _, _), (best, others, signs, near) in zip(passages, outcomes, strict=True):
            chances, words, end = confidences(signs), [], len(best.edges[0])
            for gap, word, origin, links, _, place, trust in best.words:
                start, end = end + len(gap), end + len(gap + word)
                confidence = round(float(trust), 3) if place is None else chances[place]
                words.append(DraftWord(word, start, end, list(links), origin, confidence))
            tokens, matches = [text[a:b] for a, b in best.source], [self._match(text, *own) for own in near]
            yield Draft(text, best.text, tokens, best.source, words, others, list(best.dropped), matches)

    def _match(self, text: str, start: int, end: int, near: Near) -> Match:
        found = differences([text[start:end], near.pair.source], self.tokenisers[0])
        placed = [(start + a, start + b, c, d) for a, b, c, d in found]
        return Match(start, end, *near.pair[:2], round(near.score, 3), placed)

    def _completer(self, passage: Passage, terms: Terms | None, _: object) -> Completer:
        own, configuration = self._prepared(passage, terms, True), self._adapted(False)
        units = [unit for sentence in own.units for unit in sentence]
        require_short(passage.path, np.array([sum(len(unit.words) for unit in units)]), MAX_COMPLETED, passage.line)
        # Else the draft is the best path of the completer's own search.
        special = own.tags or any(unit.origin for unit in units) or not units
        draft = next(self.translate([passage], Job(terms, rescored=False))).best if special else None
        if sum(unit.origin == "copied" and bool(is_positional(unit.own)) for unit in units) > 1:
            configuration = replace(configuration, distortion_limit=0)
        # Whoever types another translation of a known sentence needs its words one by one.
        own = self._prepared(passage, terms, False) if special else own
        return Completer(configuration, own, draft, self.tokenisers[1], self._spellings, self.memory)

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted({word for table in self.configuration.tables for word in table.data.spelled})

    def complete(self, passage: Passage, prefix: str, terms: Terms | None) -> str:
        """A translation that starts with `prefix`, which may end inside a word."""
        self.memory.refresh()
        return self._completers(passage, terms, self.memory.stamp).complete(prefix)
