"""A back-off model as a trie of packed bits, like KenLM's (Heafield 2011).

Each n-gram also names the state that follows it, so that a decoder's whole history is one integer.
"""

from typing import Annotated, NamedTuple

import numpy as np

from adika.support.arrays import find
from adika.support.jit import Array, inner, kernel, wide

UNKNOWN, BEGIN, END = "<unk>", "<s>", "</s>"
# The state with no history. Its arcs are the first, one for each word.
EMPTY = 0
_WORD, _ARC, _VALUE, _STATE = range(4)


class LanguageModel(NamedTuple):
    """Scores are natural logarithms. A word's number is its place in `words`."""

    words: Annotated[Array, "words"]  # sorted hashes
    arcs: Annotated[Array, "ngrams"]  # by state, then by word: the word, its score's number, and the next state
    states: Annotated[Array, "histories"]  # the first arc, the back-off weight's number, and the state to back off to
    values: Annotated[Array, "values"]
    widths: Annotated[Array, "widths"]  # the bits of a word, an arc, a value and a state
    markers: Annotated[Array, "markers"]  # the numbers of <unk>, <s> and </s>


@inner
def _field(data: Array, bit: int, width: int) -> int:
    at, shift = np.uint64(bit >> 6), np.uint64(bit & 63)
    bits = data[at] >> shift | data[at + np.uint64(1)] << np.uint64(1) << (np.uint64(63) - shift)
    return wide(bits) & (1 << width) - 1


@inner
def _rest(model: LanguageModel, data: Array, bit: int) -> tuple[float, int]:
    """The value and the state that end an arc or a state."""
    width = model.widths[_VALUE]
    both = _field(data, bit, width + model.widths[_STATE])
    return model.values[np.uint64(both & (1 << width) - 1)], both >> width


@inner
def advance(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """Return log p(word | state) and the state after the word. A state's arcs are found by interpolation search."""
    words, arcs, rest = model.widths[_WORD], model.widths[_ARC], model.widths[_VALUE] + model.widths[_STATE]
    score = 0.0
    while state != EMPTY:
        at, least, most = state * (arcs + rest), 0, len(model.words)
        low, high = _field(model.states, at, arcs), _field(model.states, at + arcs + rest, arcs)
        while low < high:
            middle = low + wide(np.uint64((word - least) * (high - low)) // np.uint64(most - least))
            found = _field(model.arcs, middle * (words + rest), words)
            if found == word:
                value, state = _rest(model, model.arcs, middle * (words + rest) + words)
                return score + value, state
            low, high, least, most = (
                (middle + 1, high, found + 1, most) if found < word else (low, middle, least, found)
            )
        value, state = _rest(model, model.states, at + arcs)
        score += value
    value, state = _rest(model, model.arcs, word * (words + rest) + words)
    return score + value, state


@inner
def advance_over(model: LanguageModel, state: int, words: Array, start: int, stop: int) -> tuple[float, int]:
    total = 0.0
    for place in range(start, stop):
        score, state = advance(model, state, words[place])
        total += score
    return total, state


@inner
def sentence_start(model: LanguageModel) -> int:
    return advance(model, wide(EMPTY), model.markers[1])[1]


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
