"""The state of training by agreement: a soft link in every cell of the bitext, and each direction's jumps."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from adika.align.agreement import Model, Tally, add_links, agree
from adika.align.grid import even_spans
from adika.align.links import Links
from adika.align.posteriors import Sums, first_jumps, next_jumps
from adika.align.stems import build_views
from adika.align.table import with_values
from adika.corpus.bitext import Bitext
from adika.support.jit import Array
from adika.support.threads import ordered_map


class AgreedLinks:
    def __init__(self, bitext: Bitext, stemmers: Sequence[Callable[[str], str]], threads: int) -> None:
        self.grid, self.pairs, self._views = build_views(bitext, stemmers)
        self.cells = np.zeros(len(self.grid.slots), np.float32)
        self.jumps = np.stack([first_jumps()] * 2)
        self._threads = threads

    def _counts(self, views: int | None = None) -> Array:
        counts = np.zeros(self._views.ends.shape[1])
        # No two views share a pair, so their threads cannot collide.
        list(ordered_map(lambda slots: add_links(slots, self.cells, counts), self._views.slots[:views], self._threads))
        return counts

    def counts(self) -> csr_array:
        """The expected links of each pair of words."""
        return with_values(self.pairs, self._counts(1)[: self.pairs.nnz])

    def step(self, lifts: Array, ordered: bool, root: bool, pace: float) -> None:
        """One iteration, of the HMM if `ordered` and else of Model 1. `lifts` has a value for each of `pairs`."""
        counts = self._counts()
        source, target = (np.bincount(end, counts, len(self._views.sizes)) for end in self._views.ends)
        tally = Tally(counts, (source + target).astype(float))
        model = Model(lifts, self.jumps if ordered else np.empty((2, 0)))
        best = np.empty(0, np.int32)

        def chunk(span: tuple[int, int]) -> Array:
            found = np.zeros((2, *self.jumps.shape))
            forward, reverse = (Sums(np.empty(0), *own, best) for own in zip(found[0], found[1], strict=True))
            agree(self.grid, self._views, tally, model, root, float(pace), span, self.cells, (forward, reverse))
            return found

        taken, chances = np.sum(list(ordered_map(chunk, even_spans(self.grid), self._threads)), axis=0)
        self.jumps = next_jumps(self.jumps, taken, chances)

    def links(self, threshold: float) -> Links:
        cells = np.flatnonzero(self.cells > threshold)
        sentence = np.searchsorted(self.grid.cells, cells, "right") - 1
        source, target = np.divmod(cells - self.grid.cells[sentence], np.diff(self.grid.target)[sentence] + 1)
        return Links(np.searchsorted(cells, self.grid.cells), source.astype(np.int32), target.astype(np.int32))
