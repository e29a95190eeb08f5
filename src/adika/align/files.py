"""The links of a bitext, from their lines and back."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.align.links import Links
from adika.formats.links import links_line, parse_links, require_inside
from adika.support.arrays import offsets_of
from adika.support.errors import require_same_length
from adika.support.files import read_lines
from adika.text.arrays import Bitext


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
        require_inside(path, own := parse_links(path, number, line, possible=False), height, width)
        links = {link[:2] for link in own}
        ends += itertools.chain.from_iterable(sorted(links))
        counts.append(len(links))
    pairs = np.array(ends, np.int32)
    return Links(offsets_of(np.array(counts, np.int64)), pairs[0::2].copy(), pairs[1::2].copy())


def lines_of(links: Links) -> Iterator[str]:
    return map(links_line, links.sentences())
