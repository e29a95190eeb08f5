"""A bitext seen as words, and again as the parts of words that let related forms share their counts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.support.arrays import numbers_in
from adika.support.jit import Array, kernel
from adika.text.arrays import Bitext

# There are this many views, or only the first. Kernels are much faster for knowing the number.
VIEWS = 3


class Views(NamedTuple):
    """View 0 has a class for each word, and a later view one for each stem.

    Pairs of classes have one numbering across the views, which starts with the pairs of words. The classes of both
    languages have one numbering too.
    """

    pairs: Array  # [stems, pairs of words] each one's pair in a later view
    size: int  # the number of pairs in all views
    source: Array  # [views, source words] each word's class
    target: Array  # [views, target words + 1] with NULL last
    sizes: Array  # [classes] tokens


@kernel
def _number_stems(starts: Array, columns: Array, source: Array, target: Array, size: int, out: Array) -> int:
    """Number, from `size`, the pairs of classes that some pairs of words fall in. Returns the next free number."""
    number, first, last = np.full(target.max() + 1, -1, np.int32), size, -1
    for f in np.argsort(source, kind="mergesort"):
        if source[f] != last:
            first, last = size, source[f]
        for pair in range(starts[f], starts[f + 1]):
            e = target[columns[pair]]
            if number[e] < first:
                number[e], size = size, size + 1
            out[pair] = number[e]
    return size


def build_views(bitext: Bitext, words: csr_array, stemmers: Sequence[Callable[[str], str]]) -> tuple[Views, list[str]]:
    """`words` has the pairs of words. Also returns, for each class, a name that is the same in any bitext."""
    classes: tuple[list[Array], list[Array]] = [], []
    names: list[str] = []
    sizes = []
    for view, stem in enumerate([str, *stemmers]):
        for side, text, null, own in zip("fe", bitext, ([], [""]), classes, strict=True):
            stems = [*map(stem, text.words), *null]
            distinct = list(dict.fromkeys(stems))
            numbers = numbers_in(distinct, stems)
            own.append(numbers + np.int32(len(names)))
            names += [f"{view}{side}{word}" for word in distinct]
            sizes.append(np.bincount(numbers[: len(text.words)], text.counts, len(distinct)))
    source, target = map(np.stack, classes)
    pairs, size = np.empty((len(stemmers), words.nnz), np.uint32), words.nnz
    for view, out in enumerate(pairs, 1):
        size = _number_stems(words.indptr, words.indices, source[view], target[view], size, out)
    return Views(pairs, size, source, target, np.concatenate(sizes, dtype=float)), names


def pair_ends(views: Views, words: csr_array) -> Array:
    """[2, pairs] each pair's source class and target class."""
    ends, (f, e) = np.empty((2, views.size), np.int32), words.tocoo().coords
    for view, pairs in enumerate([np.arange(words.nnz), *views.pairs]):
        ends[:, pairs] = views.source[view, f], views.target[view, e]
    return ends
