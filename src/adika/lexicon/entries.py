"""The word translations that a system has learned, as lexicon.tsv holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.align.links import Links
from adika.align.ttable import Table
from adika.data.bitext import Bitext
from adika.store.layout import FEATURES, INDUCED, LEXICON
from adika.support.arrays import ranks_within
from adika.support.files import read_table, table_lines, write_json, write_lines
from adika.text.encoded import Text

_HEADER = ("f", "e", "P(e|f)", "t(f|e)", "count")
_SIGNALS = ("spelling", "use", "forms")
MOST = 20
_LEAST = 1e-3


class Entry(NamedTuple):
    source: str
    target: str
    direct: float  # P(e|f)
    channel: float  # t(f|e)
    seen: int  # the count of f in the parallel text
    evidence: Sequence[float] = ()  # for an induced translation, the strength of each signal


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


def lexicon_lines(lexicon: Sequence[Entry], signals: Sequence[str] = ()) -> Iterator[str]:
    rows = ((f, e, f"{p:.6g}", f"{t:.6g}", count, *map("{:.2f}".format, more)) for f, e, p, t, count, more in lexicon)
    return table_lines((*_HEADER, *signals), rows)


def write_lexicon(path: Path, lexicon: Sequence[Entry], signals: Sequence[str] = ()) -> None:
    write_lines(path, lexicon_lines(lexicon, signals))


def read_lexicon(path: Path) -> Iterator[Entry]:
    for f, e, direct, channel, count, *evidence in map(dict.values, read_table(path)):
        yield Entry(f, e, float(direct), float(channel), int(count), tuple(map(float, evidence)))


class Lexicon(NamedTuple):
    entries: Sequence[Entry]
    induced: Sequence[Entry] = ()  # these owe nothing to the word's own links
    weights: dict[str, Any] = {}  # noqa: RUF012 (by model, then by feature)

    def save(self, folder: Path) -> None:
        write_lexicon(folder / LEXICON, self.entries)
        write_lexicon(folder / INDUCED, self.induced, _SIGNALS)
        write_json(folder / FEATURES, self.weights)


def linked_lexicon(bitext: Bitext, links: Links) -> list[Entry]:
    return list(entries(link_counts(bitext, links), bitext.source))
