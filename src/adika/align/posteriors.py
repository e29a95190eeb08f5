"""Link posteriors under Model 1 (Brown et al. 1993) and the HMM (Vogel et al. 1996). See docs/method.md."""

from typing import NamedTuple

import numpy as np

from adika.align.grid import Grid, find_entries, sentence_size
from adika.support.jit import Array, inner, kernel
from adika.support.lanes import LANES, sum_rows

# Jumps longer than this, either way, share one weight.
MAX_JUMP = 15
# In a sentence longer than this, those jumps are summed together, so time grows with the square of its length.
_LONG = 100


class Sums(NamedTuple):
    """What a pass over some sentences adds up."""

    pairs: Array  # [slots] expected links
    jumps: Array  # [2 MAX_JUMP + 1] expected jumps of each width
    chances: Array  # [2 MAX_JUMP + 1] over all expected jumps, the sum of 1 / Z where that width was open
    best: Array  # [source tokens] the likeliest target position, or -1 for NULL; empty if not wanted


class Trellis(NamedTuple):
    """Work space. A position p is 0 before the first link, and i + 1 after a link to target token i."""

    forward: Array  # [J + 1, I + 1] P(position p after j tokens | those tokens)
    linked: Array  # [J, I] the part of forward[j + 1, i + 1] in which token j links to i
    scale: Array  # [J] P(token j | the tokens before)
    weight: Array  # [2 I] s(i + 1 - p) is weight[I - p + i]
    turned: Array  # [2 I] the same, backwards
    share: Array  # [I + 1] 1 / Z(p)
    backward: Array  # [I + 1]
    onward: Array  # [J × I] what follows from token j's link to i, in rows as long as those of `linked`
    taken: Array  # [2 I] expected jumps, laid out like weight
    left: Array  # [2 I] the sum of 1 / Z over expected jumps from where that width was open
    row: Array  # [I + 1]
    far: Array  # [2, I + 1] the sums over the long jumps from each position, backwards and onwards


def first_jumps() -> Array:
    return np.exp(-np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1) / 4)


def next_jumps(jumps: Array, taken: Array, chances: Array) -> Array:
    """The update of s. Z differs by position and sentence, so normalised counts could lower the likelihood."""
    return np.maximum(np.divide(taken, chances, out=jumps.copy(), where=chances > 0), 1e-30)


@kernel
def new_trellis(tall: int, wide: int) -> Trellis:
    row, rows = np.zeros((5, wide + 2 * LANES)), np.zeros((4, 2 * wide + LANES))
    forward, linked = np.empty((tall + 1, wide + 1)), np.empty((tall, wide + LANES))
    onward = np.zeros(linked.size)
    scale = np.empty(tall)
    return Trellis(forward, linked, scale, rows[0], rows[1], row[0], row[1], onward, rows[2], rows[3], row[2], row[3:])


@inner
def _bucket(jump: int) -> int:
    return min(max(jump, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@inner
def _convolve(out: Array, count: int, values: Array, weight: Array, start: int, width: int) -> None:
    """out[k] = Σ_n values[n] weight[start + k - n], where `weight` is flat further than MAX_JUMP from `width`."""
    if width <= _LONG:
        sum_rows(out, count, values, weight, start, -1)
        return
    first, before = 0, 0.0
    for at in range(0, count, LANES):
        while first < at - MAX_JUMP - 1:
            first, before = first + 1, before + values[first]
        sum_rows(out[at:], LANES, values[first : at + LANES + MAX_JUMP + 1], weight, start + at - first, -1)
        for k in range(at, at + LANES):
            out[k] += before * weight[2 * width - 1]
    stop, after = len(values), 0.0
    for at in range((count - 1) // LANES * LANES, -1, -LANES):
        while stop > at + LANES + MAX_JUMP + 1:
            stop, after = stop - 1, after + values[stop - 1]
        for k in range(at, at + LANES):
            out[k] += after * weight[0]


@inner
def _note_best(cell: Array, height: int, width: int, best: Array) -> None:
    for j in range(height):
        best[j], top = -1, cell[j, width]
        for i in range(width):
            if cell[j, i] > top:
                # Model 1 cannot tell a repeated word's places apart. Take the one nearest the diagonal.
                value = cell[j, i] * (1 - 1e-6 * abs((i + 0.5) / width - (j + 0.5) / height))
                if value > top:
                    best[j], top = i, value


@inner
def model1(cell: Array, height: int, width: int) -> float:
    """Turn cell[j, i] = t(f_j|e_i) into t(f_j|e_i) / Σ_i t(f_j|e_i), and return log P(F|E)."""
    log_likelihood = 0.0
    for j in range(height):
        row = cell[j]
        total = 0.0
        for i in range(width + 1):
            total += row[i]
        for i in range(width + 1):
            row[i] *= 1 / total
        log_likelihood += np.log(total / (width + 1))
    return log_likelihood


@inner
def _forward(cell: Array, height: int, width: int, null: float, work: Trellis) -> float:
    """linked[j, i] ∝ (1 - p0) t(f_j|e_i) Σ_p forward[j, p] s(i + 1 - p) / Z(p). NULL keeps the position."""
    work.forward[0, : width + 1] = 0
    work.forward[0, 0] = 1
    log_likelihood = 0.0
    for j in range(height):
        before, after, linked = work.forward[j], work.forward[j + 1], work.linked[j]
        for p in range(width + 1):
            work.row[p] = before[p] * work.share[p]
        _convolve(linked, width, work.row[: width + 1], work.weight, width, width)
        stay = null * cell[j, width]
        total = stay
        for i in range(width):
            linked[i] *= (1 - null) * cell[j, i]
            total += linked[i]
        after[0] = before[0] * stay / total
        for i in range(width):
            linked[i] *= 1 / total
            after[i + 1] = before[i + 1] * (stay / total) + linked[i]
        work.scale[j] = total
        log_likelihood += np.log(total)
    return log_likelihood


@inner
def _backward(cell: Array, height: int, width: int, null: float, work: Trellis) -> None:
    """Turn cell[j, i] = t(f_j|e_i) into P(a_j = i | F, E)."""
    backward, reach = work.backward, work.row
    backward[: width + 1] = 1
    for j in range(height - 1, -1, -1):
        stay, leave = null * cell[j, width] / work.scale[j], (1 - null) / work.scale[j]
        onward, own, linked, forward = work.onward[j * work.linked.shape[1] :], cell[j], work.linked[j], work.forward[j]
        for i in range(width):
            onward[i] = own[i] * backward[i + 1] * leave
            own[i] = linked[i] * backward[i + 1]
        _convolve(reach, width + 1, onward[:width], work.turned, width - 1, width)
        unlinked = 0.0
        for p in range(width + 1):
            unlinked += forward[p] * backward[p]
            backward[p] = stay * backward[p] + work.share[p] * reach[p]
        own[width] = stay * unlinked


@inner
def _sum_far(height: int, width: int, work: Trellis) -> None:
    work.far[:] = 0
    for j in range(height):
        onward, forward, before, after = work.onward[j * work.linked.shape[1] :], work.forward[j], 0.0, 0.0
        for i in range(width - MAX_JUMP):
            before, after = before + onward[i], after + onward[width - 1 - i]
            work.far[0, i + MAX_JUMP + 1] += forward[i + MAX_JUMP + 1] * before
            work.far[1, width - 1 - i - MAX_JUMP] += forward[width - 1 - i - MAX_JUMP] * after


@inner
def _count_jumps(height: int, width: int, work: Trellis, sums: Sums) -> None:
    """The expected jumps from p to i are s(i + 1 - p) / Z(p) Σ_j forward[j, p] onward[j, i]."""
    work.taken[: 2 * width] = 0
    work.left[: 2 * width] = 0
    reach = MAX_JUMP if width > _LONG else width
    if reach < width:
        _sum_far(height, width, work)
    for p in range(width + 1):
        first, stop = max(p - reach, 0), min(p + reach, width)
        sum_rows(work.row[first:], stop - first, work.forward[:height, p], work.onward, first, work.linked.shape[1])
        # All the long jumps each way are counted as the longest.
        if first:
            work.row[:first], work.row[0] = 0, work.far[0, p]
        if stop < width:
            work.row[stop:width], work.row[width - 1] = 0, work.far[1, p]
        weight, taken, left = work.weight[width - p :], work.taken[width - p :], work.left[width - p :]
        total, share = 0.0, work.share[p]
        for i in range(width):
            total += share * weight[i] * work.row[i]
            taken[i] += share * weight[i] * work.row[i]
        for i in range(width):
            left[i] += share * total
    for place in range(2 * width):
        sums.jumps[_bucket(place + 1 - width)] += work.taken[place]
        sums.chances[_bucket(place + 1 - width)] += work.left[place]


@inner
def hmm(cell: Array, height: int, width: int, jumps: Array, null: float, work: Trellis, sums: Sums) -> float:
    for place in range(2 * width):
        work.weight[place] = work.turned[2 * width - 1 - place] = jumps[_bucket(place + 1 - width)]
    work.row[:width] = 1
    _convolve(work.share, width + 1, work.row[:width], work.turned, width - 1, width)
    for p in range(width + 1):
        work.share[p] = 1 / work.share[p]
    log_likelihood = _forward(cell, height, width, null, work)
    _backward(cell, height, width, null, work)
    _count_jumps(height, width, work, sums)
    return log_likelihood


@kernel
def expect_links(
    grid: Grid, t: Array, jumps: Array, null: float, span: tuple[int, int], sums: Sums, out: Array
) -> float:
    """Add the span of sentences to `sums`, and return its log likelihood. No `jumps` means Model 1.

    Unless `out` is empty, it gets each cell's posterior.
    """
    tall, wide = 0, 0
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        tall, wide = max(tall, height), max(wide, width)
    cells, entries = np.empty(tall * (wide + 1)), np.empty(tall * (wide + 1), np.uint32)
    work = new_trellis(tall, wide)
    log_likelihood = 0.0
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        if not height:
            continue
        slots = entries[: height * (width + 1)]
        find_entries(grid, sentence, slots)
        own = cells[: len(slots)]
        for place in range(len(slots)):
            own[place] = t[slots[place]]
        cell = own.reshape(height, width + 1)
        if len(jumps):
            log_likelihood += hmm(cell, height, width, jumps, null, work, sums)
        else:
            log_likelihood += model1(cell, height, width)
        for place in range(len(slots)):
            sums.pairs[slots[place]] += own[place]
        for place in range(len(slots) if len(out) else 0):
            out[grid.cells[sentence] + place] = own[place]
        if len(sums.best):
            _note_best(cell, height, width, sums.best[grid.source[sentence] :])
    return log_likelihood
