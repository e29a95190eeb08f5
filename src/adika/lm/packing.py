"""From a tree to the trie that a decoder reads."""

import numpy as np

from adika.lm.model import LanguageModel
from adika.lm.ngrams import Tree
from adika.support.arrays import distinct
from adika.support.jit import Array, kernel, wide


@kernel
def _packed(columns: tuple[Array, Array, Array], widths: tuple[int, int, int]) -> Array:
    """The rows' fields, one after another, from the lowest bit. A spare word at the end lets any be read by two."""
    data, bit = np.zeros(len(columns[0]) * (widths[0] + widths[1] + widths[2]) // 64 + 2, np.uint64), wide(0)
    for row in range(len(columns[0])):
        for field in range(3):
            value, shift = np.uint64(columns[field][row]), np.uint64(bit & 63)
            data[bit >> 6] |= value << shift
            data[(bit >> 6) + 1] |= value >> np.uint64(1) >> (np.uint64(63) - shift)
            bit += widths[field]
    return data


def packed(tree: Tree, words: Array, markers: Array) -> LanguageModel:
    """The tree lists each of the `words`. Values are kept as they are, so the fewer distinct ones, the fewer bits."""
    firsts, suffixes = tree.firsts(), tree.suffixes()
    # A history that no n-gram continues and that costs nothing to leave is no state, so more hypotheses merge.
    needed = (np.diff(firsts) > 0) | (tree.backoff != 0)
    states = np.cumsum(needed, dtype=np.int32) - 1
    for level in tree.levels:
        states[level] = np.where(needed[level], states[level], states[suffixes[level]])
    values = distinct(np.append(tree.probability, tree.backoff[needed]))
    codes = [np.searchsorted(values, own).astype(np.int32) for own in (tree.probability[1:], tree.backoff[needed])]
    word, arc, value, state = (size.bit_length() for size in (len(words), len(tree.word), len(values), len(codes[1])))
    ends = (np.append(firsts[:-1][needed], firsts[-1]) - 1).astype(np.int32)
    return LanguageModel(
        words,
        _packed((tree.word[1:], codes[0], states[1:]), (word, value, state)),
        _packed((ends, np.pad(codes[1], (0, 1)), np.pad(states[suffixes[needed]], (0, 1))), (arc, value, state)),
        (values * np.log(10)).astype(np.float32),
        np.array([word, arc, value, state]),
        markers,
    )
