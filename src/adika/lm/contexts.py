"""Kernels over the tokens of one bucket, in which those with the same history lie together.

A bucket has all tokens that follow certain words. So it has all that p(w | c) needs for their contexts c of any
length, but for the unigrams and the discounts (Brants et al. 2007).
"""

import numpy as np

from adika.support.jit import Array, inner, kernel

MARKED_BEGIN = 1
# `shared` is the number of words of history that it has in common with the row before. `reach` is how many it has.
ROW = np.dtype([("place", np.uint32), ("word", np.int32), ("shared", np.uint8), ("reach", np.uint8)], align=True)
VALUE = np.dtype([("place", np.uint32), ("value", np.float32)])
# A word in one context. `branch` is the last longer context that it was seen in.
_FOLLOWER = np.dtype(
    [(name, np.int32) for name in ("word", "row", "raw", "adjusted", "branch")] + [("place", np.uint32)]
)
# Counts are told apart up to here.
HIGHEST = 1000


@kernel
def histories(ids: Array, skipped: int, first: int, order: int) -> Array:
    """[tokens, 1 + order]: each token's place, itself and the words before it, nearest first, up to <s> repeated.

    The first `skipped` ids are only history, and the next has the place `first`. No <s> is predicted.
    """
    found, size = np.empty((len(ids) - skipped, 1 + order), np.uint32), 0
    for at in range(skipped, len(ids)):
        if ids[at] != MARKED_BEGIN:
            found[size, 0], back = first + at - skipped, at
            for column in range(1, 1 + order):
                found[size, column] = ids[back]
                back -= ids[back] != MARKED_BEGIN
            size += 1
    return found[:size]


@inner
def _run_end(rows: Array, start: int, depth: int) -> int:
    stop = start + 1
    while stop < len(rows) and rows[stop]["shared"] >= depth:
        stop += 1
    return stop


@inner
def _group(tokens: Array, rows: Array, span: tuple[int, int], depth: int, work: tuple[Array, Array, Array]) -> None:
    """A stable counting sort of a run by its next word of history, with the words in their order of coming."""
    (start, stop), (counts, words, spare), distinct = span, work, 0
    for row in range(start, stop):
        words[distinct] = word = tokens[row, 2 + depth]
        distinct += counts[word] == 0
        counts[word] += 1
        rows[row]["shared"] = depth + 1 if row > start else rows[row]["shared"]
    at = 0
    for word in words[:distinct]:
        rows[start + at]["shared"] = min(rows[start + at]["shared"], depth)
        counts[word], at = at, at + counts[word]
    if 1 < distinct < stop - start:
        for row in range(start, stop):
            at = counts[tokens[row, 2 + depth]]
            counts[tokens[row, 2 + depth]] += 1
            for column in range(tokens.shape[1]):
                spare[at, column] = tokens[row, column]
        for row in range(stop - start):
            for column in range(tokens.shape[1]):
                tokens[start + row, column] = spare[row, column]
    for word in words[:distinct]:
        counts[word] = 0


@kernel
def grouped(tokens: Array, size: int) -> Array:
    """A ROW for each of these `histories`, which are reordered. `size` is that of the vocabulary."""
    rows, longest = np.zeros(len(tokens), ROW), tokens.shape[1] - 2
    work = np.zeros(size, np.int32), np.empty(size + 1, np.uint32), np.empty_like(tokens)
    for depth in range(longest):
        start = 0
        while start < len(rows):
            stop = _run_end(rows, start, depth)
            if stop - start > 1:
                _group(tokens, rows, (start, stop), depth, work)
            start = stop
    for row in range(len(rows)):
        reach = 1
        while reach < longest and tokens[row, 1 + reach] != MARKED_BEGIN:
            reach += 1
        rows[row]["place"], rows[row]["word"], rows[row]["reach"] = tokens[row, 0], tokens[row, 1], reach
    return rows


@inner
def _followers(rows: Array, start: int, stop: int, depth: int, slots: Array, found: Array) -> int:
    """Fill `found` with the distinct words of a context, and return their number. A word is at found[slots[word]]."""
    size, branch, whole = 0, 0, rows[start]["reach"] == depth
    for row in range(start, stop):
        word, place = rows[row]["word"], rows[row]["place"]
        branch += whole or rows[row]["shared"] <= depth
        if slots[word] >= size or found[slots[word]]["word"] != word:
            own, slots[word], size = found[size], size, size + 1
            own["word"], own["row"], own["place"] = word, row, place
            own["raw"], own["adjusted"], own["branch"] = 1, 1, branch
        else:
            own = found[slots[word]]
            own["raw"] += 1
            own["adjusted"] += own["branch"] != branch
            own["branch"], own["place"] = branch, min(own["place"], place)
    return size


@kernel
def statistics(rows: Array, order: int, size: int) -> tuple[Array, Array]:
    """[order, 2, HIGHEST + 1] how many n-grams of each length have each raw and each adjusted count.

    Also, for each word, the number of distinct words before it. An adjusted count is that of the distinct words before
    an n-gram, or its own at the top order and after <s>.
    """
    counts, before = np.zeros((order, 2, HIGHEST + 1), np.int64), np.zeros(size, np.int32)
    slots, found = np.zeros(size, np.int32), np.empty(size, _FOLLOWER)
    for depth in range(1, order):
        start = lone = 0
        while start < len(rows):
            stop = _run_end(rows, start, depth)
            if stop - start == 1 and depth > 1:
                lone += rows[start]["reach"] >= depth
            elif rows[start]["reach"] >= depth:
                for own in found[: _followers(rows, start, stop, depth, slots, found)]:
                    counts[depth, 0, min(own["raw"], HIGHEST)] += 1
                    counts[depth, 1, min(own["adjusted"], HIGHEST)] += 1
                    if depth == 1:
                        before[own["word"]] += 1
            start = stop
        counts[depth, 0, 1] += lone
        counts[depth, 1, 1] += lone
    return counts, before


@kernel
def interpolate(rows: Array, depth: int, discounts: Array, pruned: int, lower: Array, size: int) -> tuple[Array, Array]:
    """The VALUEs log10 p(w | c) and log10 b(c), for contexts of `depth` words. Each has the place where it first ends.

    p(w | c) = (a(cw) - D(a(cw))) / a(c.) + b(c) p(w | c without its first word). `lower` has the last for each row, and
    is given the first. An n-gram seen at most `pruned` times is left out, and its mass goes to b(c).
    """
    ngrams, contexts, made, backed = np.empty(len(rows), VALUE), np.empty(len(rows), VALUE), 0, 0
    slots, found, chances, start = np.zeros(size, np.int32), np.empty(size, _FOLLOWER), np.empty(size), 0
    while start < len(rows):
        stop = _run_end(rows, start, depth)
        if stop - start > pruned and rows[start]["reach"] >= depth:
            distinct, total, mass = _followers(rows, start, stop, depth, slots, found), 0, 0.0
            for slot in range(distinct):
                own = found[slot]
                chances[slot] = (own["raw"] > pruned) * (own["adjusted"] - discounts[min(own["adjusted"], 3)])
                total, mass = total + own["adjusted"], mass + chances[slot]
            for slot in range(distinct):
                chances[slot] = (chances[slot] + (total - mass) * lower[found[slot]["row"]]) / total
                if found[slot]["raw"] > pruned:
                    ngrams[made]["place"], ngrams[made]["value"] = found[slot]["place"], np.log10(chances[slot])
                    made += 1
            if mass:
                contexts[backed]["place"] = rows[start]["place"] - 1
                contexts[backed]["value"], backed = np.log10(1 - mass / total), backed + 1
            for row in range(start, stop):
                lower[row] = chances[slots[rows[row]["word"]]]
        start = stop
    return ngrams[:made], contexts[:backed]
