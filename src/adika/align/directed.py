"""One trained direction of Model 1 or the HMM, as it links text that it was not trained on."""

from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.align.expectation import ParallelText
from adika.align.links import Links, directed_links
from adika.align.ttable import Table
from adika.support.arrays import numbers_in
from adika.support.jit import Array
from adika.text.arrays import Bitext

# t of a new word and its own copy.
_COPY = 0.5


class Directed(NamedTuple):
    sources: Annotated[list[str], "sources"]
    targets: Annotated[list[str], "targets"]
    table: Annotated[Table, "table"]  # smoothed
    jumps: Annotated[Array, "jumps"]  # empty for Model 1
    null: Annotated[float, "null"]

    def _table_for(self, bitext: Bitext) -> Table:
        """A new word is smoothed as one with no counts would be, so its place in the sentence decides."""
        source, target = (text.words for text in bitext)
        f, e = numbers_in(self.sources, source), np.append(numbers_in(self.targets, target), len(self.targets))
        sparse, rows, columns = self.table
        # The number -1 then picks the empty row or column.
        sparse = sparse.copy()
        sparse.resize(len(rows) + 1, len(columns) + 1)
        same = numbers_in(target, source)
        copied = np.flatnonzero((same >= 0) & ((f < 0) | (e[same] < 0)))
        copies = coo_array((np.full(len(copied), _COPY), (copied, same[copied])), (len(f), len(e)))
        least = rows[rows > 0].min(initial=1)
        return Table((sparse[f][:, e] + copies).tocsr(), np.append(rows, least)[f], np.append(columns, 1)[e])

    def links(self, bitext: Bitext, threads: int) -> Links:
        table = self._table_for(bitext)
        text = ParallelText(bitext, table.sparse.shape, threads)
        return directed_links(text.sweep(table, self.jumps, self.null, drawn=True)[0].best, bitext.source.offsets)

    def posteriors(self, bitext: Bitext, threads: int) -> Array:
        """One for each cell."""
        table = self._table_for(bitext)
        return ParallelText(bitext, table.sparse.shape, threads).posteriors(table, self.jumps, self.null)
