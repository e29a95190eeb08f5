"""A bitext seen as words, and again as the parts of words that let related forms share their counts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.align.grid import Grid, build_grid
from adika.corpus.bitext import Bitext
from adika.support.jit import Array


class Views(NamedTuple):
    """View 0 has a class for each word, and a later view one for each stem.

    Pairs of classes have one numbering across the views, and so have the classes of both languages.
    """

    slots: Array  # [views, cells] each cell's pair
    source: Array  # [views, source tokens] each token's class
    target: Array  # [views, target tokens]
    ends: Array  # [2, pairs] each pair's source class and target class
    sizes: Array  # [classes] tokens


def build_views(bitext: Bitext, stemmers: Sequence[Callable[[str], str]]) -> tuple[Grid, csr_array, Views]:
    """The grid and the pairs of the words, whose entries are the first pairs of the views."""
    grid, words = build_grid(bitext, (len(bitext.source.words), len(bitext.target.words) + 1))
    slots = np.empty((len(stemmers) + 1, len(grid.slots)), np.int32)
    slots[0] = grid.slots
    grid = grid._replace(slots=slots[0])
    sources, targets, ends, sizes = [], [], [], []
    first_class = first_pair = 0
    for view in range(len(slots)):
        (source, target), pairs = bitext, words
        if view:
            source, target = (text.respelled(stemmers[view - 1]) for text in bitext)
            own, pairs = build_grid(Bitext(source, target), (len(source.words), len(target.words) + 1))
            slots[view] = own.slots + first_pair
        firsts = np.array([[first_class], [first_class + pairs.shape[0]]], np.int32)
        sources.append(source.ids + firsts[0])
        targets.append(target.ids + firsts[1])
        ends.append(np.stack(pairs.tocoo().coords) + firsts)
        sizes += [source.counts, target.counts, np.zeros(1)]
        first_class += sum(pairs.shape)
        first_pair += pairs.nnz
    return grid, words, Views(slots, np.stack(sources), np.stack(targets), np.hstack(ends), np.hstack(sizes))


def name_classes(bitext: Bitext, stemmers: Sequence[Callable[[str], str]]) -> tuple[list[str], Array]:
    """For each class of the views, a name that is the same in any bitext, and the number of tokens on its side."""
    names: list[str] = []
    tokens = []
    for view, texts in enumerate([bitext, *([text.respelled(stem) for text in bitext] for stem in stemmers)]):
        for side, text, null in zip("fe", texts, ([], [""]), strict=True):
            names += [f"{view}{side}{word}" for word in text.words + null]
            tokens += [len(text.ids)] * len(text.words + null)
    return names, np.array(tokens)
