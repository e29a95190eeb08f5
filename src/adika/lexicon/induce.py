"""Bilingual lexicon induction from several signals, supervised by the links (Irvine and Callison-Burch 2013)."""

import copy
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adika.lexicon.candidates import SIGNALS, Candidates, Search, Words
from adika.lexicon.ranker import Examples, Ranker
from adika.lexicon.signals import RARE, Pairs, Signals
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import ordered_map, spans
from adika.text.marks import is_alphabetic

# The commonest monolingual words that get translations, and the most words that teach the ranker.
_SOURCES, _EXAMPLES = 100_000, 10_000
_LEAST_CHANCE = 1e-3
# An example weighs this much if all its sentences are unlike the monolingual text, and 1 if one is like it.
_UNLIKE = 0.15


class Induced(NamedTuple):
    pairs: Pairs  # weighted by P(e|f). A word's pairs sum to the chance that its translation is among them.
    evidence: Array  # [pairs, SIGNALS]
    weights: dict[str, list[float]]  # from each of the ranker's features to its hidden units


def induce(
    signals: Signals, translations: Pairs, domain: Array, names: Sequence[Collection[str]], seed: int, threads: int
) -> Induced:
    """`domain` sums, for each source word, its parallel sentences' chances of being in the monolingual text's domain.

    The words fall in two halves. Each is searched with signals that were learned without its rare words, so those
    show the ranker what an unseen word's translation looks like.
    """
    source, rng = signals.source, np.random.default_rng(seed)
    # The words past the monolingual text's were asked for, or are the parallel text's.
    wanted = (np.arange(len(source.words)) < _SOURCES) | (source.monolingual_counts == 0)
    wanted &= np.array([word[0].isalpha() or is_alphabetic(word) for word in source.words], np.bool_)
    weights = np.clip(domain, _UNLIKE, 1) * np.where((domain > _UNLIKE) | (source.monolingual_counts >= 3), 1, 0.2)
    linked = np.unique(translations.source[(wanted & (source.parallel_counts <= RARE))[translations.source]])
    taught = np.zeros(len(wanted), np.bool_)
    taught[linked[np.argsort(rng.exponential(size=len(linked)) / weights[linked] ** 2)[:_EXAMPLES]]] = True
    nothing = Induced(translations.where(np.zeros(len(translations.source), np.bool_)), np.empty((0, 0)), {})
    if not taught.any() or not len(source.vectors) or not len(signals.target.vectors):
        return nothing
    words, half = Words(signals, translations, names), rng.integers(2, size=len(wanted))

    def search_of(own: int) -> Search:
        hidden, learned = taught & (half == own), copy.copy(signals)
        learned.spelling = copy.copy(signals.spelling)
        learned.learn(translations, hidden, maps=True)
        return Search(learned, words, translations.where(~hidden[translations.source]))

    searches = list(ordered_map(search_of, (0, 1), threads))

    def chunks(chosen: Array) -> list[Array]:
        halves = (np.flatnonzero(chosen & (half == own)) for own in (0, 1))
        return [own[slice(*span)] for own in halves for span in spans(len(own), 1000)]

    def candidates(f: Array) -> Candidates:
        return searches[half[f[0]]].candidates(f)

    def examples() -> Iterator[Examples]:
        for f, found in zip(chunks(taught), ordered_map(candidates, chunks(taught), threads), strict=True):
            answers, allowed = words.lexicon[f], found.targets >= 0
            truth = answers[np.arange(len(f))[:, None], found.targets].toarray() * allowed
            total = answers.sum(axis=1)
            truth = np.column_stack([truth, np.maximum(total - truth.sum(axis=1), 0)])
            scale = np.clip(domain[f], _UNLIKE, 1) / np.maximum(total, 1)
            yield Examples(found.features, allowed, (truth * scale[:, None]).astype(np.float32))

    lessons = Examples(*map(np.concatenate, zip(*examples(), strict=True)))
    if not lessons.allowed.any():
        return nothing
    ranker = Ranker(lessons, seed)
    named = candidates(chunks(taught)[0][:1]).names

    def ranked(f: Array) -> tuple[Array, ...]:
        targets, features, _ = candidates(f)
        chances = ranker.chances(features, targets >= 0)
        kept = chances > _LEAST_CHANCE
        return f[kept.nonzero()[0]], targets[kept], chances[kept], features[kept][:, list(map(named.index, SIGNALS))]

    parts = progress(ordered_map(ranked, chunks(wanted), threads), "inducing translations", len(chunks(wanted)))
    *pairs, evidence = map(np.concatenate, zip(*parts, strict=True))
    rows = np.hstack([network.inner for network in ranker.networks]).tolist()
    return Induced(Pairs(*pairs), evidence, dict(zip(named, rows, strict=True)))
