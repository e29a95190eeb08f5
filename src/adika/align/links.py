"""Word links, and their `i-j` text form: source first, from 0."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.data.bitext import Bitext
from adika.support.arrays import offsets_of, rows_of
from adika.support.errors import FileError, require_same_length
from adika.support.files import read_lines, split_words
from adika.support.jit import Array

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class Links(NamedTuple):
    """Sentence s has the links offsets[s] to offsets[s + 1], as positions within the sentence."""

    offsets: Array
    source: Array
    target: Array

    def reversed(self) -> "Links":
        return Links(self.offsets, self.target, self.source)

    def in_order(self) -> "Links":
        """By source position within each sentence, as they are written."""
        order = np.lexsort((self.target, self.source, rows_of(self.offsets)))
        return Links(self.offsets, self.source[order], self.target[order])

    def tokens(self, bitext: Bitext) -> tuple[Array, Array]:
        """Each link's two ends, as places in the whole of each text."""
        sentence = rows_of(self.offsets)
        return bitext.source.offsets[sentence] + self.source, bitext.target.offsets[sentence] + self.target

    def sentences(self) -> Iterator[list[tuple[int, int]]]:
        for start, stop in itertools.pairwise(self.offsets.tolist()):
            yield sorted(zip(self.source[start:stop].tolist(), self.target[start:stop].tolist(), strict=True))

    def lines(self) -> Iterator[str]:
        return (" ".join([f"{i}-{j}" for i, j in links]) for links in self.sentences())


def directed_links(best: Array, offsets: Array) -> Links:
    """Links from each source token's one target position, where -1 is none."""
    tokens = np.flatnonzero(best >= 0)
    positions = tokens - offsets[rows_of(offsets)[tokens]]
    return Links(np.searchsorted(tokens, offsets), positions.astype(np.int32), best[tokens])


def read_links(path: Path, bitext: Bitext, source: Path) -> Links:
    """Read the links for a bitext whose source side came from the file `source`."""
    lines = list(read_lines(path))
    require_same_length((path, len(lines)), (source, len(bitext.source)))
    return parse_lines(path, lines, bitext)


def parse_lines(path: Path, lines: Sequence[str], bitext: Bitext) -> Links:
    ends: list[int] = []
    counts = []
    sizes = zip(bitext.source.lengths.tolist(), bitext.target.lengths.tolist(), strict=True)
    for number, (line, (height, width)) in enumerate(zip(lines, sizes, strict=True), 1):
        links = set()
        for word in split_words(line):
            if not (match := _LINK.fullmatch(word)):
                raise FileError(path, number, f"expected a link such as 3-4, found {word!r}")
            link = int(match[1]), int(match[2])
            if link[0] >= height or link[1] >= width:
                cause = f"the link {word} is outside a pair of {height} source and {width} target tokens"
                raise FileError(path, number, f"{cause}; links are source first and count from 0")
            links.add(link)
        ends += itertools.chain.from_iterable(sorted(links))
        counts.append(len(links))
    pairs = np.array(ends, np.int32)
    return Links(offsets_of(np.array(counts, np.int64)), pairs[0::2].copy(), pairs[1::2].copy())
