"""Word translation probabilities from links, and lexical weighting (Koehn, Och and Marcu 2003)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from adika.align.links import Links
from adika.phrases.extract import LONGEST
from adika.support.arrays import rows_of
from adika.support.jit import Array, inner
from adika.text.arrays import Bitext

# Moses scores phrases from its lex files, so their rounding is part of its scores.
_DECIMALS = 7


class WordTable(NamedTuple):
    """w(word | given) in CSR form, with a row a given word. The last row and column are NULL."""

    starts: Array
    words: Array
    probabilities: Array
    null: int


def word_table(bitext: Bitext, links: Links, weights: Array) -> WordTable:
    """w(target | source) by relative frequency, with a weight for each line. An unlinked token is linked to NULL."""
    nulls = len(bitext.source.words), len(bitext.target.words)
    linked, alone, masses = [], [], [weights[rows_of(links.offsets)]]
    for text, tokens in zip(bitext, links.tokens(bitext), strict=True):
        linked.append(text.ids[tokens])
        alone.append(np.delete(text.ids, tokens))
        masses.append(weights[np.delete(rows_of(text.offsets), tokens)])
    rows = np.concatenate([linked[0], alone[0], np.full(len(alone[1]), nulls[0])])
    columns = np.concatenate([linked[1], np.full(len(alone[0]), nulls[1]), alone[1]])
    counts = coo_array((np.concatenate(masses), (rows, columns)), (nulls[0] + 1, nulls[1] + 1)).tocsr()
    probabilities = np.round(counts.data / counts.sum(axis=1)[rows_of(counts.indptr)], _DECIMALS)
    starts, words = counts.indptr.astype(np.int64), counts.indices.astype(np.int64)
    return WordTable(starts, words, np.maximum(probabilities, 10.0**-_DECIMALS), nulls[0])


def lex_lines(table: WordTable, given: Sequence[str], words: Sequence[str]) -> Iterator[str]:
    """`word given w(word|given)`. The word NULL is escaped, since NULL stands for no word."""
    given, words = ([*("&#78;ULL" if word == "NULL" else word for word in side), "NULL"] for side in (given, words))
    columns = rows_of(table.starts).tolist(), table.words.tolist(), table.probabilities.tolist()
    return (f"{words[word]} {given[row]} {p:.{_DECIMALS}f}" for row, word, p in zip(*columns, strict=True))


@inner
def _probability(table: WordTable, given: int, word: int) -> float:
    low, high = table.starts[given], table.starts[given + 1] - 1
    while low < high:
        middle = (low + high) // 2
        if table.words[middle] < word:
            low = middle + 1
        else:
            high = middle
    return table.probabilities[low]


@inner
def lexical_weight(table: WordTable, given: Array, words: Array, links: np.uint64) -> float:
    """Π over `words` of the mean w(word | linked given word). Bit 8 w + g of `links` links words[w] to given[g]."""
    weight = 1.0
    for w in range(len(words)):
        total, count = 0.0, 0
        for g in range(len(given)):
            if (links >> np.uint64(LONGEST * w + g)) & np.uint64(1):
                total += _probability(table, given[g], words[w])
                count += 1
        weight *= total / count if count else _probability(table, table.null, words[w])
    return weight
