"""Aligning word pieces, so that a long word can answer to several short ones (Asgari et al. 2020).

No one way to cut words is right, so several are aligned, and their links are averaged.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.align.grid import cell_offsets
from adika.support.arrays import offsets_of, ranges, rows_of
from adika.support.jit import Array, kernel
from adika.text.arrays import Bitext, Text, encode
from adika.text.pieces import cutter, train_pieces

# SentencePiece's model, and the number of pieces for each distinct word. The best come first.
WAYS = ("unigram", 0.4), ("bpe", 0.17), ("unigram", 0.17), ("bpe", 0.4)
# Each way costs about two trainings, so the ways times the bitext's cells may be at most this.
_BUDGET = 12_000_000
# A pair with a side of more pieces than this is left whole, and so is a word of more letters.
_MOST_PIECES, _MOST_LETTERS = 300, 60


class Cut(NamedTuple):
    """A bitext in pieces."""

    bitext: Bitext
    source: Array  # for each piece, the place of its word in its sentence
    target: Array


def affordable(bitext: Bitext) -> Sequence[tuple[str, float]]:
    cells = cell_offsets(bitext)[-1]
    return WAYS[: _BUDGET // cells] if cells else ()


def learn_cutting(text: Text, kind: str, share: float) -> str:
    """A stored model of pieces."""
    words = [word[:_MOST_LETTERS] for word in text.words]
    return train_pieces((words[word] for word in text.ids.tolist()), words, int(share * len(words)), kind, True)


def cut(bitext: Bitext, models: Sequence[str]) -> Cut:
    sides = []
    for text, model in zip(bitext, models, strict=True):
        split = cutter(model)
        # The model marks the start of a word.
        found = (
            [own for piece in split(word) if (own := piece.lstrip("▁"))] if len(word) <= _MOST_LETTERS else []
            for word in text.words
        )
        pieces = encode(own or [word] for own, word in zip(found, text.words, strict=True))
        sides.append((text, pieces, np.diff(offsets_of(pieces.lengths[text.ids])[text.offsets])))
    short = np.maximum(sides[0][2], sides[1][2]) <= _MOST_PIECES
    texts, places = [], []
    for text, pieces, lengths in sides:
        lines = rows_of(text.offsets)
        sizes = pieces.lengths[text.ids] * short[lines]
        ids = pieces.ids[ranges(pieces.offsets[text.ids], sizes)]
        texts.append(Text(pieces.words, ids, offsets_of(lengths * short)).without(""))
        places.append(np.repeat(np.arange(len(lines)) - text.offsets[lines], sizes))
    return Cut(Bitext(*texts), *places)


@kernel
def _pool(
    cells: Array,
    offsets: tuple[Array, Array, Array],
    places: tuple[Array, Array],
    whole: tuple[Array, Array],
    out: Array,
) -> None:
    """`offsets` are those of the pieces' cells and two texts, and `whole` those of the words' cells and target."""
    (starts, source, target), (firsts, words) = offsets, whole
    for line in range(len(starts) - 1):
        if starts[line] < starts[line + 1]:
            block, size = out[firsts[line] : firsts[line + 1]], target[line + 1] - target[line]
            block[:] = 0
            for j in range(source[line + 1] - source[line]):
                row = block[places[0][source[line] + j] * (words[line + 1] - words[line] + 1) :]
                for i in range(size):
                    place = places[1][target[line] + i]
                    row[place] = max(row[place], cells[starts[line] + j * (size + 1) + i])


def pooled(pieces: Cut, cells: Array, bitext: Bitext, whole: Array) -> Array:
    """Two words get the strongest soft link in `cells` between their pieces. A pair left whole keeps `whole`."""
    offsets, out = (
        (cell_offsets(pieces.bitext), pieces.bitext.source.offsets, pieces.bitext.target.offsets),
        whole.copy(),
    )
    _pool(cells, offsets, (pieces.source, pieces.target), (cell_offsets(bitext), bitext.target.offsets), out)
    return out
