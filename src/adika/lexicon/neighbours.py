"""The log-likelihood ratio of a word's contexts under a translation, with the contexts' translations held fixed."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from adika.lexicon.contexts import Window, context_counts
from adika.lexicon.language import Language
from adika.support.jit import Array, kernel

_WINDOW = Window(3)
# The commonest source words that count as contexts, the target words that they may mean, and those that are scored.
_CONTEXTS, _MEANINGS, _TARGETS = 2000, 8000, 30_000


@kernel
def weighted_sums(counts: tuple[Array, ...], logs: Array, sources: Array, targets: Array) -> Array:
    """Σ counts[f, c] logs[e, c] for each pair, or 0 where either has no row. `counts` is a CSR matrix's arrays."""
    starts, columns, values = counts
    found = np.zeros(len(sources), np.float32)
    for pair in range(len(sources)):
        if sources[pair] < len(starts) - 1 and targets[pair] < len(logs):
            for place in range(starts[sources[pair]], starts[sources[pair] + 1]):
                found[pair] += values[place] * logs[targets[pair], columns[place]]
    return found


class ContextModel:
    def __init__(self, source: Language, target: Language, lexicon: csr_array) -> None:
        lexicon = lexicon[:_CONTEXTS, :_MEANINGS].astype(np.float32)
        counts = context_counts(source.monolingual, _WINDOW, len(source.words), lexicon.shape[0]).sqrt()
        self._counts = (diags_array(1 / (counts.sum(axis=1) + 5)) @ counts).astype(np.float32).tocsr()
        near = context_counts(target.monolingual, _WINDOW, _TARGETS, lexicon.shape[1])
        ratios = near @ diags_array(near.sum() / (near.sum(axis=0) + 1))
        # P(c | near e) / P(c), through c's translations. What is not known of them, or of a rare e, counts as chance.
        sizes, known = near.sum(axis=1)[:, None], lexicon.sum(axis=1)
        logs = (ratios @ lexicon.T).toarray()
        chance = sizes * np.maximum(1.3 - known, 0.3) + 30
        logs += chance
        chance += sizes * known
        self._logs = np.log(np.divide(logs, chance, out=logs), out=logs)

    def fit(self, f: Array, e: Array) -> Array:
        """The mean log-likelihood ratio of f's neighbours, if f means e."""
        return weighted_sums((self._counts.indptr, self._counts.indices, self._counts.data), self._logs, f, e)
