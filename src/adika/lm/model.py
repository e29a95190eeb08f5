"""A back-off model as an automaton, so that a decoder's whole history is one integer."""

from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import find
from adika.support.hashing import SCATTER
from adika.support.jit import Array, inner, kernel, wide

UNKNOWN, BEGIN, END = "<unk>", "<s>", "</s>"

ARC = np.dtype([("key", np.int64), ("score", np.float32), ("next", np.int32)])
STATE = np.dtype([("backoff", np.float32), ("suffix", np.int32)])
FREE = -1
# The state with no history.
EMPTY = 0


class LanguageModel(NamedTuple):
    """Scores are natural logarithms. A word's number is its place in `words`."""

    words: Annotated[Array, "words"]  # sorted hashes
    unigrams: Annotated[Array, "unigrams"]  # [words] arcs from EMPTY
    arcs: Annotated[Array, "arcs"]  # a hash table of the longer n-grams, keyed by (state, word)
    states: Annotated[Array, "states"]  # EMPTY, then one for each n-gram
    markers: Annotated[Array, "markers"]  # the numbers of <unk>, <s> and </s>


@inner
def slot_of(arcs: Array, state: int, word: int) -> int:
    """The slot that holds this arc, or the free one where it would go."""
    key = (wide(state) << 32) | word
    mixed = (np.uint64(key) * SCATTER) >> np.uint64(32)
    slot = wide((mixed * np.uint64(len(arcs))) >> np.uint64(32))
    while arcs[slot]["key"] != key and arcs[slot]["key"] != FREE:
        slot = slot + 1 if slot + 1 < len(arcs) else 0
    return slot


@inner
def advance(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """Return log p(word | state) and the state after the word."""
    score = 0.0
    while state != EMPTY:
        arc = model.arcs[slot_of(model.arcs, state, word)]
        if arc["key"] != FREE:
            return score + arc["score"], arc["next"]
        score += model.states[state]["backoff"]
        state = model.states[state]["suffix"]
    return score + model.unigrams[word]["score"], model.unigrams[word]["next"]


@inner
def advance_over(model: LanguageModel, state: int, words: Array, start: int, stop: int) -> tuple[float, int]:
    total = 0.0
    for place in range(start, stop):
        score, state = advance(model, state, words[place])
        total += score
    return total, state


@inner
def sentence_start(model: LanguageModel) -> int:
    return model.unigrams[model.markers[1]]["next"]


@inner
def sentence_end(model: LanguageModel, state: int) -> float:
    return advance(model, state, model.markers[2])[0]


@kernel
def score_phrases(model: LanguageModel, words: Array, offsets: Array) -> Array:
    """The log probability of each run of word numbers, with no history before it."""
    scores = np.empty(len(offsets) - 1)
    for phrase in range(len(scores)):
        scores[phrase] = advance_over(model, wide(EMPTY), words, offsets[phrase], offsets[phrase + 1])[0]
    return scores


def word_numbers(model: LanguageModel, hashes: Array) -> Array:
    numbers = find(model.words, hashes)
    return np.where(numbers < 0, model.markers[0], numbers).astype(np.int32)
