"""Stochastic edit distance (Ristad and Yianilos 1998), learned by EM from translations and lenient on endings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of, ranges
from adika.support.jit import Array, inner, kernel

# Letters past these count for nothing: the later ones of a word, and the rarer ones of a language.
_LONGEST, _ALPHABET = 20, 300
# What is left of the odds for each letter of the two endings that no edit covers.
TAIL = 0.7
# A pair with these odds is as likely as not to be related.
DOUBT = 5.0
# The first guess weighs as much as this many edits.
_GUESS = 100.0


class Spelled(NamedTuple):
    """Word w is letters[offsets[w] : offsets[w + 1]]. Letter 0 is no letter, and 1 any that is not in the alphabet."""

    letters: Array
    offsets: Array


class Edits(NamedTuple):
    """odds[a, b] = P(a is written b) / (q(a) q(b)), where q is a letter's frequency and q(0) = 1."""

    source: Spelled
    target: Spelled
    odds: Array


@inner
def _backward(f: Array, e: Array, odds: Array, rest: Array) -> float:
    """rest[x, y] sums, over the ways to edit a start of f[x:] into a start of e[y:], their odds and the tails'."""
    ending = 1.0
    for x in range(len(f), -1, -1):
        tail = ending
        for y in range(len(e), -1, -1):
            total = tail
            if x < len(f):
                total += odds[f[x], 0] * rest[x + 1, y]
                if y < len(e):
                    total += odds[f[x], e[y]] * rest[x + 1, y + 1]
            if y < len(e):
                total += odds[0, e[y]] * rest[x, y + 1]
            rest[x, y] = total
            tail *= TAIL
        ending *= TAIL
    return rest[0, 0]


@kernel
def _word(spelled: Spelled, word: int) -> Array:
    return spelled.letters[spelled.offsets[word] : spelled.offsets[word + 1]]


@kernel
def log_odds(edits: Edits, sources: Array, targets: Array) -> Array:
    rest = np.empty((_LONGEST + 1, _LONGEST + 1))
    found = np.empty(len(sources), np.float32)
    for pair in range(len(sources)):
        found[pair] = np.log(
            _backward(_word(edits.source, sources[pair]), _word(edits.target, targets[pair]), edits.odds, rest)
        )
    return found


@kernel
def expect_edits(edits: Edits, sources: Array, targets: Array, weights: Array) -> Array:
    """The expected number of each edit in these pairs, each weighted also by its chance of being related."""
    rest, reach = np.empty((_LONGEST + 1, _LONGEST + 1)), np.empty((_LONGEST + 1, _LONGEST + 1))
    counts = np.zeros_like(edits.odds)
    for pair in range(len(sources)):
        f, e = _word(edits.source, sources[pair]), _word(edits.target, targets[pair])
        reach[:] = 0
        reach[0, 0] = weights[pair] / (_backward(f, e, edits.odds, rest) + DOUBT)
        for x in range(len(f) + 1):
            for y in range(len(e) + 1):
                for down, across in ((1, 1), (1, 0), (0, 1)):
                    if x + down <= len(f) and y + across <= len(e):
                        a, b = f[x] if down else 0, e[y] if across else 0
                        reach[x + down, y + across] += reach[x, y] * edits.odds[a, b]
                        counts[a, b] += reach[x, y] * edits.odds[a, b] * rest[x + down, y + across]
    return counts


def _spell(words: Sequence[str], alphabet: list[str] | None) -> tuple[Spelled, list[str]]:
    short = [word[:_LONGEST] for word in words]
    alphabet = alphabet or ["", "", *(letter for letter, _ in Counter("".join(short)).most_common(_ALPHABET))]
    number = {letter: place for place, letter in enumerate(alphabet)}
    letters = np.array([number.get(letter, 1) for word in short for letter in word], np.int32)
    return Spelled(letters, offsets_of(np.array([len(word) for word in short], np.int64))), alphabet


class Spelling:
    def __init__(self, sources: Sequence[str], targets: Sequence[str], alphabets: Sequence[list[str]] = ()) -> None:
        (source, ours), (target, self._theirs) = map(_spell, (sources, targets), alphabets or (None, None))
        self.alphabets = [ours, self._theirs]
        shares = [
            (np.bincount(spelled.letters, minlength=len(alphabet)) + 1) / (len(spelled.letters) + len(alphabet))
            for spelled, alphabet in ((source, ours), (target, self._theirs))
        ]
        shares[0][0] = shares[1][0] = 1
        self._chance = np.outer(*shares)
        # The first guess is that a letter is written as itself, and that any other edit is rare.
        same = (np.array(ours)[:, None] == self._theirs) & (np.array(self._theirs) != "")
        self._guess = 0.08 * self._chance + 0.76 * same * np.minimum.outer(*shares)
        self._guess[0, 0] = 0
        self.edits = Edits(source, target, self._guess / self._chance)

    def learn(self, sources: Array, targets: Array, weights: Array) -> None:
        """Fit the edits to these pairs of translations, of which only some are related."""
        counts = self._facing(sources, targets, weights)
        for _ in range(8):
            counts = counts + _GUESS * self._guess
            self.edits = self.edits._replace(odds=counts / max(counts.sum(), _GUESS) / self._chance)
            counts = expect_edits(self.edits, sources, targets, weights)

    def _facing(self, sources: Array, targets: Array, weights: Array) -> Array:
        """Edits to start from that need no shared script: letters that stand at one place more often than by chance."""
        source, target, _ = self.edits
        lengths = np.minimum(np.diff(source.offsets)[sources], np.diff(target.offsets)[targets])
        counts = np.zeros_like(self._guess)
        facing = (
            source.letters[ranges(source.offsets[sources], lengths)],
            target.letters[ranges(target.offsets[targets], lengths)],
        )
        np.add.at(counts, facing, np.repeat(weights, lengths))
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / (counts.sum() or 1)
        excess = np.maximum(counts - expected - 2 * np.sqrt(expected) - 1, 0)
        return excess + 0.1 * excess.sum() * (self._chance * (self._guess > 0))

    def rewritten(self) -> list[str]:
        """Each source word, with each letter as the target language most often writes it."""
        source, _, odds = self.edits
        best = np.array(self._theirs)[(odds * self._chance).argmax(axis=1)][source.letters].tolist()
        return ["".join(best[start:stop]) for start, stop in zip(source.offsets, source.offsets[1:], strict=False)]
