"""Links with their probabilities, and links that a person has corrected."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from adika.align.grid import Grid, cell_offsets
from adika.align.links import Links
from adika.support.arrays import ranges, rows_of
from adika.support.jit import Array
from adika.text.arrays import Bitext


def _cells(bitext: Bitext, lines: Array, source: Array, target: Array) -> Array:
    return cell_offsets(bitext)[lines] + source * (bitext.target.lengths[lines] + 1) + target


def cells_of(links: Links, bitext: Bitext) -> Array:
    return _cells(bitext, rows_of(links.offsets), links.source, links.target)


class Scored(NamedTuple):
    links: Links
    chances: Callable[[], Array]  # one for each link, made on demand

    @staticmethod
    def of_cells(grid: Grid, cells: Array, chances: Array) -> "Scored":
        order = np.argsort(cells, kind="stable")
        cells, chances = cells[order], np.minimum(chances[order], 1)
        sentence = np.searchsorted(grid.cells, cells, "right") - 1
        source, target = np.divmod(cells - grid.cells[sentence], np.diff(grid.target)[sentence] + 1)
        return Scored(
            Links(np.searchsorted(cells, grid.cells), source.astype(np.int32), target.astype(np.int32)), lambda: chances
        )

    def sentences(self) -> Iterator[list[tuple[int, int, float]]]:
        columns = self.links.source, self.links.target, self.chances().astype(float).round(4)
        for start, stop in pairwise(self.links.offsets.tolist()):
            yield sorted(zip(*(own[start:stop].tolist() for own in columns), strict=True))


class Corrected(NamedTuple):
    """The true links of some pairs, by the pairs' numbers from 0."""

    links: Mapping[int, Sequence[tuple[int, int]]]

    @property
    def lines(self) -> list[int]:
        return sorted(self.links)

    def cells(self, bitext: Bitext) -> Array:
        lines, source, target = (
            np.array([(line, *own) for line in self.lines for own in self.links[line]], np.int64).reshape(-1, 3).T
        )
        return np.unique(_cells(bitext, lines, source, target))

    def impose(self, bitext: Bitext, soft: Array) -> None:
        offsets = cell_offsets(bitext)
        soft[ranges(offsets[self.lines], np.diff(offsets)[self.lines])] = 0
        soft[self.cells(bitext)] = 1

    def overruling(self, found: Scored, bitext: Bitext, grid: Grid) -> Scored:
        kept, given = ~np.isin(rows_of(found.links.offsets), self.lines), self.cells(bitext)
        cells = np.append(cells_of(found.links, bitext)[kept], given)
        return Scored.of_cells(grid, cells, np.append(found.chances()[kept], np.ones(len(given))))
