"""Translations for the words that the parallel text has seldom or never."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.special import softmax

from adika.prior.nearest import Nearest, largest, letter_runs, nearest
from adika.prior.ranker import fit
from adika.prior.signals import Pairs, Signals, cosines
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import ordered_map, spans

# The commonest words that get translations, and that are searched for them.
_SOURCES, _TARGETS = 100_000, 30_000
_KNOWN_NEIGHBOURS = 10


class _Candidates(NamedTuple):
    """[words, candidates]. A word's last candidate stands for every translation that is not among the others."""

    targets: Array  # -1 for the last, and for one that is ruled out
    features: Array
    offsets: Array


def _neighbours(signals: Signals, words: Array, known: Array, threads: int) -> Iterator[csr_array]:
    """[words, source words] for each way to be like a known word: in form, in use, and in both."""
    source, space = signals.source, signals.space

    def among(queries: Array | csr_array, others: Array | csr_array, names: Array) -> Nearest:
        found = nearest(queries, others, np.zeros(len(names)), _KNOWN_NEIGHBOURS, threads)
        # A word is not its own neighbour, so a known one is a fair example of an unknown one.
        return Nearest(names[found.words], np.maximum(found.scores, 0) * (names[found.words] != words[:, None]))

    def votes(found: Nearest, strength: Array) -> csr_array:
        seen = source.seen[found.words]
        return found.matrix(strength * seen / (seen + 1), len(source.words))

    runs = letter_runs([source.words[word] for word in (*words, *known)], range(3, 6))
    forms = among(runs[: len(words)], runs[len(words) :], known)
    yield votes(forms, forms.scores**4)
    if space and len(known := known[known < len(space.source)]):
        used = among(space.of_source(words), space.source[known], known)
        yield votes(used, used.scores**4)
        both = np.maximum(words[:, None], forms.words) < len(space.source)
        alike = cosines(space.source, space.source, (words[:, None] * both).ravel(), (forms.words * both).ravel())
        yield votes(forms, (forms.scores * np.maximum(alike.reshape(both.shape), 0) * both) ** 2)


def _searches(signals: Signals, words: Array, threads: int) -> Iterator[Nearest]:
    """The target words that are nearest in spelling, and in the shared space. Commoner ones are favoured."""
    target, space = signals.target, signals.space
    frequency = np.log(target.counts[:_TARGETS])
    rewritten = signals.spelling.rewritten()
    runs = letter_runs([*(rewritten[word] for word in words), *target.words[:_TARGETS]], range(2, 4))
    yield nearest(runs[: len(words)], runs[len(words) :], 0.02 * frequency, 15, threads)
    if space:
        bonus = 0.01 * frequency[: len(space.target)] - space.target_crowding[:_TARGETS] / 2
        yield nearest(space.of_source(words), space.target[:_TARGETS], bonus, 30, threads)


class _Search:
    def __init__(self, signals: Signals, lexicon: csr_array, words: Array, threads: int) -> None:
        self._signals, self._words = signals, words
        known, targets = np.flatnonzero(np.diff(lexicon.indptr)), np.arange(lexicon.shape[1])
        votes = [like @ lexicon for like in _neighbours(signals, words, known, threads)]
        lists = [*_searches(signals, words, threads), *(largest(own, np.zeros(len(targets)), 8) for own in votes)]
        self._listed = np.sort(np.hstack([np.where(np.isfinite(own.scores), own.words, -1) for own in lists]), axis=1)
        # A vote for a word also counts, as a feature of its own, for the words that start alike.
        stems = np.unique([word[:4] for word in signals.target.words], return_inverse=True)[1]
        to_stem = coo_array((np.ones(len(stems)), (targets, stems))).tocsr()
        self._votes = [(own.sorted_indices(), targets) for own in votes]
        self._votes += [((own @ to_stem).sorted_indices(), stems) for own in votes]

    def candidates(self, rows: Array) -> _Candidates:
        listed = self._listed[rows]
        listed[np.diff(listed, axis=1, prepend=-1) == 0] = -1
        row, e = np.repeat(rows, listed.shape[1]), np.maximum(listed, 0).ravel()
        frequency = np.log(self._signals.target.counts[e])
        columns = [
            self._signals.features(self._words[row], e),
            frequency,
            np.maximum(frequency - 7, 0),
            np.ones(len(e)),
        ]
        for votes, column in self._votes:
            found = votes[row, column[e]]
            columns += [np.log1p(300 * found), 3 * np.sqrt(found)]
        last = (0, 0), (0, 1)
        return _Candidates(
            np.pad(listed, last, constant_values=-1),
            np.pad(np.column_stack(columns).reshape(*listed.shape, -1), (*last, (0, 0))),
            np.pad(np.where(listed >= 0, 0, -np.inf), last),
        )


def induce(signals: Signals, known: Pairs, threads: int) -> Pairs:
    """P(e|f) from the signals alone. A word's pairs sum to the chance that its translation is among them."""
    source = signals.source
    words = np.flatnonzero((source.counts > 1) | (source.seen > 0))[:_SOURCES]
    lexicon = coo_array((known.weight, known[:2]), (len(source.words), len(signals.target.words))).tocsr()
    # The hidden words that the monolingual text uses too are the most like those whose translations are wanted.
    taught = np.flatnonzero((signals.hidden & (source.counts - source.seen >= 3))[words])
    if not len(taught) or not lexicon.nnz:
        return known.where(np.zeros(len(known.source), np.bool_))
    search = _Search(signals, lexicon, words, threads)
    examples, answers = search.candidates(taught), lexicon[words[taught]]
    truth = answers[np.arange(len(taught))[:, None], examples.targets].toarray() * (examples.targets >= 0)
    truth[:, -1] = np.maximum(answers.sum(axis=1) - truth.sum(axis=1), 0)
    weights = fit(examples.features, examples.offsets, truth, np.zeros(examples.features.shape[2]))

    def chunk(span: tuple[int, int]) -> Pairs:
        found = search.candidates(np.arange(*span))
        chances = softmax(found.features @ weights + found.offsets, axis=1)
        kept = (found.targets >= 0) & (chances > 1e-3)
        return Pairs(words[span[0] + kept.nonzero()[0]], found.targets[kept], chances[kept])

    chunks = spans(len(words), 2000)
    parts = progress(ordered_map(chunk, chunks, threads), "inducing translations", len(chunks))
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))
