"""A word's candidate translations, and what each signal says of them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.prior.company import Company
from adika.prior.forms import Forms
from adika.prior.nearest import Nearest, largest, letter_runs, nearest
from adika.prior.signals import Pairs, Signals, cosines
from adika.prior.spelling import log_odds
from adika.prior.vectors import Space, rows_or_zeros, unit
from adika.support.jit import Array

# The commonest target words that are searched by spelling, and by use.
_SPELLED, _USED = 50_000, 25_000
# Source words are classed by these parts, and target words by their last two letters.
_PARTS = (slice(2), slice(4), slice(-3, None))
_SOURCE_CLASSES, _TARGET_CLASSES = 300, 60
SIGNALS = ("spelling", "use", "forms")


class Candidates(NamedTuple):
    targets: Array  # [words, candidates], with -1 for an empty place
    features: Array  # [words, candidates, features]. The first three are the SIGNALS.


def _classes(words: Sequence[str], part: slice, count: int) -> Array:
    """Numbers for the commonest spellings of this part of a word, and `count` for all others."""
    parts = [word[part] for word in words]
    number = {own: place for place, (own, _) in enumerate(Counter(parts[:_USED]).most_common(count))}
    return np.array([number.get(own, count) for own in parts])


class Words:
    """What the search needs that is the same whichever words are hidden."""

    def __init__(self, signals: Signals, translations: Pairs, names: Sequence[Collection[str]]) -> None:
        source, target = signals.source, signals.target
        self.lexicon = coo_array(
            (translations.weight, translations[:2]), (len(source.words), len(target.words))
        ).tocsr()
        self.forms = Forms(source)
        self.company = Company(source, target, self.lexicon)
        self.counts = [np.log1p(side.heard, dtype=np.float32) for side in (source, target)]
        self.names = [
            np.array([word in own for word in side.words]) for side, own in zip((source, target), names, strict=True)
        ]
        self.barred = np.where([word.isalpha() for word in target.words], 0, -np.inf)
        self.source_classes = [_classes(source.bare, part, _SOURCE_CLASSES) for part in _PARTS]
        self.endings = _classes(target.bare, slice(-2, None), _TARGET_CLASSES)
        self.stems = np.unique([word[:4] for word in target.bare], return_inverse=True)[1]
        self.to_stem = coo_array((np.ones(len(self.stems)), (np.arange(len(self.stems)), self.stems))).tocsr()


class _Signal(NamedTuple):
    lists: list[Nearest]
    # Given each candidate's row and target: the strengths, which are also compared within a word, and other features.
    features: Callable[[Array, Array], tuple[list[Array], list[Array]]]


class Search:
    """Searches with signals that were learned from the `known` translations alone."""

    def __init__(self, signals: Signals, words: Words, known: Pairs) -> None:
        self._signals, self._words = signals, words
        source, target = signals.source, signals.target
        self._runs = letter_runs([*target.bare[:_SPELLED], *signals.spelling.rewritten()], range(2, 4))
        self._trust = source.seen / (source.seen + 1)
        self._affixes = []
        for classes in words.source_classes:
            shape = _SOURCE_CLASSES + 1, _TARGET_CLASSES + 1
            counts = coo_array((known.weight, (classes[known.source], words.endings[known.target])), shape).toarray()
            chance = (counts.sum(axis=0) + 1) / (counts.sum() + shape[1])
            self._affixes.append(np.log((counts / chance + 20) / (counts.sum(axis=1, keepdims=True) + 20)))
        # A target word that other source words already account for is a less likely translation.
        rates = known.weight * source.heard[known.source] / max(source.heard.sum(), 1)
        self._taken = np.log1p(1e7 * np.bincount(known.target, rates, len(target.words)))

    def _spelling(self, f: Array) -> _Signal:
        signals, words = self._signals, self._words
        counts = words.counts[1][:_SPELLED]
        near = nearest(self._runs[len(counts) + f], self._runs[: len(counts)], 0.015 * counts, 60)
        odds = log_odds(signals.spelling.edits, np.repeat(f, 60), near.words.ravel()).reshape(near.words.shape)
        best = largest(odds + 0.5 * counts[near.words] + np.minimum(near.scores, 0), np.zeros(60), 12)

        def features(row: Array, e: Array) -> tuple[list[Array], list[Array]]:
            odds = log_odds(signals.spelling.edits, f[row], e)
            length = np.exp(np.maximum(signals.length[0][f[row]], signals.length[1][e]))
            return [np.clip(odds, -4, 15) / 5], [np.maximum(odds, 0) / length]

        return _Signal([best._replace(words=np.take_along_axis(near.words, best.words, axis=1))], features)

    def _votes(self, voters: Nearest) -> _Signal:
        """The translations of like words. A vote counts also for the words that start alike, or are used alike."""
        words, space = self._words, self._signals.space
        votes = voters.matrix(voters.scores * self._trust[voters.words], len(self._trust)) @ words.lexicon
        votes, stems = votes.sorted_indices(), (votes @ words.to_stem).sorted_indices()
        centres = unit(votes[:, : len(space.target)].astype(np.float32) @ space.target) if space else None

        def features(row: Array, e: Array) -> tuple[list[Array], list[Array]]:
            like = [cosines(centres, space.target, row, e)] if space and centres is not None else []
            return [np.log1p(30 * stems[row, words.stems[e]]) / 3, np.log1p(30 * votes[row, e])], like

        lists = [largest(votes, words.barred, 6)]
        if space and centres is not None:
            lists.append(nearest(centres, space.target[:_USED], self._bonus(space, 0), 6))
        return _Signal(lists, features)

    def _bonus(self, space: Space, crowding: float) -> Array:
        size = len(space.target[:_USED])
        return (
            0.025 * self._words.counts[1][:size] - crowding * space.target_crowding[:size] + self._words.barred[:size]
        )

    def _use(self, f: Array, relatives: Nearest, space: Space) -> list[_Signal]:
        """A rare word's own vector says little, so its relatives' are added to it."""
        source = self._signals.source
        trust = (source.heard / (source.heard + 20)).astype(np.float32)
        kin = relatives.matrix(relatives.scores * trust[relatives.words], len(trust))[:, : len(space.source)]
        borrowed = kin.astype(np.float32) @ space.source
        vectors = unit(4 * trust[f, None] * rows_or_zeros(space.source, f) + borrowed)

        def features(row: Array, e: Array) -> tuple[list[Array], list[Array]]:
            others = [space.target_crowding.take(e, mode="clip"), np.log1p(np.linalg.norm(borrowed, axis=1))[row]]
            return [3 * cosines(vectors, space.target, row, e), self._words.company.fit(f[row], e)], others

        found = [_Signal([nearest(vectors, space.target[:_USED], self._bonus(space, 0.5), 22)], features)]
        if len(known := np.flatnonzero(source.seen[: len(space.source)])):
            near = nearest(vectors, space.source[known], np.zeros(len(known)), 10)
            # A word does not vote for itself, so a known one is a fair example of an unknown one.
            weights = np.maximum(near.scores, 0) ** 4 * (known[near.words] != f[:, None])
            found.append(self._votes(Nearest(known[near.words], weights)))
        return found

    def _shape(self, f: Array, e: Array) -> list[Array]:
        signals, words = self._signals, self._words
        counts = words.counts[0][f], words.counts[1][e]
        return [
            *counts,
            np.abs(counts[0] - counts[1]),
            signals.length[0][f],
            signals.length[1][e],
            words.names[0][f],
            words.names[1][e],
            words.counts[1][signals.same[f]] * (signals.same[f] >= 0),
            self._taken[e],
            *(lifts[own[f], words.endings[e]] for lifts, own in zip(self._affixes, words.source_classes, strict=True)),
        ]

    def candidates(self, f: Array) -> Candidates:
        signals = self._signals
        relatives = self._words.forms.relatives(f)
        relatives = relatives._replace(scores=(relatives.scores / 0.3) ** 3 * (signals.without != "forms"))
        silent = _Signal([], lambda row, _: ([np.zeros(len(row))], []))
        use, *by_use = self._use(f, relatives, signals.space) if signals.space else [silent]
        found = [silent if signals.without == "spelling" else self._spelling(f), use, self._votes(relatives), *by_use]
        lists = [np.where(np.isfinite(own.scores), own.words, -1) for signal in found for own in signal.lists]
        targets = np.sort(np.hstack(lists), axis=1)
        repeated = np.diff(targets, axis=1, prepend=-1) == 0
        targets[repeated | (targets == signals.same[f, None]) | (self._words.barred[targets] < 0)] = -1
        allowed = targets >= 0
        row, e = allowed.nonzero()[0], targets[allowed]
        strengths, others = zip(*(signal.features(row, e) for signal in found), strict=True)
        columns = [*(own[0] for own in strengths), *(column for own in strengths for column in own[1:])]
        compared = len(columns)
        columns += [*(column for own in others for column in own), *self._shape(f[row], e)]
        features = np.zeros((*targets.shape, len(columns) + compared), np.float32)
        features[allowed, : len(columns)] = np.column_stack(columns)
        features[..., len(columns) :] = features[..., :compared].max(
            1, keepdims=True, where=allowed[..., None], initial=-1
        )
        return Candidates(targets, features)
