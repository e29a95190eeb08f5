"""Respelling a name or a loan word, by rules mined from the bitext's links (as by Sajjad, Fraser and Schmid 2012)."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import find
from adika.support.hashing import hash_words
from adika.support.jit import Array

# The letters before and after a letter that a rule sees, least first.
_CONTEXTS = (0, 0), (0, 1), (1, 1), (1, 2), (2, 2)
LONGEST = 20


def contexts_of(word: str) -> Iterator[list[str]]:
    padded = f"^^{word}$$"
    for at in range(2, len(padded) - 2):
        yield [f"{before}{after}{padded[at - before : at + after + 1]}" for before, after in _CONTEXTS]


class Rules(NamedTuple):
    contexts: Annotated[Array, "contexts"]  # sorted hashes
    written: Annotated[list[str], "written"]  # what the letter in each becomes
    scores: Annotated[Array, "scores"]  # and the logarithm of its chance

    def respell(self, words: Sequence[str]) -> Iterator[tuple[str, float]]:
        """Each letter goes by its widest context that was seen. A letter that never was stays."""
        contexts = [own for word in words for row in contexts_of(word) for own in row]
        found = find(self.contexts, hash_words(contexts)).reshape(-1, len(_CONTEXTS))[:, ::-1]
        rules = iter(found[np.arange(len(found)), (found >= 0).argmax(axis=1)].tolist())
        return (self._written(word, list(islice(rules, len(word)))) for word in words)

    def _written(self, word: str, rules: Sequence[int]) -> tuple[str, float]:
        letters = (self.written[rule] if rule >= 0 else letter for rule, letter in zip(rules, word, strict=True))
        return "".join(letters), sum(float(self.scores[rule]) for rule in rules if rule >= 0)
