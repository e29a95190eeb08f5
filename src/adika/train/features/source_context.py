"""Learning the model of source context, by noise-contrastive estimation (Gutmann and Hyvärinen 2010) and AdaGrad."""

from pathlib import Path

import numpy as np

from adika.decode.features.factors import COARSE
from adika.decode.features.source_context import PARTS, WIDTH, Network, Vectors, affiliated, source_cues, target_cues
from adika.support.jit import Array, inner, kernel
from adika.support.progress import progress
from adika.support.stored import write_stored
from adika.train.features.material import Material

_NOISE, _RATE, _DROPOUT = 20, 0.06, 0.5
_PASSES, _MOST_STEPS = 6, 2_000_000
# This share of the examples is seen with no context.
_ALONE, _OWN = 0.15, len(PARTS)
_NEGLIGIBLE = 0.003  # an error that is not worth a step
# Vectors are stored in whole steps of this size. Finer bits are noise, and would be a sixth of a packed model.
_GRAIN = 1 / 128
# All vectors are rows of one matrix. The first stays zero, the heads come next, and then the cues'.
_LINKED, _UNLINKED, _NO_WORD, _CUES = range(1, 5)


@inner
def _move(vectors: Array, squares: Array, rows: Array, direction: Array, error: float) -> None:
    """A step of AdaGrad, with one sum of squares for a whole vector."""
    norm = np.float32(0)
    for value in direction:
        norm += value * value
    for row in rows:
        if row:
            squares[row] += error * error * norm / len(direction)
            step = np.float32(_RATE * error / np.sqrt(squares[row]))
            for at in range(len(direction)):
                vectors[row, at] += step * direction[at]


@kernel
def _train(
    examples: Array, ours: Array, theirs: Array, noise: Array, shifts: Array, vectors: Array, squares: Array, seed: int
) -> None:
    """A pass over examples[n] = (token, head, word). `ours` and `theirs` are tokens' and words' rows of `vectors`."""
    np.random.seed(seed)
    width, used = vectors.shape[1], np.empty(ours.shape[1] + 1, np.int64)
    state, slope, word = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    for token, head, right in examples:
        used[0], size, alone = head, 1, np.random.random() < _ALONE
        state[:] = vectors[head]
        for row in ours[token, : _OWN if alone else ours.shape[1]]:
            if np.random.random() > _DROPOUT:
                used[size], size = row, size + 1
                for at in range(width):
                    state[at] += vectors[row, at] / np.float32(1 - _DROPOUT)
        for at in range(width):
            state[at], slope[at] = np.tanh(state[at]) if at else 1, 0
        for draw in range(_NOISE + 1):
            own = noise[int(np.random.random() * len(noise))] if draw else right
            word[:] = 0
            for row in theirs[own]:
                for at in range(width):
                    word[at] += vectors[row, at]
            score = -shifts[own]
            for at in range(width):
                score += word[at] * state[at]
            error = (draw == 0) - 1 / (1 + np.exp(-score))
            if abs(error) >= _NEGLIGIBLE:
                for at in range(width):
                    slope[at] += np.float32(error) * word[at]
                _move(vectors, squares, theirs[own], state, error)
        for at in range(width):
            slope[at] *= 1 - state[at] * state[at]
        _move(vectors, squares, used[:size], slope, 1.0)


def _numbered(cues: Array, counts: Array, first: int) -> tuple[Array, Array]:
    """The cues that occur twice, and each one's row from `first` on. The others have the row 0."""
    known, places = np.unique(cues, return_inverse=True)
    kept = np.bincount(places.ravel(), np.repeat(counts, cues.shape[1])) > 1
    return known[kept], ((first - 1 + kept.cumsum()) * kept)[places].reshape(cues.shape)


def _examples(material: Material) -> Array:
    """One for each target token, and for each source token with no link. No word is numbered after the others."""
    (source, target), anchors = material.bitext, material.anchors
    dropped = np.delete(np.arange(len(source.ids)), material.links.tokens(material.bitext)[0])
    words = affiliated(anchors, target.offsets), np.where(anchors < 0, _UNLINKED, _LINKED), target.ids
    found = np.vstack(
        [np.column_stack(np.broadcast_arrays(*own)) for own in (words, (dropped, _LINKED, len(target.words)))]
    )
    return found[found[:, 0] >= 0]


def learn_source_context(material: Material, path: Path) -> None:
    (source, target), examples, rng = material.bitext, _examples(material), np.random.default_rng(material.seed)
    our_cues, ours = _numbered(source_cues(source, material.classes[0]), np.ones(len(source.ids)), _CUES)
    first = _CUES + len(our_cues)
    their_cues, theirs = _numbered(target_cues(target.words, material.classes[1]), target.counts, first)
    theirs = np.vstack([theirs, np.pad([_NO_WORD], (0, len(PARTS) - 1))])
    shares = (np.bincount(examples[:, 2], minlength=len(theirs)) + 0.1) ** 0.75
    noise, shifts = rng.choice(len(shares), 1 << 18, p=shares / shares.sum()), np.log(_NOISE * shares / shares.sum())
    vectors = rng.normal(0, 0.02, (first + len(their_cues), WIDTH)).astype(np.float32)
    vectors[0], vectors[first:, 0], squares = 0, 0, np.full(len(vectors), 0.3, np.float32)
    # Every word starts at an even chance, by the bias of its coarse class.
    vectors[np.setdiff1d(theirs[:, PARTS.index(COARSE)], [0]), 0] = -np.log(len(theirs))
    for number in progress(range(_PASSES), "source context"):
        chosen = rng.permutation(examples)[: _MOST_STEPS // _PASSES]
        _train(chosen, ours, theirs, noise, shifts, vectors, squares, number)
    vectors[:] = np.round(vectors / _GRAIN) * _GRAIN + 0  # Adding 0 takes the sign off a zero.
    parts = (np.pad(own, ((0, 1), (0, 0))) for own in (vectors[_CUES:first], vectors[first:]))
    sides = list(map(Vectors, material.classes, (our_cues, their_cues), parts))
    write_stored(path, Network(sides[0], sides[1], vectors[_LINKED:_CUES]))


def learn_reverse_model(material: Material, path: Path) -> None:
    sides = material.tokenisers[::-1], material.classes[::-1]
    learn_source_context(
        Material(material.cased.reversed(), (), [material.links.reversed()], *sides, material.seed), path
    )
