"""Several models as one, by static linear interpolation, and pruning that to a size.

Each model lists the suffixes of its n-grams, as one that is pruned by counts does.
"""

from collections.abc import Sequence

import numpy as np

from adika.lm.ngrams import Tree, keys_of
from adika.support.arrays import distinct
from adika.support.jit import Array

# What is left for unlisted words is at least this, which rounding would otherwise decide.
_LEAST_REST = 1e-6


def _normalised(tree: Tree, suffixes: Array) -> Tree:
    """b(c) = (1 - Σ p(w | c)) / (1 - Σ p(w | c without its first word)), over the words that c lists."""
    chances, longer = 10.0 ** tree.probability.astype(float), slice(tree.levels[0].stop, None)
    left, lower = (
        np.maximum(1 - np.bincount(tree.parent[longer], own, len(chances)), _LEAST_REST)
        for own in (chances[longer], chances[suffixes[longer]])
    )
    return tree._replace(backoff=np.log10(left / lower).astype(np.float32))


def _union(trees: Sequence[Tree]) -> tuple[Tree, list[Array]]:
    """With no values. Also each tree's nodes in it."""
    union, places = Tree(), [np.zeros(len(tree.word), np.int32) for tree in trees]
    for levels in zip(*(tree.levels for tree in trees), strict=True):
        each = list(zip(trees, places, levels, strict=True))
        keys = [keys_of(own[tree.parent[level]], tree.word[level]) for tree, own, level in each]
        merged = distinct(np.concatenate(keys))
        for (_, own, level), theirs in zip(each, keys, strict=True):
            own[level] = len(union.word) + np.searchsorted(merged, theirs)
        union = union.extended(merged, *np.zeros((2, len(merged)), np.float32))
    return union, places


def mixed(trees: Sequence[Tree], weights: Array) -> Tree:
    """p = Σ weight × a model's p, for each n-gram that any of them lists (Stolcke 2002). They number words alike."""
    union, places = _union(trees)
    suffixes, total = union.suffixes(), np.zeros(len(union.word))
    for tree, nodes, weight in zip(trees, places, weights.tolist(), strict=True):
        own, backoff = np.full(len(total), -np.inf, np.float32), np.zeros(len(total), np.float32)
        own[nodes], backoff[nodes] = tree.probability, tree.backoff
        for level in union.levels[1:]:
            backed = backoff[union.parent[level]] + own[suffixes[level]]
            own[level] = np.where(np.isfinite(own[level]), own[level], backed)
        total += weight * 10**own
    return _normalised(union._replace(probability=np.log10(total.clip(max=1)).astype(np.float32)), suffixes)


def pruned(tree: Tree, most: int, markers: tuple[int, int]) -> Tree:
    """With the `most` longer n-grams of the largest weighted difference (Seymore and Rosenfeld 1996).

    That is P(c w) (log p(w | c) - log b(c) p(w | c without its first word)). An n-gram that stays keeps its context and
    its suffix. `markers` are the numbers of <s> and </s>.
    """
    if sum(tree.sizes[1:]) <= most:
        return tree
    suffixes, joint, (begin, end) = tree.suffixes(), tree.probability.copy(), tree.nodes(np.array(markers)[:, None])
    joint[begin] = joint[end]
    for level in tree.levels[1:]:
        joint[level] += joint[tree.parent[level]]
    worth = 10**joint * (tree.probability - tree.backoff[tree.parent] - tree.probability[suffixes])
    for level in tree.levels[:0:-1]:
        for shorter in (tree.parent, suffixes):
            np.maximum.at(worth, shorter[level], worth[level].copy())
    longer = tree.levels[0].stop
    kept = worth > np.partition(worth[longer:], -most - 1)[-most - 1]
    kept[:longer] = True
    numbers, sizes = np.cumsum(kept, dtype=np.int32) - 1, tuple(int(kept[level].sum()) for level in tree.levels)
    tree = Tree(numbers[tree.parent[kept]], tree.word[kept], tree.probability[kept], tree.backoff[kept], sizes)
    return _normalised(tree, numbers[suffixes[kept]])
