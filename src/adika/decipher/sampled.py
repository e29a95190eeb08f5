"""The sampled E-step of Dou, Vaswani and Knight (2014). Its time grows with the bigrams, and not with V²."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from adika.align.ttable import Expectation, Table, with_values
from adika.decipher.exact import Channel, stack_counts
from adika.decipher.slice import Ranked, rank, rank_contexts, run_chains
from adika.support.arrays import ranks_within, rows_of
from adika.support.jit import Array
from adika.support.threads import ordered_map, spans

# Sweeps that are thrown away, in the first iteration and then after each change of t.
_FIRST_BURN_IN, _BURN_IN = 20, 2
_CHAINS_A_JOB = 2000
_SAMPLES_A_BLOCK = 1_000_000


class Sampling(NamedTuple):
    samples: int  # N
    list_size: int  # K
    seed: int


class Chains(NamedTuple):
    """All that one iteration hands to the next, besides t."""

    samples: Array
    rng: np.random.Generator
    burn_in: int


class SampledStep:
    """Each of N samples e1 e2 of a bigram adds count(f1 f2) / N to (f1, e1) and to (f2, e2).

    Counts are pruned as the exact step's are. A pair drawn just once goes to the floor too: that estimates the
    mass of the pairs that were not drawn, which would otherwise be lost for good. There is no likelihood to report.
    """

    def __init__(
        self, channels: Sequence[Channel], keep: csr_array, top_k: int, sampling: Sampling, threads: int
    ) -> None:
        bigrams = [channel.counts.tocoo() for channel in channels]
        self._models = [channel.model for channel in channels]
        self._edges = np.cumsum([0, *(counts.nnz for counts in bigrams)]).tolist()
        self._pairs = np.concatenate([np.stack(counts.coords, axis=1) for counts in bigrams]).astype(np.int32)
        self._weights = np.concatenate([counts.data for counts in bigrams]) / sampling.samples
        samples = np.zeros((len(self._pairs), sampling.samples, 2), np.int32)
        self.chains = Chains(samples, np.random.default_rng(sampling.seed), _FIRST_BURN_IN)
        self._by_word = np.argsort(self._pairs.ravel(), kind="stable")
        self._word_starts = np.searchsorted(self._pairs.ravel()[self._by_word], np.arange(keep.shape[0] + 1))
        self._keep, self._top_k, self._sampling, self._threads = keep, top_k, sampling, threads
        self.tokens = 2 * int(sum(counts.sum() for counts in bigrams))

    def _sample(self, t: Ranked, model: Table, start: int, stop: int) -> None:
        firsts, seconds = (
            rank_contexts(side, t.columns, self._sampling.list_size) for side in (model.transposed(), model)
        )
        key = int(self.chains.rng.integers(2**63))
        pairs, samples = self._pairs[start:stop], self.chains.samples[start:stop]

        def job(span: tuple[int, int]) -> None:
            run_chains(t, firsts, seconds, pairs[slice(*span)], self.chains.burn_in, key, samples[slice(*span)])

        list(ordered_map(job, spans(stop - start, _CHAINS_A_JOB), self._threads, ahead=4))

    def _block_counts(self, span: tuple[int, int]) -> tuple[csr_array, Array, Array]:
        """These source words' kept counts, and the row and column totals of the others."""
        first, last = span
        bigram, role = np.divmod(self._by_word[self._word_starts[first] : self._word_starts[last]], 2)
        size = self._sampling.samples
        places = np.repeat(self._pairs[bigram, role] - first, size), self.chains.samples[bigram, :, role].ravel()
        # The imaginary part counts the draws.
        both = coo_array((np.repeat(self._weights[bigram] + 1j, size), places), (last - first, self._keep.shape[1]))
        both = both.tocsr()
        counts, rows = both.data.real, rows_of(both.indptr)
        order = np.lexsort((-counts, rows))
        kept = Table.of(self._keep[first:last].astype(float)).at(both) > 0
        kept[order] |= (ranks_within(rows) < self._top_k) & (both.data.imag[order] > 1)
        rest = with_values(both, counts * ~kept)
        totals = rest.sum(axis=1), rest.sum(axis=0)
        sparse = with_values(both, counts * kept).copy()
        sparse.eliminate_zeros()
        return sparse, *totals

    def expect(self, table: Table) -> Expectation:
        t = rank(table, np.ones(len(table.columns)))
        for model, span in zip(self._models, itertools.pairwise(self._edges), strict=True):
            self._sample(t, model, *span)
        self.chains = self.chains._replace(burn_in=_BURN_IN)
        block = self._word_starts[:-1] * self._sampling.samples // _SAMPLES_A_BLOCK
        edges = [*np.flatnonzero(np.diff(block, prepend=-1)).tolist(), len(block)]
        blocks = ordered_map(self._block_counts, itertools.pairwise(edges), self._threads)
        return Expectation(stack_counts(blocks, len(table.columns)), np.nan)
