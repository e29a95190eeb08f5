"""A word's candidate translations, and what each signal says of them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.lexicon.forms import Forms
from adika.lexicon.nearest import Nearest, Neighbours, largest, letter_runs
from adika.lexicon.neighbours import ContextModel
from adika.lexicon.signals import Pairs, Signals, cosines
from adika.lexicon.spelling import log_odds
from adika.lexicon.vectors import Space, rows_or_zeros
from adika.support.arrays import unit
from adika.support.jit import Array
from adika.text.marks import is_alphabetic

# The commonest target words that are searched by spelling, and by use.
_SPELLED, _USED = 50_000, 25_000
# Source words are classed by these parts, and target words by their last two letters.
_PARTS = {"first-two": slice(2), "first-four": slice(4), "last-three": slice(-3, None)}
_SOURCE_CLASSES, _TARGET_CLASSES = 300, 60
SIGNALS = ("spelling", "use", "forms")

# By name: a signal's strengths, which are also compared within a word, and its other features.
_Features = tuple[dict[str, Array], dict[str, Array]]


class Candidates(NamedTuple):
    targets: Array  # [words, candidates], with -1 for an empty place
    features: Array  # [words, candidates, features]
    names: list[str]  # of the features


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
        self.contexts = ContextModel(source, target, self.lexicon)
        self.counts = [np.log1p(side.monolingual_counts, dtype=np.float32) for side in (source, target)]
        self.names = [
            np.array([word in own for word in side.words]) for side, own in zip((source, target), names, strict=True)
        ]
        self.barred = np.where(list(map(is_alphabetic, target.words)), 0, -np.inf)
        self.source_classes = [_classes(source.bare, part, _SOURCE_CLASSES) for part in _PARTS.values()]
        self.endings = _classes(target.bare, slice(-2, None), _TARGET_CLASSES)
        self.stems = np.unique([word[:4] for word in target.bare], return_inverse=True)[1]
        self.to_stem = coo_array((np.ones(len(self.stems)), (np.arange(len(self.stems)), self.stems))).tocsr()


class _Signal(NamedTuple):
    lists: list[Nearest]
    # Given each candidate's row and target.
    features: Callable[[Array, Array], _Features]


class Search:
    """Searches with signals that were learned from the `known` translations alone."""

    def __init__(self, signals: Signals, words: Words, known: Pairs) -> None:
        self._signals, self._words = signals, words
        source, target = signals.source, signals.target
        self._runs = letter_runs([*target.bare[:_SPELLED], *signals.spelling.rewritten()], range(2, 4))
        counts = words.counts[1][:_SPELLED]
        self._spelled = Neighbours(self._runs[: len(counts)], 0.015 * counts)
        if space := signals.space:
            used, self._known = space.target[:_USED], np.flatnonzero(source.parallel_counts[: len(space.source)])
            bonus = 0.025 * words.counts[1][: len(used)] + words.barred[: len(used)]
            self._used, self._sources = Neighbours(used, bonus), Neighbours(space.source[self._known])
            self._used_by_csls = Neighbours(used, bonus - space.target_hubness[: len(used)] / 2)
        self._trust = source.parallel_counts / (source.parallel_counts + 1)
        self._affixes = []
        for classes in words.source_classes:
            shape = _SOURCE_CLASSES + 1, _TARGET_CLASSES + 1
            counts = coo_array((known.weight, (classes[known.source], words.endings[known.target])), shape).toarray()
            chance = (counts.sum(axis=0) + 1) / (counts.sum() + shape[1])
            self._affixes.append(np.log((counts / chance + 20) / (counts.sum(axis=1, keepdims=True) + 20)))
        # A target word that other source words already account for is a less likely translation.
        rates = known.weight * source.monolingual_counts[known.source] / max(source.monolingual_counts.sum(), 1)
        self._taken = np.log1p(1e7 * np.bincount(known.target, rates, len(target.words)))

    def _spelling(self, f: Array) -> _Signal:
        signals, words = self._signals, self._words
        counts = words.counts[1][:_SPELLED]
        near = self._spelled.nearest(self._runs[len(counts) + f], 60)
        odds = log_odds(signals.spelling.edits, np.repeat(f, 60), near.words.ravel()).reshape(near.words.shape)
        best = largest(odds + 0.5 * counts[near.words] + np.minimum(near.scores, 0), np.zeros(60), 12)

        def features(row: Array, e: Array) -> _Features:
            odds = log_odds(signals.spelling.edits, f[row], e)
            length = np.exp(np.maximum(signals.length[0][f[row]], signals.length[1][e]))
            return {"spelling": np.clip(odds, -4, 15) / 5}, {"spelling/length": np.maximum(odds, 0) / length}

        return _Signal([best._replace(words=np.take_along_axis(near.words, best.words, axis=1))], features)

    def _votes(self, name: str, voters: Nearest) -> _Signal:
        """The translations of like words. A vote counts also for the words that start alike, or are used alike."""
        words, space = self._words, self._signals.space
        votes = voters.matrix(voters.scores * self._trust[voters.words], len(self._trust)) @ words.lexicon
        votes, stems = votes.sorted_indices(), (votes @ words.to_stem).sorted_indices()
        centres = unit(votes[:, : len(space.target)].astype(np.float32) @ space.target) if space else None

        def features(row: Array, e: Array) -> _Features:
            by_stem, by_word = np.log1p(30 * stems[row, words.stems[e]]) / 3, np.log1p(30 * votes[row, e])
            like = {f"{name}-cosine": cosines(centres, space.target, row, e)} if space and centres is not None else {}
            return {name: by_stem, f"{name}-exact": by_word}, like

        lists = [largest(votes, words.barred, 6)]
        if space and centres is not None:
            lists.append(self._used.nearest(centres, 6))
        return _Signal(lists, features)

    def _use(self, f: Array, relatives: Nearest, space: Space) -> list[_Signal]:
        """A rare word's own vector says little, so its relatives' are added to it."""
        source = self._signals.source
        trust = (source.monolingual_counts / (source.monolingual_counts + 20)).astype(np.float32)
        kin = relatives.matrix(relatives.scores * trust[relatives.words], len(trust))[:, : len(space.source)]
        borrowed = kin.astype(np.float32) @ space.source
        vectors = unit(4 * trust[f, None] * rows_or_zeros(space.source, f) + borrowed)

        def features(row: Array, e: Array) -> _Features:
            own = {"use": 3 * cosines(vectors, space.target, row, e), "contexts": self._words.contexts.fit(f[row], e)}
            hubness = space.target_hubness.take(e, mode="clip")
            return own, {"hubness": hubness, "relatives": np.log1p(np.linalg.norm(borrowed, axis=1))[row]}

        found = [_Signal([self._used_by_csls.nearest(vectors, 22)], features)]
        if len(known := self._known):
            near = self._sources.nearest(vectors, 10)
            # A word does not vote for itself, so a known one is a fair example of an unknown one.
            weights = np.maximum(near.scores, 0) ** 4 * (known[near.words] != f[:, None])
            found.append(self._votes("neighbours", Nearest(known[near.words], weights)))
        return found

    def _shape(self, f: Array, e: Array) -> dict[str, Array]:
        signals, words = self._signals, self._words
        affixes = zip(_PARTS, self._affixes, words.source_classes, strict=True)
        return {
            "source-count": words.counts[0][f],
            "target-count": words.counts[1][e],
            "frequency": np.abs(words.counts[0][f] - words.counts[1][e]),
            "source-length": signals.length[0][f],
            "target-length": signals.length[1][e],
            "source-name": words.names[0][f],
            "target-name": words.names[1][e],
            "copy-count": words.counts[1][signals.same[f]] * (signals.same[f] >= 0),
            "taken": self._taken[e],
        } | {name: ratios[classes[f], words.endings[e]] for name, ratios, classes in affixes}

    def candidates(self, f: Array) -> Candidates:
        signals = self._signals
        relatives = self._words.forms.relatives(f)
        relatives = relatives._replace(scores=(relatives.scores / 0.3) ** 3 * (signals.without != "forms"))
        found = [self._spelling(f)] if signals.without != "spelling" else []
        used = self._use(f, relatives, signals.space) if signals.space else []
        found += [*used[:1], self._votes("forms", relatives), *used[1:]]

        lists = [np.where(np.isfinite(own.scores), own.words, -1) for signal in found for own in signal.lists]
        targets = np.sort(np.hstack(lists), axis=1)
        repeated = np.diff(targets, axis=1, prepend=-1) == 0
        targets[repeated | (targets == signals.same[f, None]) | (self._words.barred[targets] < 0)] = -1
        allowed = targets >= 0
        row, e = allowed.nonzero()[0], targets[allowed]

        strengths, others = zip(*(signal.features(row, e) for signal in found), strict=True)
        # Each signal's main strength comes first. One that is left out is silent.
        columns = dict.fromkeys(SIGNALS, np.zeros(len(row))) | dict(next(iter(own.items())) for own in strengths)
        compared = list(columns := reduce(or_, strengths, columns))
        columns = reduce(or_, others, columns) | self._shape(f[row], e)
        features = np.zeros((*targets.shape, len(columns) + len(compared)), np.float32)
        features[allowed, : len(columns)] = np.column_stack(list(columns.values()))
        best = features[..., : len(compared)].max(1, keepdims=True, where=allowed[..., None], initial=-1)
        features[..., len(columns) :] = best
        return Candidates(targets, features, [*columns, *(f"best-{name}" for name in compared)])
