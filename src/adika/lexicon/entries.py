"""The word translations that a system has learned, from its counts."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.align.links import Links
from adika.align.ttable import Table
from adika.formats.lexicon import MOST, Entry
from adika.support.arrays import ranks_within
from adika.text.arrays import Bitext, Text

_LEAST = 1e-3


class Counts(NamedTuple):
    """Expected counts of word pairs, with their vocabularies."""

    table: Table
    sources: Sequence[str]
    targets: Sequence[str]

    def reversed(self) -> "Counts":
        """The same counts with the languages swapped. NULL's are left out."""
        sparse, rows, columns = self.table
        swapped = sparse[:, :-1].T.tocsr()
        swapped.resize(len(self.targets), len(self.sources) + 1)
        return Counts(Table(swapped, columns[:-1], np.append(rows, 0)), self.targets, self.sources)


def link_counts(bitext: Bitext, links: Links) -> Counts:
    source, target = bitext
    ends = links.tokens(bitext)
    shape = len(source.words), len(target.words) + 1
    pairs = coo_array((np.ones(len(ends[0])), (source.ids[ends[0]], target.ids[ends[1]])), shape)
    return Counts(Table.of(pairs.tocsr()), source.words, target.words)


def entries(counts: Counts, parallel: Text) -> Iterator[Entry]:
    """Each source word's likeliest translations, best first."""
    stored = counts.table.sparse.tocoo()
    (f, e), values = stored.coords, stored.data
    direct = values / np.maximum(counts.table.row_totals(), 1e-300)[f]
    chosen = np.flatnonzero((direct >= _LEAST) & (e < len(counts.targets)))
    chosen = chosen[np.lexsort((-direct[chosen], f[chosen]))]
    chosen = chosen[ranks_within(f[chosen]) < MOST]
    channel = values[chosen] / counts.table.column_totals()[e[chosen]]
    seen = dict(zip(parallel.words, parallel.counts.tolist(), strict=True))
    for row, column, *scores in zip(
        *(part.tolist() for part in (f[chosen], e[chosen], direct[chosen], channel)), strict=True
    ):
        word = counts.sources[row]
        yield Entry(word, counts.targets[column], scores[0], scores[1], seen.get(word, 0))


class Lexicon(NamedTuple):
    entries: Sequence[Entry]
    induced: Sequence[Entry] = ()  # these owe nothing to the word's own links
    weights: dict[str, Any] = {}  # noqa: RUF012 (by model, then by feature)


def linked_lexicon(bitext: Bitext, links: Links) -> list[Entry]:
    return list(entries(link_counts(bitext, links), bitext.source))
