"""Word-level confidence estimation (Blatz et al. 2004; Ueffing and Ney 2007), by logistic regression.

The main sign is a word's posterior: the share of translations drawn from the search that have it. The weights are the
same for every language, and benchmarks/confidence.py fits them.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.features.language_model import KENLM
from adika.decode.options import COPIED, DECIPHERED, Sentence
from adika.decode.translation import Translation
from adika.lm.model import score_phrases, word_numbers
from adika.support.arrays import offsets_of, ranges
from adika.support.jit import Array
from adika.support.resources import read_resource
from adika.text.marks import is_word
from adika.text.reserved import hash_escaped

DRAWS = 100
WEIGHTS = "resources/confidence.yaml"
SIGNS = (
    "constant",
    "posterior",
    "posterior-odds",
    "neighbours",
    "sentence-posterior",
    "commonness",
    "commonness-squared",
    "fit-before",
    "fit-after",
    "letters",
    "mark",
    "number",
    "in-source",
    "name",
    "copied",
    "induced",
    "unlinked",
    "phrase-length",
    "sentence-length",
    "repeats",
)


def _language_model(configuration: Configuration, words: Sequence[str]) -> tuple[Array, Array]:
    """Each word's log probability by itself, and how much the two words before it add to that."""
    model = next(own for own in configuration.features if type(own) is KENLM).model
    numbers, places = word_numbers(model, hash_escaped(words)), np.arange(len(words))

    def runs(starts: Array, stops: Array) -> Array:
        return score_phrases(model, numbers[ranges(starts, stops - starts)], offsets_of(stops - starts))

    starts, alone = np.maximum(places - 2, 0), runs(places, places + 1)
    return np.maximum(alone, -16), runs(starts, places + 1) - runs(starts, places) - alone


def signs_of(
    configuration: Configuration, sentence: Sentence, best: Translation, drawn: Sequence[Translation]
) -> Array:
    """[words, SIGNS]"""
    if not (words := best.words):
        return np.empty((0, len(SIGNS)))
    holders, counts = Counter(word for own in drawn for word in set(own.words)), Counter(words)
    posterior = (np.array([holders[word] for word in words]) + 0.5) / (len(drawn) + 1)
    common, fit = _language_model(configuration, words)
    start, end, kind, link = np.array(best.origins).T
    source, padded = set(sentence.words), np.pad(posterior, 1, "edge")
    signs = (
        1,
        posterior,
        np.log(posterior / (1 - posterior)),
        (padded[:-2] + padded[2:]) / 2,
        posterior.mean(),
        common / 5,
        (common / 5) ** 2,
        fit / 5,
        np.append(fit[1:], 0) / 5,
        np.log(list(map(len, words))),
        [not is_word(word) for word in words],
        [any(map(str.isdigit, word)) for word in words],
        [word in source for word in words],
        np.append(sentence.capitals, False)[link],
        kind == COPIED,
        kind == DECIPHERED,
        link < 0,
        np.log(end - start),
        np.log(len(words)),
        np.log([counts[word] for word in words]),
    )
    return np.column_stack([np.broadcast_to(own, len(words)) for own in signs]).astype(float)


@cache
def _weights() -> Array:
    return np.array([*map(read_resource(WEIGHTS).__getitem__, SIGNS)])


def confidences(signs: Array) -> list[float]:
    return ((1 + np.tanh(signs.reshape(-1, len(SIGNS)) @ _weights() / 2)) / 2).round(3).tolist()
