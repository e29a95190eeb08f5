"""The state of training by agreement: a soft link in every cell of the bitext, and each direction's jumps."""

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.align.agreement import LinkCounts, Model, agree, sum_links
from adika.align.grid import build_grid, even_spans, lone_cells
from adika.align.posteriors import Sums, first_jumps, next_jumps
from adika.align.stems import build_views, pair_ends
from adika.support.arrays import numbers_in, pack_words, unpack_words
from adika.support.jit import Array
from adika.support.memory import release_memory
from adika.support.threads import ordered_map
from adika.text.arrays import Bitext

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
        self.grid, self.pairs = build_grid(bitext, (len(bitext.source.words), len(bitext.target.words) + 1))
        self._views, names = build_views(bitext, self.pairs, stemmers)
        # Only the structure of `pairs` is used, and the names only for what is saved.
        self.pairs.data, self._packed = np.broadcast_to(True, self.pairs.nnz), pack_words(names)
        self.cells = np.zeros(len(self.grid.slots), np.float32)
        self.boost = np.empty(0, np.float32)  # as in Model
        self.jumps = np.stack([first_jumps()] * 2)
        self.bitext, self._threads = bitext, threads

    @property
    def _names(self) -> list[str]:
        return unpack_words(self._packed)

    def _link_counts(self) -> LinkCounts:
        release_memory()
        # NumPy asks for large pages, which Numba does not, and random reads are faster on them.
        totals = LinkCounts(np.zeros(self._views.size), np.zeros(len(self._views.sizes)))
        sum_links(self.grid, self.cells, self.pairs.indptr, self.pairs.indices, self._views, totals)
        return totals

    def counts(self) -> Array:
        """The expected links of each of `pairs`."""
        return self._link_counts().pairs[: self.pairs.nnz]

    def _tokens(self) -> tuple[Array, Array]:
        """For each class, its side, and the number of tokens on that side."""
        sides = np.array([int(name[1] == "e") for name in self._names])
        return sides, np.array([len(text.ids) for text in self.bitext])[sides]

    def class_counts(self) -> ClassCounts:
        (counts, linked), shape = self._link_counts(), (len(self._names),) * 2
        kept = counts > _LEAST
        pairs = csr_array((counts[kept].astype(np.float32), tuple(pair_ends(self._views, self.pairs)[:, kept])), shape)
        return ClassCounts(self._names, pairs, linked, self._views.sizes, self._tokens()[1], self.jumps)

    def align_by(self, learned: ClassCounts, prior: Array) -> None:
        """Link this text by another's counts. Its cells are emptied first, so nothing is left out of them."""
        known, (sides, tokens) = numbers_in(learned.names, self._names), self._tokens()
        f, e = known[pair_ends(self._views, self.pairs)]
        counts, both = np.zeros(len(f)), (f >= 0) & (e >= 0)
        if both.any():
            counts[both] = learned.pairs[f[both], e[both]]
        # A class's frequency is that in the other text, with the token itself added.
        others = np.array([learned.tokens[0], learned.tokens[-1]])[sides]
        self._views = self._views._replace(sizes=(np.append(learned.sizes, 0)[known] + 1) * tokens / (others + 1))
        self.jumps, self.cells[:] = learned.jumps, 0
        self.step(prior, True, True, 1, LinkCounts(counts, np.append(learned.linked, 0)[known]))

    def step(
        self, prior: Array, hmm: bool, geometric: bool, step_size: float, totals: LinkCounts | None = None
    ) -> None:
        """One iteration, of the HMM if `hmm` and else of Model 1. `prior` has a value for each of `pairs`."""
        model = Model(prior, self.boost, self.jumps if hmm else np.empty((2, 0)))
        words = self.bitext.source.ids, self.bitext.target.ids
        fixed = self.grid, words, self._views, totals or self._link_counts(), model, geometric, float(step_size)
        best = np.empty(0, np.int32)

        def chunk(span: tuple[int, int]) -> Array:
            found = np.zeros((2, *self.jumps.shape))
            forward, reverse = (Sums(np.empty(0), *own, best) for own in zip(found[0], found[1], strict=True))
            agree(*fixed, span, self.cells, (forward, reverse))
            return found

        taken, chances = np.sum(list(ordered_map(chunk, even_spans(self.grid), self._threads)), axis=0)
        self.jumps = next_jumps(self.jumps, taken, chances)
        self._link_lone_words()

    def _link_lone_words(self) -> None:
        """A side of one word, as in a word list, has a whole link, however little the other pairs say for it."""
        cells, pair = lone_cells(self.grid)
        self.cells[cells] /= np.clip(np.bincount(pair, self.cells[cells]), 1e-30, 1)[pair]
