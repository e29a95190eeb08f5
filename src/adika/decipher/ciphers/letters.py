"""Letter ciphers by EM (Knight et al. 2006): many restarts under a bigram model, then the best under a trigram one.

The plain letters are the hidden states of an HMM. Restarts read only the cipher's start, and a longer one then gets a
few passes of its own. A line's end is a symbol like any other, so it does not matter how the cipher is wrapped.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from adika.decipher.ciphers.passes import bigram_pass, trigram_pass
from adika.decipher.ciphers.solution import Point, Solution
from adika.support.errors import AdikaError
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.threads import ordered_map
from adika.text.arrays import Text, encode, wrap_sentences

MAX_LETTERS, MAX_SYMBOLS = 300, 5000
_BREAK = "\n"
_DISCOUNT = 0.75
# Each round: the order of the model, the share of the restarts that are still in, and the iterations.
_ROUNDS = ((2, 1, 40), (2, 1 / 3, 60), (3, 1 / 8, 20))
# The rounds read no more symbols than this. A longer cipher then gets a few passes of its own, in such pieces.
_PIECE, _LAST_PASSES = 3000, 5
_CANDIDATES = 8
_TINY = 1e-12


def letter_models(ids: Array, size: int) -> tuple[Array, Array, Array]:
    """P(c), P(c|b) and P(c|a b), each absolutely discounted and interpolated with the one before."""
    models = [(np.bincount(ids, minlength=size) + 1) / (len(ids) + size)]
    for order in (2, 3):
        counts = np.zeros((size,) * order, np.float32)
        np.add.at(counts, tuple(ids[skip : len(ids) - order + 1 + skip] for skip in range(order)), 1)
        kept = np.maximum(counts - _DISCOUNT, 0) / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
        models.append(kept + (1 - kept.sum(axis=-1, keepdims=True)) * models[-1].astype(np.float32))
    return models[0].astype(np.float32), models[1], models[2]


@dataclass
class _Attempt:
    counts: Array
    curve: list[Point] = field(default_factory=list)


class _Solver:
    def __init__(self, sample: Text, symbols: int) -> None:
        self._unigram, self._bigram, self._trigram = letter_models(sample.ids, len(sample.words))
        # The last symbol is the end of a line, which alone may stand for the sample's.
        self._allowed = np.ones((symbols + 1, len(sample.words)), np.float32)
        self._allowed[:-1, sample.number(_BREAK)] = 0

    def start(self, rng: np.random.Generator) -> _Attempt:
        return _Attempt(rng.random(self._allowed.shape) * self._allowed)

    def _expect(self, pieces: list[Array], counts: Array, order: int) -> tuple[Array, float]:
        t = (np.maximum(counts / (counts.sum(axis=0) + _TINY), _TINY) * self._allowed).astype(np.float32)
        fresh = np.zeros(t.shape)
        if order == 2:
            return fresh, sum(bigram_pass(piece, t, self._unigram, self._bigram, fresh) for piece in pieces)
        candidates = np.argsort(-counts, axis=1, kind="stable")[:, :_CANDIDATES].copy()
        start = self._unigram[:, None] * self._bigram
        return fresh, sum(trigram_pass(piece, t, candidates, start, self._trigram, fresh) for piece in pieces)

    def run(self, pieces: list[Array], order: int, iterations: int, stage: str, attempt: _Attempt) -> _Attempt:
        for _ in range(iterations):
            attempt.counts, log_likelihood = self._expect(pieces, attempt.counts, order)
            attempt.curve.append(Point(stage, len(attempt.curve) + 1, log_likelihood / sum(map(len, pieces))))
        return attempt


def solve_letters(sample: Text, cipher: Text, restarts: int, seed: int, threads: int) -> Solution:
    """Each character of the sample is a letter, with one blank between words."""
    letters = encode(" ".join(words) + _BREAK for words in sample.sentences() if words)
    symbols = len(cipher.words)
    for name, size, limit in (("sample", len(letters.words) - 1, MAX_LETTERS), ("cipher", symbols, MAX_SYMBOLS)):
        if size > limit:
            raise AdikaError(f"the {name} has {size} distinct symbols, and the limit for a letter cipher is {limit}")
    wrapped = wrap_sentences(cipher.ids, np.unique(cipher.offsets), -1, symbols)
    ids = np.append(np.int32(symbols), wrapped[wrapped >= 0])
    pieces = np.array_split(ids, -(-len(ids) // _PIECE))
    solver = _Solver(letters, symbols)
    attempts = [solver.start(rng) for rng in np.random.default_rng(seed).spawn(restarts)]
    for order, share, iterations in _ROUNDS:
        attempts = attempts[: max(round(share * restarts), 1)]
        work = partial(solver.run, [ids[:_PIECE]], order, iterations, f"{order}-grams")
        attempts = list(progress(ordered_map(work, attempts, threads), f"{order}-grams", len(attempts)))
        attempts.sort(key=lambda attempt: -attempt.curve[-1].log_likelihood)
    winner = attempts[0]
    if len(pieces) > 1:
        # Symbols that the first piece lacks have no counts yet.
        winner.counts += 0.01 * solver.start(np.random.default_rng(seed)).counts
        for order in progress((2, 3), "the whole cipher"):
            solver.run(pieces, order, _LAST_PASSES, f"{order}-grams, whole cipher", winner)
    counts = winner.counts[:-1]
    best = counts.argmax(axis=1)
    plain = [letters.words[letter] for letter in best[cipher.ids].tolist()]
    return Solution(plain, letters.words, best, counts.max(axis=1) / counts.sum(axis=1), winner.curve)
