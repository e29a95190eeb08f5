"""Turning extracted instances into the lines of a phrase table and a reordering table."""

from typing import NamedTuple

import numpy as np

from adika.phrases.extract import LONGEST
from adika.phrases.lexical import WordTable, lexical_weight
from adika.support.emit import (
    BLANK,
    MINUS,
    NEWLINE,
    NUMBER_BYTES,
    Spelling,
    put_byte,
    put_integer,
    put_number,
    put_words,
)
from adika.support.jit import Array, inner, kernel

_ORIENTATION_PRIOR = 0.5
# Moses discounts the counts below this.
_DISCOUNTED = 9
_BAR = 124


class Side(NamedTuple):
    """One language's part in the scores."""

    ids: Array
    spelling: Spelling
    totals: Array  # [pairs] the count of this side's phrase


class Estimates(NamedTuple):
    """What four scores are made from, under one weighting of the lines."""

    inverse: Array  # [pairs] φ(f|e)
    inverse_words: WordTable  # w(f|e)
    direct: Array
    direct_words: WordTable


class Pairs(NamedTuple):
    """Distinct pair p has the instances offsets[p] to offsets[p + 1]."""

    instances: Array
    offsets: Array
    estimates: tuple[Estimates, ...]


def counts_of_counts(counts: Array) -> Array:
    return np.bincount(np.minimum(counts, _DISCOUNTED + 1), minlength=_DISCOUNTED + 2)


def good_turing(counts: Array, frequencies: Array) -> Array:
    """c* / c, where c* = (c + 1) n(c + 1) / n(c). By Moses' guards, the ratio never falls, and is at most 1.

    `frequencies` are the `counts_of_counts` of all pairs.
    """
    n, c = frequencies + 0.1, np.arange(1, _DISCOUNTED)
    ratios = np.maximum.accumulate(np.clip((c + 1) / c * n[c + 1] / n[c], 0.01, 1))
    return np.append(ratios, 1)[np.minimum(counts, _DISCOUNTED) - 1]


@inner
def _transposed(links: np.uint64) -> np.uint64:
    swapped = np.uint64(0)
    bit = 0
    while links:
        swapped |= (links & np.uint64(1)) << np.uint64(bit % LONGEST * LONGEST + bit // LONGEST)
        links >>= np.uint64(1)
        bit += 1
    return swapped


@inner
def _sorts_later(links: np.uint64, other: np.uint64) -> bool:
    """Compare as Moses does: token by token, and each token's linked positions as an ascending list."""
    for token in range(LONGEST):
        shift = np.uint64(LONGEST * token)
        own, theirs = np.int64((links >> shift) & np.uint64(255)), np.int64((other >> shift) & np.uint64(255))
        if own != theirs:
            lowest = (own ^ theirs) & -(own ^ theirs)
            return bool(theirs < lowest if own & lowest else own > lowest)
    return False


@inner
def _commonest_links(instances: Array, transpose: bool) -> np.uint64:
    """The commonest links inside a pair, whose instances are sorted by them. The later wins a tie."""
    best, most, run = np.uint64(0), 0, 0
    for at in range(len(instances)):
        run += 1
        links = instances[at]["links"]
        if at + 1 == len(instances) or instances[at + 1]["links"] != links:
            links = _transposed(links) if transpose else links
            if run > most or (run == most and _sorts_later(links, best)):
                best, most = links, run
            run = 0
    return best


@inner
def _put_bars(out: Array, at: int) -> int:
    at = put_byte(out, at, BLANK)
    for _ in range(3):
        at = put_byte(out, at, _BAR)
    return at


@inner
def _put_score(out: Array, at: int, score: float) -> int:
    return put_number(out, put_byte(out, at, BLANK), score, 6)


@inner
def _put_pair(out: Array, at: int, source: Side, target: Side, instances: Array) -> int:
    first = instances[0]
    at = _put_bars(out, put_words(out, at, source.spelling, source.ids, first["source"], first["source_length"]))
    at = put_byte(out, at, BLANK)
    return _put_bars(out, put_words(out, at, target.spelling, target.ids, first["target"], first["target_length"]))


@inner
def _put_phrase_scores(out: Array, at: int, source: Side, target: Side, pairs: Pairs, pair: int) -> int:
    """φ(f|e) lex(f|e) φ(e|f) lex(e|f), for each weighting ||| links ||| c(e) c(f) c(f, e) ||| |||"""
    instances = pairs.instances[pairs.offsets[pair] : pairs.offsets[pair + 1]]
    first = instances[0]
    f = source.ids[first["source"] : first["source"] + first["source_length"]]
    e = target.ids[first["target"] : first["target"] + first["target_length"]]
    links, turned = _commonest_links(instances, False), _commonest_links(instances, True)
    for own in pairs.estimates:
        at = _put_score(out, _put_score(out, at, own.inverse[pair]), lexical_weight(own.inverse_words, e, f, turned))
        at = _put_score(out, _put_score(out, at, own.direct[pair]), lexical_weight(own.direct_words, f, e, links))
    at = _put_bars(out, at)
    for bit in range(LONGEST * len(e)):
        if (links >> np.uint64(bit)) & np.uint64(1):
            at = put_integer(out, put_byte(out, at, BLANK), bit % LONGEST, 1)
            at = put_integer(out, put_byte(out, at, MINUS), bit // LONGEST, 1)
    at = _put_bars(out, at)
    for count in (target.totals[pair], source.totals[pair], len(instances)):
        at = put_integer(out, put_byte(out, at, BLANK), count, 1)
    return _put_bars(out, _put_bars(out, at))


@inner
def _put_orientations(out: Array, at: int, instances: Array) -> int:
    """P(monotone), P(swap) and P(discontinuous) towards the previous phrase, then towards the next."""
    for column in range(6):
        count = 0
        for place in range(len(instances)):
            count += (instances[place]["previous"] if column < 3 else instances[place]["next"] + 3) == column
        at = _put_score(out, at, (count + _ORIENTATION_PRIOR) / (len(instances) + 3 * _ORIENTATION_PRIOR))
    return at


@inner
def _phrase_bytes(side: Side, start: int, length: int) -> int:
    size = 0
    for word in side.ids[start : start + length]:
        size += side.spelling.offsets[word + 1] - side.spelling.offsets[word] + 1
    return size


@kernel
def table_lines(source: Side, target: Side, pairs: Pairs, span: tuple[int, int]) -> tuple[Array, Array]:
    """The bytes of both tables for a span of the distinct pairs."""
    size = 0
    for pair in range(span[0], span[1]):
        first = pairs.instances[pairs.offsets[pair]]
        size += _phrase_bytes(source, first["source"], first["source_length"])
        size += _phrase_bytes(target, first["target"], first["target_length"])
        size += (5 + 4 * len(pairs.estimates)) * NUMBER_BYTES + 4 * LONGEST * LONGEST
    phrases, reordering = np.empty(size, np.uint8), np.empty(size, np.uint8)
    at, other = 0, 0
    for pair in range(span[0], span[1]):
        instances = pairs.instances[pairs.offsets[pair] : pairs.offsets[pair + 1]]
        at = _put_pair(phrases, at, source, target, instances)
        at = put_byte(phrases, _put_phrase_scores(phrases, at, source, target, pairs, pair), NEWLINE)
        other = _put_pair(reordering, other, source, target, instances)
        other = put_byte(reordering, _put_orientations(reordering, other, instances), NEWLINE)
    return phrases[:at], reordering[:other]
