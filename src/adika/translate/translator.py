"""The one way from raw text to its translation, for the workflow's scores, the commands, Python and the server.

A passage is split into sentences of tokens, with one token for each protected span, term and corrected sentence. Those
are decoded, and the result is written as the target language's text is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.decoder import Decoder
from adika.decode.features.cache import Cache
from adika.decode.features.names import Names
from adika.decode.options import Sentence
from adika.decode.translation import Translation
from adika.store.folder import Folder
from adika.store.model import open_model
from adika.support.jit import Array
from adika.support.threads import spans
from adika.text.arrays import require_short
from adika.text.placeholders import is_positional
from adika.text.sentences import MAX_DECODED
from adika.translate.confidence import DRAWS, confidences, signs_of
from adika.translate.details import Draft, DraftWord
from adika.translate.memory import Memory
from adika.translate.rendering import Prepared, Rendered
from adika.translate.tags import with_tags
from adika.translate.terms import Entry, Terms
from adika.translate.units import Unit

_WRITTEN_AT_ONCE = 50  # passages


class Passage(NamedTuple):
    text: str
    path: Path
    line: int


class Job(NamedTuple):
    """What holds for all the passages of a call."""

    terms: Terms | None = None
    alternatives: int = 0
    weighed: bool = False  # its words' signs are wanted


class Outcome(NamedTuple):
    best: Rendered
    alternatives: list[str]
    signs: Array  # [the decoder's words, signs], if they were wanted


class Engine(Protocol):
    """A decoder: adika's own, or Moses."""

    def sampled(
        self, sentences: Sequence[Sentence], wanted: int, draws: int
    ) -> Iterable[tuple[list[Translation], list[Translation]]]: ...


def _keeps_order(units: Sequence[Unit], translation: Translation) -> bool:
    starts = [start for start, *_ in translation.origins]
    places = [start for start in starts if units[start].origin == "copied" and is_positional(units[start].own)]
    return places == sorted(places)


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
        found = self._engine(configuration, self._threads).sampled([own for _, own in given], *sizes)
        for (units, sentence), (best, drawn) in zip(given, found, strict=True):
            if not _keeps_order(units, best[0]):
                [(best, drawn)] = self._engine(replace(configuration, distortion_limit=0), 1).sampled(
                    [sentence], *sizes
                )
            yield [own for own in best if _keeps_order(units, own)], drawn

    def translate(self, passages: Sequence[Passage], job: Job) -> Iterator[Outcome]:
        """A passage with a sentence that is too long is refused before any is translated."""
        self.memory.refresh()
        configuration, casing = self.configuration, self.memory.casing
        if self.memory.records:
            cache = Cache.of(self.memory.occurrences, configuration.unit)
            configuration = replace(configuration, features=[*configuration.features, cache])
        prepared = [Prepared(own.text, self.tokenisers, job.terms, self.memory.find) for own in passages]
        for (_, path, line), own in zip(passages, prepared, strict=True):
            require_short(path, np.array([max(map(len, own.units), default=0)]), MAX_DECODED, line)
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
                yield Outcome(first, texts, np.concatenate(signs or [np.empty((0, 0))]))

    def drafts(self, passages: Sequence[Passage], terms: Terms | None, alternatives: int) -> Iterator[Draft]:
        outcomes = self.translate(passages, Job(terms, alternatives, weighed=True))
        for (text, _, _), (best, others, signs) in zip(passages, outcomes, strict=True):
            chances, words, end = confidences(signs), [], len(best.edges[0])
            for gap, word, origin, links, _, place in best.words:
                start, end = end + len(gap), end + len(gap + word)
                words.append(DraftWord(word, start, end, list(links), origin, 1.0 if place is None else chances[place]))
            yield Draft(
                text, best.text, [text[a:b] for a, b in best.source], best.source, words, others, list(best.dropped)
            )
