"""Reading sentence pairs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.corpus.formats import split_pair
from adika.corpus.text import Text, encode, read_text, require_short
from adika.support.errors import FileError, require_same_length
from adika.support.files import read_lines, split_words

# The HMM's time for a pair grows with the cube of its length.
MAX_TOKENS = 2000
# A cell is a source token with a target token of its sentence pair. Their word pairs are numbered in 32 bits.
MAX_CELLS = 2_000_000_000
TOO_MANY_CELLS = (
    f"the pairs so far pass the limit of {MAX_CELLS:,} for the sum of source length times target length; "
    "use fewer or shorter pairs"
)


class Bitext(NamedTuple):
    source: Text
    target: Text

    def lowered(self) -> "Bitext":
        return Bitext(self.source.lowered(), self.target.lowered())

    def reversed(self) -> "Bitext":
        return Bitext(self.target, self.source)


def require_alignable(bitext: Bitext, source: Path, target: Path) -> Bitext:
    require_short(source, bitext.source.lengths, MAX_TOKENS)
    require_short(target, bitext.target.lengths, MAX_TOKENS)
    for line in np.flatnonzero(np.cumsum(bitext.source.lengths * (bitext.target.lengths + 1)) > MAX_CELLS)[:1]:
        raise FileError(source, int(line) + 1, TOO_MANY_CELLS)
    return bitext


def read_bitext(source: Path, target: Path) -> Bitext:
    bitext = Bitext(read_text(source), read_text(target))
    require_same_length((source, len(bitext.source)), (target, len(bitext.target)))
    return require_alignable(bitext, source, target)


def encode_pairs(pairs: Sequence[Sequence[str]], path: Path) -> Bitext:
    """Split each side at blanks. `path` is where they came from."""
    bitext = Bitext(*(encode(split_words(pair[side]) for pair in pairs) for side in (0, 1)))
    return require_alignable(bitext, path, path)


def read_pairs(path: Path) -> Bitext:
    return encode_pairs([split_pair(path, number, line) for number, line in enumerate(read_lines(path), 1)], path)
