"""The links of a bitext, from their lines and back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.align.links import Links
from adika.formats.links import is_sure, links_line, parse_links, require_inside
from adika.support.arrays import offsets_of, rows_of
from adika.support.errors import require_same_length
from adika.support.files import read_lines
from adika.text.arrays import Bitext


def read_links(path: Path, bitext: Bitext, source: Path) -> Links:
    """Read the links for a bitext whose source side came from the file `source`."""
    lines = list(read_lines(path))
    require_same_length((path, len(lines)), (source, len(bitext.source)))
    return parse_lines(path, lines, bitext)


def parse_lines(path: Path, lines: Sequence[str], bitext: Bitext) -> Links:
    for number, line in enumerate(lines, 1):
        if not is_sure(line):
            parse_links(path, number, line, possible=False)
    ends = np.fromstring(" ".join(["0", *lines]).replace("-", " "), np.int32, sep=" ")[1:].reshape(-1, 2)
    rows = rows_of(offsets_of(np.array([line.count("-") for line in lines], np.int64)))
    sizes = np.column_stack([text.lengths for text in bitext])
    for row in rows[(ends >= sizes[rows]).any(axis=1)][:1].tolist():
        require_inside(path, parse_links(path, row + 1, lines[row]), *sizes[row])
    links = np.column_stack([rows, ends])[np.lexsort((*ends.T[::-1], rows))]
    rows, source, target = links[np.diff(links, axis=0, prepend=-1).any(axis=1)].T.copy()
    return Links(np.searchsorted(rows, np.arange(len(lines) + 1)), source, target)


def lines_of(links: Links) -> Iterator[str]:
    return map(links_line, links.sentences())
