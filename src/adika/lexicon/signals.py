"""The signals for a pair of words, as features."""

from typing import NamedTuple

import numpy as np

from adika.lexicon.language import Language
from adika.lexicon.spelling import Spelling, log_odds
from adika.lexicon.vectors import Space, shared_space
from adika.support.jit import Array, kernel

# At most this many words are hidden, each of which the parallel text has at most this often.
_HIDDEN, RARE = 5000, 10
# The map learns from pairs with this share, of words that the monolingual text has this often.
_SEED_SHARE, _SEED_COUNT = 0.2, 5
# With fewer such pairs than this, it looks for more, this many times.
_FEW_SEEDS, _ROUNDS = 2000, 3
# Where the weight of CSLS may change.
_KNOTS = (-0.4, -0.25, -0.1)


class Pairs(NamedTuple):
    source: Array
    target: Array
    weight: Array

    def where(self, chosen: Array) -> "Pairs":
        return Pairs(*(part[chosen] for part in self))


@kernel
def cosines(source: Array, target: Array, sources: Array, targets: Array) -> Array:
    """The product of each pair of rows, and 0 where a word has no row."""
    found = np.zeros(len(sources), np.float32)
    for pair in range(len(sources)):
        if sources[pair] < len(source) and targets[pair] < len(target):
            f, e, total = source[sources[pair]], target[targets[pair]], np.float32(0)
            for axis in range(len(f)):
                total += f[axis] * e[axis]
            found[pair] = total
    return found


class Signals:
    def __init__(self, source: Language, target: Language, without: str | None = None) -> None:
        """`without` may name a signal to leave out: spelling or vectors."""
        self.source, self.target, self.without = source, target, without
        self.spelling = Spelling(source.bare, target.bare)
        self.space: Space | None = None
        number = {word: place for place, word in enumerate(target.words)}
        self.same = np.array([number.get(word, -1) for word in source.words], np.int32)
        self.length = [np.log([len(word) for word in side.bare], dtype=np.float32) for side in (source, target)]
        counts = (np.maximum(side.parallel_counts + side.monolingual_counts, 1) for side in (source, target))
        self.frequency = [np.log(own / (own.sum() or 1), dtype=np.float32) for own in counts]
        self._kind = [
            np.array([any(map(str.isalpha, word)) + 2 * any(map(str.isdigit, word)) for word in side.words])
            for side in (source, target)
        ]

    def to_hide(self, translations: Pairs, seed: int) -> Array:
        """Whether each source word is in a random half of the rare ones."""
        rare = np.unique(translations.source[self.source.parallel_counts[translations.source] <= RARE])
        hidden = np.zeros(len(self.source.words), np.bool_)
        hidden[np.random.default_rng(seed).permutation(rare)[: min(len(rare) // 2, _HIDDEN)]] = True
        return hidden

    def learn(self, translations: Pairs, hidden: Array, maps: bool) -> None:
        """Learn letter correspondences, and if `maps` the shared space, from the words that are not hidden."""
        known = translations.where(~hidden[translations.source])
        self.spelling.learn(*known)
        source, target = self.source, self.target
        if not (maps and len(source.vectors) and len(target.vectors)) or self.without == "vectors":
            return

        def usable(f: Array, e: Array) -> Array:
            common = np.minimum(source.monolingual_counts[f], target.monolingual_counts[e]) >= _SEED_COUNT
            return np.stack([f, e])[:, common & (f < len(source.vectors)) & (e < len(target.vectors))]

        linked = usable(*known.where(known.weight > _SEED_SHARE)[:2])
        same = np.flatnonzero((self.same >= 0) & ~hidden)
        seeds = np.unique(np.hstack([linked, usable(same, self.same[same])]), axis=1)
        self.space = shared_space(source.vectors, target.vectors, seeds, _ROUNDS * (linked.shape[1] < _FEW_SEEDS))

    def features(self, f: Array, e: Array) -> dict[str, Array]:
        """A value for each pair, by name. Saved aligners store their weights under these names."""
        spelled = self.without != "spelling"
        spelling = log_odds(self.spelling.edits, f, e) * spelled
        ratio = np.abs(self.frequency[0][f] - self.frequency[1][e])
        kinds, lengths = (self._kind[0][f], self._kind[1][e]), (self.length[0][f], self.length[1][e])
        return {
            "spelling": np.clip(spelling, 0, 5),
            "spelling<2": np.clip(spelling, 0, 2),
            "spelling<0": np.clip(spelling, -3, 0),
            "spelling>5": np.clip(spelling, 5, 10) - 5,
            "spelling/length": np.maximum(spelling, 0) / np.exp(np.maximum(*lengths)),
            "identical": (self.same[f] == e) * spelled,
            "one-mark": (kinds[0] == 0) != (kinds[1] == 0),
            "other-kind": kinds[0] != kinds[1],
            "frequency": ratio,
            "frequency>2": np.maximum(ratio - 2, 0),
            "length": np.abs(lengths[0] - lengths[1]),
        } | (self._vector_features(self.space, f, e) if self.space else {})

    def _vector_features(self, space: Space, f: Array, e: Array) -> dict[str, Array]:
        both = (f < len(space.source)) & (e < len(space.target))
        f, e = f * both, e * both
        cosine = cosines(space.source, space.target, f, e)
        csls = cosine - (space.source_hubness[f] + space.target_hubness[e]) / 2
        # The rarer word's vector is the noisier.
        count = np.minimum(self.source.monolingual_counts[f], self.target.monolingual_counts[e])
        trust = np.log(np.clip(count, 1, 300)) / 5
        columns = {"cosine": cosine, "cosine*count": cosine * trust, "count": trust, "csls": csls}
        columns |= {f"csls>{knot}": np.maximum(csls - knot, 0) for knot in _KNOTS}
        return {"vectors": both} | {name: 5 * column * both for name, column in columns.items()}
