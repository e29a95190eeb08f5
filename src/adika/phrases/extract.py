"""Phrase extraction (Koehn, Och and Marcu 2003): every pair that is consistent with the links."""

import numpy as np

from adika.align.links import Links
from adika.support.jit import Array, inner, kernel
from adika.text.arrays import Bitext

# The links inside a pair fit one 64-bit word, in which bit 8 e + f links target token e to source token f.
LONGEST = 8
MONOTONE, SWAP, DISCONTINUOUS = range(3)
INSTANCE = np.dtype(
    [
        ("links", np.uint64),
        ("source", np.int32),
        ("target", np.int32),
        ("source_length", np.uint8),
        ("target_length", np.uint8),
        ("previous", np.uint8),
        ("next", np.uint8),
    ],
    align=True,
)


@inner
def _orientation(linked: Array, e: int, straight: int, crossed: int) -> int:
    """Word-based orientation, from target token e's links to the source tokens at the pair's two corners."""
    monotone, swap = linked[e + 1, straight + 1], linked[e + 1, crossed + 1]
    return DISCONTINUOUS if monotone == swap else MONOTONE if monotone else SWAP


@inner
def _inner_links(linked: Array, first_e: int, last_e: int, first_f: int, last_f: int) -> np.uint64:
    bits = np.uint64(0)
    for e in range(first_e, last_e + 1):
        for f in range(first_f, last_f + 1):
            bits |= np.uint64(linked[e + 1, f + 1]) << np.uint64(LONGEST * (e - first_e) + f - first_f)
    return bits


@inner
def _sentence(linked: Array, reach: Array, longest: int, origin: tuple[int, int], out: Array, size: int) -> int:
    """Append one pair's instances to `out`, as far as it has room, and return the new count.

    `linked` is the [target, source] matrix with a border, in which the two outer corners count as links.
    reach[side, token] is the lowest and highest position that the token links to, source side first.
    """
    height, width = linked.shape[0] - 2, linked.shape[1] - 2
    for first_e in range(height):
        low, high = width, -1
        for last_e in range(first_e, min(first_e + longest, height)):
            low, high = min(low, reach[1, last_e, 0]), max(high, reach[1, last_e, 1])
            consistent = 0 <= high - low < longest
            for f in range(low, high + 1 if consistent else low):
                consistent &= reach[0, f, 0] >= first_e and reach[0, f, 1] <= last_e
            if not consistent:
                continue
            bits = _inner_links(linked, first_e, last_e, low, high) if len(out) else np.uint64(0)
            for first_f in range(low, max(high - longest, -1), -1):
                if first_f < low and reach[0, first_f, 1] >= 0:
                    break
                for last_f in range(high, min(first_f + longest, width)):
                    if last_f > high and reach[0, last_f, 1] >= 0:
                        break
                    if size < len(out):
                        found = out[size]
                        found["links"] = bits << np.uint64(low - first_f)
                        found["source"], found["target"] = origin[0] + first_f, origin[1] + first_e
                        found["source_length"], found["target_length"] = (last_f - first_f + 1, last_e - first_e + 1)
                        found["previous"] = _orientation(linked, first_e - 1, first_f - 1, last_f + 1)
                        found["next"] = _orientation(linked, last_e + 1, last_f + 1, first_f - 1)
                    size += 1
    return size


@kernel
def _extract(source: Array, target: Array, links: Links, longest: int, out: Array) -> int:
    size = 0
    for s in range(len(source) - 1):
        width, height = source[s + 1] - source[s], target[s + 1] - target[s]
        linked = np.zeros((height + 2, width + 2), np.uint8)
        linked[0, 0] = linked[height + 1, width + 1] = 1
        reach = np.full((2, max(height, width), 2), -1, np.int64)
        reach[:, :, 0] = max(height, width)
        for link in range(links.offsets[s], links.offsets[s + 1]):
            f, e = links.source[link], links.target[link]
            linked[e + 1, f + 1] = 1
            reach[0, f, 0], reach[0, f, 1] = min(reach[0, f, 0], e), max(reach[0, f, 1], e)
            reach[1, e, 0], reach[1, e, 1] = min(reach[1, e, 0], f), max(reach[1, e, 1], f)
        size = _sentence(linked, reach, longest, (source[s], target[s]), out, size)
    return size


def extract(bitext: Bitext, links: Links, longest: int, lines: tuple[int, int] | None = None) -> Array:
    """One INSTANCE for each occurrence of a phrase pair. Its `source` and `target` are places in the texts."""
    own = slice(lines[0], lines[1] + 1) if lines else slice(None)
    source, target = (text.offsets[own] for text in bitext)
    arguments = source, target, links._replace(offsets=links.offsets[own]), longest
    instances = np.empty(_extract(*arguments, np.empty(0, INSTANCE)), INSTANCE)
    _extract(*arguments, instances)
    return instances
