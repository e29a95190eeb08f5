"""Link posteriors under Model 1 and the HMM. See docs/method.md for the symbols."""

from typing import NamedTuple

import numpy as np

from adika.align.grid import Grid, sentence_size
from adika.support.jit import Array, inner, kernel

# Jumps longer than this, either way, share one weight.
MAX_JUMP = 15


class Sums(NamedTuple):
    """What a pass over some sentences adds up."""

    pairs: Array  # [slots] expected links
    jumps: Array  # [2 MAX_JUMP + 1] expected jumps of each width
    chances: Array  # [2 MAX_JUMP + 1] over all expected jumps, the sum of 1 / Z where that width was open
    best: Array  # [source tokens] the likeliest target position, or -1 for NULL


class Trellis(NamedTuple):
    """Work space. A position p is 0 before the first link, and i + 1 after a link to target token i."""

    forward: Array  # [J + 1, I + 1] P(position p after j tokens | those tokens)
    linked: Array  # [J, I] the part of forward[j + 1, i + 1] in which token j links to i
    scale: Array  # [J] P(token j | the tokens before)
    weight: Array  # [2 I] s(i + 1 - p) is weight[I - p + i]
    share: Array  # [I + 1] 1 / Z(p)
    backward: Array  # [I + 1]
    onward: Array  # [I]
    taken: Array  # [2 I] expected jumps, laid out like weight and still to be multiplied by it
    left: Array  # [I + 1] expected jumps from each position


def first_jumps() -> Array:
    return np.exp(-np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1) / 4)


def next_jumps(jumps: Array, taken: Array, chances: Array) -> Array:
    """The update of s. Z differs by position and sentence, so normalised counts could lower the likelihood."""
    return np.maximum(np.divide(taken, chances, out=jumps.copy(), where=chances > 0), 1e-30)


@kernel
def new_trellis(tall: int, wide: int) -> Trellis:
    return Trellis(
        np.empty((tall + 1, wide + 1)),
        np.empty((tall, wide)),
        np.empty(tall),
        np.empty(2 * wide),
        np.empty(wide + 1),
        np.empty(wide + 1),
        np.empty(wide),
        np.empty(2 * wide),
        np.empty(wide + 1),
    )


@inner
def _bucket(jump: int) -> int:
    return min(max(jump, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@inner
def _record(grid: Grid, sentence: int, cell: Array, sums: Sums) -> None:
    """Add the [J, I + 1] posteriors to the counts, and note each token's best link."""
    height, width = sentence_size(grid, sentence)
    slots = grid.slots[grid.cells[sentence] :]
    for j in range(height):
        best, top = -1, cell[j, width]
        sums.pairs[slots[j * (width + 1) + width]] += top
        for i in range(width):
            sums.pairs[slots[j * (width + 1) + i]] += cell[j, i]
            # Model 1 cannot tell a repeated word's places apart. Take the one nearest the diagonal.
            value = cell[j, i] * (1 - 1e-6 * abs((i + 0.5) / width - (j + 0.5) / height))
            if value > top:
                best, top = i, value
        sums.best[grid.source[sentence] + j] = best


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
        linked[:width] = 0
        for p in range(width + 1):
            mass, weights = before[p] * work.share[p], work.weight[width - p :]
            for i in range(width):
                linked[i] += mass * weights[i]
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
    """Turn cell[j, i] = t(f_j|e_i) into P(a_j = i | F, E), and gather the expected jumps."""
    backward, onward = work.backward, work.onward
    backward[: width + 1] = 1
    work.taken[: 2 * width] = 0
    work.left[: width + 1] = 0
    for j in range(height - 1, -1, -1):
        stay = null * cell[j, width] / work.scale[j]
        for i in range(width):
            onward[i] = cell[j, i] * backward[i + 1] * ((1 - null) / work.scale[j])
            cell[j, i] = work.linked[j, i] * backward[i + 1]
        unlinked = 0.0
        for p in range(width + 1):
            mass = work.forward[j, p] * work.share[p]
            weights, taken = work.weight[width - p :], work.taken[width - p :]
            reach = 0.0
            for i in range(width):
                reach += weights[i] * onward[i]
                taken[i] += mass * onward[i]
            work.left[p] += mass * reach
            unlinked += work.forward[j, p] * stay * backward[p]
            backward[p] = stay * backward[p] + work.share[p] * reach
        cell[j, width] = unlinked


@inner
def hmm(cell: Array, height: int, width: int, jumps: Array, null: float, work: Trellis, sums: Sums) -> float:
    for place in range(2 * width):
        work.weight[place] = jumps[_bucket(place + 1 - width)]
    for p in range(width + 1):
        total = 0.0
        for i in range(width):
            total += work.weight[width - p + i]
        work.share[p] = 1 / total
    log_likelihood = _forward(cell, height, width, null, work)
    _backward(cell, height, width, null, work)
    for place in range(2 * width):
        sums.jumps[_bucket(place + 1 - width)] += work.taken[place] * work.weight[place]
    for p in range(width + 1):
        for i in range(width):
            sums.chances[_bucket(i + 1 - p)] += work.left[p] * work.share[p]
    return log_likelihood


@kernel
def expect_links(grid: Grid, t: Array, jumps: Array, null: float, span: tuple[int, int], sums: Sums) -> float:
    """Add the span of sentences to `sums`, and return its log likelihood. No `jumps` means Model 1."""
    tall, wide = 0, 0
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        tall, wide = max(tall, height), max(wide, width)
    cell = np.empty((tall, wide + 1))
    work = new_trellis(tall, wide)
    log_likelihood = 0.0
    for sentence in range(span[0], span[1]):
        height, width = sentence_size(grid, sentence)
        if not height:
            continue
        for j in range(height):
            for i in range(width + 1):
                cell[j, i] = t[grid.slots[grid.cells[sentence] + j * (width + 1) + i]]
        if len(jumps):
            log_likelihood += hmm(cell, height, width, jumps, null, work, sums)
        else:
            log_likelihood += model1(cell, height, width)
        _record(grid, sentence, cell, sums)
    return log_likelihood
