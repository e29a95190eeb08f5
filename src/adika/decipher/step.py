"""Decipherment as a step on the table that alignment uses, of which its vocabularies are a part."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

from adika.align.ttable import Expectation, Step, Table
from adika.data.bigrams import Bigrams
from adika.decipher.exact import Channel, ExactStep
from adika.decipher.plain import bigram_model
from adika.decipher.sampled import SampledStep, Sampling
from adika.support.arrays import numbers_in
from adika.support.errors import AdikaError
from adika.support.jit import Array


def _spread(values: Array, places: Array, size: int) -> Array:
    return np.bincount(places, values, size)


class Decipherment:
    """Takes `cipher` as enciphered `plain`. The table's rows are `sources`, and its columns `targets` and NULL."""

    def __init__(
        self,
        cipher: Bigrams,
        plain: Bigrams,
        sources: Sequence[str],
        targets: Sequence[str],
        keep: csr_array,
        top_k: int,
        threads: int,
        swap: float = 0,
        sampling: Sampling | None = None,
    ) -> None:
        channels = [
            Channel(counts, bigram_model(plain.counts[kind], swap))
            for kind, counts in cipher.counts.items()
            if counts.nnz and plain.counts[kind].nnz
        ]
        if not channels:
            raise AdikaError("nothing to decipher: each language needs monolingual text with pairs of words")
        self._rows, self._columns = numbers_in(sources, cipher.words), numbers_in(targets, plain.words)
        keep = keep[self._rows][:, self._columns]
        self._step: Step = (
            SampledStep(channels, keep, top_k, sampling, threads)
            if sampling
            else ExactStep(channels, keep, top_k, threads)
        )
        self.sampler = self._step if isinstance(self._step, SampledStep) else None
        self._frequency = np.sum([counts.sum(axis=0) + counts.sum(axis=1) for counts, _ in channels], axis=0)
        self.tokens = self._step.tokens

    def opened(self, table: Table, floor: float) -> Table:
        """Mix t with the source words' frequencies: EM never revives a zero, so unseen words need a start.

        A target word that t does not know starts from the frequencies alone.
        """
        share = np.zeros(len(table.columns))
        share[self._columns] = np.where(table.column_totals()[self._columns] > 0, floor, 1)
        rows = _spread(self._frequency / self.tokens, self._rows, len(table.rows))
        return table.scaled(1 - share).plus(Table(csr_array(table.sparse.shape), rows, share))

    def expect(self, table: Table) -> Expectation:
        part = Table(table.sparse[self._rows][:, self._columns], table.rows[self._rows], table.columns[self._columns])
        counts, log_likelihood = self._step.expect(part)
        entries = counts.sparse.tocoo()
        places = self._rows[entries.coords[0]], self._columns[entries.coords[1]]
        whole = Table(
            coo_array((entries.data, places), table.sparse.shape).tocsr(),
            _spread(counts.rows, self._rows, len(table.rows)),
            _spread(counts.columns, self._columns, len(table.columns)),
        )
        return Expectation(whole, log_likelihood)
