"""The E-steps of IBM Model 1 (Brown et al. 1993) and the HMM (Vogel, Ney and Tillmann 1996) on parallel text."""

import numpy as np

from adika.align.grid import build_grid, even_spans
from adika.align.links import Links, directed_links
from adika.align.model1 import Occurrences, expect_words
from adika.align.posteriors import Sums, expect_links, first_jumps, next_jumps
from adika.align.ttable import Expectation, Table, with_values
from adika.support.jit import Array
from adika.support.threads import ordered_map
from adika.text.arrays import Bitext

# Keeps a sentence possible when t has underflowed on all its pairs.
_TINY = 1e-30
_UNWANTED = np.empty(0, np.float32)


class ParallelText:
    """One direction of a bitext, laid out for the kernels."""

    def __init__(self, bitext: Bitext, shape: tuple[int, int], threads: int) -> None:
        self.grid, self.pairs = build_grid(bitext, shape)
        self.tokens = int(bitext.source.lengths[bitext.target.lengths > 0].sum())
        self._occurrences, self._threads = Occurrences.of(bitext), threads

    def model1(self, table: Table) -> Expectation:
        """Model 1's counts, sooner than a sweep gives them."""
        t, pairs, text = np.maximum(table.at(self.pairs), _TINY), self.pairs, self._occurrences
        counts = np.empty(len(t))

        def chunk(span: tuple[int, int]) -> float:
            return expect_words(text, pairs.indptr, pairs.indices, t, pairs.shape[1] - 1, span, counts)

        log_likelihood = sum(ordered_map(chunk, text.even_spans(), self._threads))
        return Expectation(Table.of(with_values(pairs, counts)), log_likelihood)

    def sweep(
        self, table: Table, jumps: Array, null: float, drawn: bool = False, posteriors: Array = _UNWANTED
    ) -> tuple[Sums, float]:
        t = np.maximum(table.at(self.pairs), _TINY)
        best = np.full(self.grid.source[-1] * drawn, -1, np.int32)

        def chunk(span: tuple[int, int]) -> tuple[Sums, float]:
            sums = Sums(np.zeros(len(t)), np.zeros(len(jumps)), np.zeros(len(jumps)), best)
            return sums, expect_links(self.grid, t, jumps, null, span, sums, posteriors)

        chunks = ordered_map(chunk, even_spans(self.grid), self._threads)
        total, log_likelihood = next(chunks)
        for sums, more in chunks:
            for into, part in zip(total[:3], sums[:3], strict=True):
                into += part
            log_likelihood += more
        return total, log_likelihood

    def posteriors(self, table: Table, jumps: Array, null: float) -> Array:
        found = np.zeros(self.grid.cells[-1], np.float32)
        self.sweep(table, jumps, null, posteriors=found)
        return found


class Model1:
    """P(F|E) = Π_j Σ_i t(f_j|e_i) / (I + 1), where one i is NULL."""

    def __init__(self, text: ParallelText) -> None:
        self._text, self.tokens = text, text.tokens
        self.jumps: Array = np.empty(0)
        self.null = 0.0

    def expect(self, table: Table) -> Expectation:
        return self._text.model1(table)

    def links(self, table: Table) -> Links:
        """Link each source token to its likeliest target token, unless NULL is likelier."""
        sums, _ = self._text.sweep(table, self.jumps, self.null, drawn=True)
        return directed_links(sums.best, self._text.grid.source)


class Hmm(Model1):
    """A token links to NULL with probability p0, and otherwise jumps from p to i by s(i + 1 - p) / Z(p)."""

    def __init__(self, text: ParallelText, null_probability: float) -> None:
        super().__init__(text)
        self.jumps = first_jumps()
        self.null = null_probability

    def expect(self, table: Table) -> Expectation:
        sums, log_likelihood = self._text.sweep(table, self.jumps, self.null)
        self.jumps = next_jumps(self.jumps, sums.jumps, sums.chances)
        return Expectation(Table.of(with_values(self._text.pairs, sums.pairs)), log_likelihood)
