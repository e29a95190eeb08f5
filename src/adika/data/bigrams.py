"""Counts of word pairs in monolingual text, by type of pair."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from adika.data.texts import read_text
from adika.data.thinning import thinned_text
from adika.support.arrays import pack_words, rows_of, unpack_words
from adika.support.files import staged
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser

ADJACENT = "adjacent"


class Bigrams(NamedTuple):
    """counts[type][w1, w2] over `words`, which are lowercased and run from the commonest."""

    words: list[str]
    counts: dict[str, csr_array]


def count_pairs(text: Text, places: Mapping[str, tuple[Array, Array]], vocabulary: int) -> Bigrams:
    """Count the pairs of tokens at these places, where both are among the commonest words in pairs."""
    usable = np.arange(len(text.words)) != text.number(GAP)
    pairs = {kind: np.stack([text.ids[first], text.ids[second]]) for kind, (first, second) in places.items()}
    pairs = {kind: both[:, usable[both].all(axis=0)] for kind, both in pairs.items()}
    frequency = np.bincount(np.concatenate([both.ravel() for both in pairs.values()]), minlength=len(usable))
    chosen = np.argsort(-frequency, kind="stable")[: min(vocabulary, np.count_nonzero(frequency))]
    number = np.full(len(usable), -1, np.int32)
    number[chosen] = np.arange(len(chosen))
    counts = {}
    for kind, both in pairs.items():
        known = number[both[:, (number[both] >= 0).all(axis=0)]]
        counts[kind] = coo_array((np.ones(known.shape[1]), tuple(known)), (len(chosen), len(chosen))).tocsr()
    return Bigrams([text.words[word] for word in chosen], counts)


def adjacent_bigrams(text: Text, vocabulary: int) -> Bigrams:
    sentence = rows_of(text.offsets)
    first = np.flatnonzero(sentence[:-1] == sentence[1:])
    return count_pairs(text, {ADJACENT: (first, first + 1)}, vocabulary)


def write_bigrams(path: Path, bigrams: Bigrams) -> None:
    arrays = {"words": pack_words(bigrams.words)}
    for kind, counts in bigrams.counts.items():
        entries = counts.tocoo()
        arrays[f"counts.{kind}"] = np.stack([*entries.coords, entries.data]).astype(np.int64)
    with staged(path) as partial:
        np.savez_compressed(partial, allow_pickle=False, **arrays)


def read_bigrams(path: Path) -> Bigrams:
    with np.load(path) as arrays:
        words = unpack_words(arrays["words"])
        counts = {}
        for name in arrays.files[1:]:
            first, second, count = arrays[name]
            matrix = coo_array((count.astype(float), (first, second)), (len(words), len(words)))
            counts[name.removeprefix("counts.")] = matrix.tocsr()
    return Bigrams(words, counts)


def count_adjacent(text: Path, tokeniser: Tokeniser, vocabulary: int, thinning: dict[str, Any], out: Path) -> None:
    write_bigrams(
        out, adjacent_bigrams(thinned_text(read_text(text).respelled(tokeniser.lower), **thinning), vocabulary)
    )
