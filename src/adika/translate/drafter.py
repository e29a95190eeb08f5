"""Translating passages with a model folder, its corrections and a user's terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.decode.decoder import MAX_TOKENS, Decoder, Translation
from adika.decode.features.cache import Cache
from adika.decode.options import Sentence
from adika.formats.reading import Request
from adika.formats.registry import Pair
from adika.store.layout import MANIFEST
from adika.store.manifest import languages_in
from adika.store.model import open_model
from adika.support.files import read_json
from adika.support.jit import Array
from adika.support.progress import note
from adika.text.encoded import require_short
from adika.text.placeholders import is_positional
from adika.translate.confidence import DRAWS, confidences, signs_of
from adika.translate.details import Draft, DraftWord
from adika.translate.doubts import Languages, require_placeholders
from adika.translate.memory import Memory
from adika.translate.postedit import Drafted
from adika.translate.rendering import Rendered, Renderer
from adika.translate.terms import Entry, Terms, term_pairs
from adika.translate.translator import Finisher
from adika.translate.units import Unit, units_of


class Passage(NamedTuple):
    text: str
    path: Path
    line: int


class Job(NamedTuple):
    """What holds for all the passages of a call."""

    terms: Terms | None = None
    whole: bool = True  # a passage is decoded as one sentence
    alternatives: int = 0
    weighed: bool = False  # its words' signs are wanted


class Outcome(NamedTuple):
    best: Rendered
    alternatives: list[str]
    signs: Array  # [the decoder's words, signs], if they were wanted


def _keeps_order(units: Sequence[Unit], translation: Translation) -> bool:
    starts = [start for start, *_ in translation.origins]
    places = [start for start in starts if units[start].origin == "copied" and is_positional(units[start].own)]
    return places == sorted(places)


class Drafter:
    def __init__(self, model: Path, threads: int, languages: Sequence[str] | None = None) -> None:
        self._configuration, self._tokenisers = open_model(model)
        self._threads, self.memory = threads, Memory(model, self._tokenisers)
        self.languages = languages or languages_in(read_json(model / MANIFEST))
        self._configuration.load()
        self.folder, self._languages = model.resolve(), Languages(model.resolve(), self._tokenisers)
        self._finisher = Finisher(self._tokenisers[0], self._tokenisers[1], self._configuration.recaser)

    def terms(self, entries: Iterable[Entry]) -> Terms:
        return Terms(entries, self._tokenisers[0])

    def read_terms(self, paths: Sequence[Path], columns: Sequence[str] = (), as_is: bool = False) -> Terms:
        """From word lists in any format. One whose sides seem exchanged is refused, unless taken `as_is`."""
        entries: list[Entry] = []
        for path in paths:
            pairs = list(term_pairs(Request(path, self.languages or ("", ""), columns, words=True, say=note)))
            if not as_is:
                self._languages.require_order([own for own in pairs if own.target.strip()], sentences=False)
            entries += [(own.source, [form for form in own.target.split("|") if form.strip()]) for own in pairs]
        return self.terms(entries)

    def _decoded(
        self, decoder: Decoder, given: Sequence[tuple[Sequence[Unit], Sentence]], job: Job
    ) -> Iterator[tuple[list[Translation], list[Translation]]]:
        """A sentence whose placeholders would change places is translated again, without reordering."""
        sizes = 1 + 2 * job.alternatives, DRAWS * job.weighed
        monotone = Decoder(replace(decoder.configuration, distortion_limit=0), 1)
        for (units, sentence), (best, drawn) in zip(
            given, decoder.sampled([own for _, own in given], *sizes), strict=True
        ):
            if not _keeps_order(units, best[0]):
                [(best, drawn)] = monotone.sampled([sentence], *sizes)
            yield [own for own in best if _keeps_order(units, own)], drawn

    def run(self, passages: Sequence[Passage], job: Job) -> Iterator[Outcome]:
        """A passage that is too long is refused before any is translated."""
        self.memory.refresh()
        configuration = self._configuration
        if self.memory.records:
            cache = Cache.of(self.memory.occurrences, configuration.unit)
            configuration = replace(configuration, features=[*configuration.features, cache])
        split = [units_of(own.text, self._tokenisers[0], job.terms, self.memory.find, job.whole) for own in passages]
        for (_, path, line), sentences in zip(passages, split, strict=True):
            require_short(path, np.array([max(map(len, sentences), default=0)]), MAX_TOKENS, line)
        renderers = [Renderer(sentences, self._finisher) for sentences in split]
        given = [
            pair
            for own, renderer in zip(split, renderers, strict=True)
            for pair in zip(own, renderer.sentences, strict=True)
        ]
        decoded, casing = self._decoded(Decoder(configuration, self._threads), given, job), self.memory.casing
        for renderer in renderers:
            found = list(islice(decoded, len(renderer.sentences)))
            ranks = range(max((len(best) for best, _ in found), default=1))
            chosen = ([best[min(rank, len(best) - 1)] for best, _ in found] for rank in ranks)
            first, *others = (renderer.render(own, casing) for own in chosen)
            texts = list(dict.fromkeys(own.text for own in (first, *others)))[1 : 1 + job.alternatives]
            parts = zip(renderer.sentences, found, strict=True) if job.weighed else ()
            signs = [signs_of(configuration, sentence, best[0], drawn) for sentence, (best, drawn) in parts]
            yield Outcome(first, texts, np.concatenate(signs or [np.empty((0, 0))]))

    def learn(self, pairs: Sequence[Pair], as_is: bool) -> int:
        """Returns how many there were. If one is doubtful, none is learned, unless they are to be taken `as_is`."""
        if not as_is:
            self._languages.require_order(
                whole := [own for own in pairs if all(map(str.strip, own[:2]))], sentences=True
            )
            for pair in whole:
                require_placeholders(pair)

        def drafted(sources: Sequence[str]) -> Iterator[Drafted]:
            outcomes = self.run([Passage(own, Path(), 0) for own in sources], Job())
            return ([(word.text, word.links) for word in own.best.words] for own in outcomes)

        return self.memory.learn(pairs, drafted)

    def translate(self, passages: Sequence[Passage], terms: Terms | None) -> Iterator[str]:
        return (own.best.text for own in self.run(passages, Job(terms)))

    def drafts(self, passages: Sequence[Passage], terms: Terms | None, alternatives: int) -> Iterator[Draft]:
        outcomes = self.run(passages, Job(terms, alternatives=alternatives, weighed=True))
        for (text, _, _), (best, others, signs) in zip(passages, outcomes, strict=True):
            chances, words, end = confidences(signs), [], 0
            for gap, word, origin, links, _, place in best.words:
                start, end = end + len(gap), end + len(gap + word)
                words.append(DraftWord(word, start, end, list(links), origin, 1.0 if place is None else chances[place]))
            yield Draft(text, best.text, [text[a:b] for a, b in best.source], best.source, words, others)
