"""Respelling a name or a loan word, by rules mined from the bitext's links (as by Sajjad, Fraser and Schmid 2012)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from adika.lexicon.spelling import DOUBT, Spelling, log_odds
from adika.support.arrays import find
from adika.support.jit import Array
from adika.support.scan import hash_words

# The letters before and after a letter that a rule sees, least first.
_CONTEXTS = (0, 0), (0, 1), (1, 1), (1, 2), (2, 2)
# What a rule's narrower context weighs beside its own counts.
_BACK_OFF = 1.5
LONGEST = 20


def _contexts(word: str) -> Iterator[list[str]]:
    padded = f"^^{word}$$"
    for at in range(2, len(padded) - 2):
        yield [f"{before}{after}{padded[at - before : at + after + 1]}" for before, after in _CONTEXTS]


class Rules(NamedTuple):
    contexts: Annotated[Array, "contexts"]  # sorted hashes
    written: Annotated[list[str], "written"]  # what the letter in each becomes
    scores: Annotated[Array, "scores"]  # and the logarithm of its chance

    def respell(self, word: str) -> tuple[str, float]:
        """Each letter goes by its widest context that was seen. A letter that never was stays."""
        found = find(self.contexts, hash_words([own for row in _contexts(word) for own in row])).reshape(len(word), -1)
        rules = [next((rule for rule in row[::-1] if rule >= 0), -1) for row in found.tolist()]
        letters = (self.written[rule] if rule >= 0 else letter for rule, letter in zip(rules, word, strict=True))
        return "".join(letters), sum(float(self.scores[rule]) for rule in rules if rule >= 0)


def _pieces(
    source: str, target: str, f: Sequence[int], e: Sequence[int], odds: list[list[float]]
) -> tuple[float, list[str]]:
    """The log odds of the likeliest edits, and what each source letter becomes by them."""
    best: dict[tuple[int, int], tuple[float, list[str]]] = {(0, 0): (0.0, [""])}
    for x in range(len(f) + 1):
        for y in range(not x, len(e) + 1):
            ways = []
            for down, across in ((1, 1), (1, 0), (0, 1)):
                if before := best.get((x - down, y - across)):
                    score, (*rest, last), new = before[0], before[1], target[y - across : y]
                    score += odds[f[x - 1] if down else 0][e[y - 1] if across else 0]
                    ways.append((score, [*rest, last, new] if down else [*rest, last + new]))
            best[x, y] = max(ways)
    score, (lead, first, *rest) = best[len(f), len(e)]
    return score, [lead + first, *rest]


def learn_rules(pairs: Sequence[tuple[str, str]]) -> Rules:
    """From distinct pairs of linked words, of which only some are respellings."""
    pairs = [(f, e) for f, e in pairs if f != e and 3 < len(f) <= LONGEST and 3 < len(e) <= LONGEST]
    spelling, numbers = Spelling([f for f, _ in pairs], [e for _, e in pairs]), np.arange(len(pairs), dtype=np.int32)
    spelling.learn(numbers, numbers, np.ones(len(pairs)))
    odds = np.log(np.maximum(spelling.edits.odds, 1e-9)).tolist()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    narrower: dict[str, str] = {}
    for pair in np.flatnonzero(log_odds(spelling.edits, numbers, numbers) > np.log(DOUBT)).tolist():
        f, e = (own.letters[own.offsets[pair] : own.offsets[pair + 1]].tolist() for own in spelling.edits[:2])
        score, pieces = _pieces(*pairs[pair], f, e, odds)
        for row, piece in zip(_contexts(pairs[pair][0]), pieces, strict=True) if score > 0 else ():
            narrower |= zip(row[1:], row, strict=False)
            for context in row:
                counts[context][piece] += 1
    chances: dict[str, dict[str, float]] = {}
    for context, own in counts.items():  # A context was met after its narrower one.
        prior = chances[narrower[context]] if context in narrower else {context[2:]: 1.0}
        total = own.total() + _BACK_OFF
        chances[context] = {piece: (own[piece] + _BACK_OFF * prior.get(piece, 0)) / total for piece in [*own, *prior]}
    best = [max(own.items(), key=lambda item: item[1]) for own in chances.values()]
    order = np.argsort(hashes := hash_words(list(chances)))
    return Rules(hashes[order], [best[rule][0] for rule in order], np.log([best[rule][1] for rule in order]))
