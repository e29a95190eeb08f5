"""The state of training by agreement: a soft link in every cell of the bitext, and each direction's jumps."""

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.align.agreement import LinkCounts, Model, add_links, agree
from adika.align.grid import even_spans
from adika.align.links import Links
from adika.align.posteriors import Sums, first_jumps, next_jumps
from adika.align.stems import build_views, name_classes
from adika.align.ttable import with_values
from adika.corpus.bitext import Bitext
from adika.support.arrays import numbers_in, ranges
from adika.support.jit import Array
from adika.support.threads import ordered_map

# A count this small moves no link.
_LEAST = 1e-4


class ClassCounts(NamedTuple):
    """What training by agreement has learned, by the names of the classes."""

    names: Annotated[list[str], "names"]
    pairs: Annotated[csr_array, "pairs"]  # [source class, target class] c(f, e)
    linked: Annotated[Array, "linked"]  # c(f) and c(e)
    sizes: Annotated[Array, "sizes"]  # tokens of the class
    tokens: Annotated[Array, "tokens"]  # and of its side
    jumps: Annotated[Array, "jumps"]


class SoftLinks:
    def __init__(self, bitext: Bitext, stemmers: Sequence[Callable[[str], str]], threads: int) -> None:
        self.grid, self.pairs, self._views = build_views(bitext, stemmers)
        self.cells = np.zeros(len(self.grid.slots), np.float32)
        self.jumps = np.stack([first_jumps()] * 2)
        self._threads, self._text = threads, (bitext, stemmers)

    def _counts(self, views: int | None = None) -> Array:
        counts = np.zeros(self._views.ends.shape[1])
        # No two views share a pair, so their threads cannot collide.
        list(ordered_map(lambda slots: add_links(slots, self.cells, counts), self._views.slots[:views], self._threads))
        return counts

    def counts(self) -> csr_array:
        """The expected links of each pair of words."""
        return with_values(self.pairs, self._counts(1)[: self.pairs.nnz])

    def _link_counts(self) -> LinkCounts:
        counts = self._counts()
        source, target = (np.bincount(end, counts, len(self._views.sizes)) for end in self._views.ends)
        return LinkCounts(counts, (source + target).astype(float))

    def class_counts(self) -> ClassCounts:
        (names, tokens), (counts, linked) = name_classes(*self._text), self._link_counts()
        kept = counts > _LEAST
        pairs = csr_array((counts[kept].astype(np.float32), tuple(self._views.ends[:, kept])), (len(names),) * 2)
        return ClassCounts(names, pairs, linked, self._views.sizes, tokens, self.jumps)

    def align_by(self, learned: ClassCounts, prior: Array) -> None:
        """Link this text by another's counts. Its cells are still empty, so nothing is left out of them."""
        names, tokens = name_classes(*self._text)
        known = numbers_in(learned.names, names)
        f, e = known[self._views.ends]
        counts, both = np.zeros(len(f)), (f >= 0) & (e >= 0)
        if both.any():
            counts[both] = learned.pairs[f[both], e[both]]
        # A class's frequency is that in the other text, with the token itself added.
        sides = np.array([learned.tokens[0], learned.tokens[-1]])[[int(name[1] == "e") for name in names]]
        self._views = self._views._replace(sizes=(np.append(learned.sizes, 0)[known] + 1) * tokens / (sides + 1))
        self.jumps = learned.jumps
        self.step(prior, True, True, 1, LinkCounts(counts, np.append(learned.linked, 0)[known]))

    def step(
        self, prior: Array, hmm: bool, geometric: bool, step_size: float, totals: LinkCounts | None = None
    ) -> None:
        """One iteration, of the HMM if `hmm` and else of Model 1. `prior` has a value for each of `pairs`."""
        totals = totals or self._link_counts()
        model = Model(prior, self.jumps if hmm else np.empty((2, 0)))
        best = np.empty(0, np.int32)

        def chunk(span: tuple[int, int]) -> Array:
            found = np.zeros((2, *self.jumps.shape))
            forward, reverse = (Sums(np.empty(0), *own, best) for own in zip(found[0], found[1], strict=True))
            agree(
                self.grid, self._views, totals, model, geometric, float(step_size), span, self.cells, (forward, reverse)
            )
            return found

        taken, chances = np.sum(list(ordered_map(chunk, even_spans(self.grid), self._threads)), axis=0)
        self.jumps = next_jumps(self.jumps, taken, chances)
        self._link_lone_words()

    def _link_lone_words(self) -> None:
        """A side of one word, as in a word list, has a whole link, however little the other pairs say for it."""
        starts, sizes = self.grid.cells[:-1], np.diff(self.grid.cells)
        lone = (np.minimum(np.diff(self.grid.source), np.diff(self.grid.target)) == 1).nonzero()[0]
        cells, pair = ranges(starts[lone], sizes[lone]), np.repeat(np.arange(len(lone)), sizes[lone])
        self.cells[cells] /= np.clip(np.bincount(pair, self.cells[cells]), 1e-30, 1)[pair]

    def links(self, threshold: float) -> Links:
        cells = np.flatnonzero(self.cells > threshold)
        sentence = np.searchsorted(self.grid.cells, cells, "right") - 1
        source, target = np.divmod(cells - self.grid.cells[sentence], np.diff(self.grid.target)[sentence] + 1)
        return Links(np.searchsorted(cells, self.grid.cells), source.astype(np.int32), target.astype(np.int32))
