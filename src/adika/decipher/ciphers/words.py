"""Word ciphers, by the exact E-step on adjacent bigrams over a growing vocabulary, and then Viterbi.

At each size, the words past it on either side are merged into one, so the bigrams still cover all the text.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array

from adika.align.ttable import Table
from adika.decipher.ciphers.solution import Point, Solution
from adika.decipher.exact import Channel, ExactStep
from adika.decipher.plain import bigram_model
from adika.decipher.slice import Ranked, look_up, rank
from adika.support.arrays import ranks_within
from adika.support.jit import Array, kernel, wide
from adika.support.progress import progress
from adika.text.arrays import Text, wrap_sentences

UNKNOWN = "<unk>"
# Vocabulary sizes, and the iterations at each.
_STAGES = ((100, 100), (300, 60), (1000, 40), (3000, 20), (8000, 8), (20_000, 3))
# Ids 0 and 1 are the ends of lines and the merged rare words.
_EDGE, _OTHER, _FIRST = 0, 1, 2
_FLOOR = 0.1
_TOP_K = 50
_CANDIDATES = 8
# EM leaves t diffuse, and Viterbi would then trade a symbol's own word for a commoner one. So t is raised to this.
_TRUST = 3


@kernel
def best_paths(cipher: Array, offsets: Array, candidates: Array, t: Array, model: Ranked, unigram: Array) -> Array:
    """For each sentence, the E that maximises P(e_0) Π_j P(e_j | e_j-1) t(f_j|e_j).

    Symbol f may be candidates[f, k], with t[f, k]. `model` is the joint B, and `unigram` its row totals.
    """
    size = candidates.shape[1]
    plain = np.empty(len(cipher), np.int32)
    for s in range(len(offsets) - 1):
        symbols = cipher[offsets[s] : offsets[s + 1]]
        if not len(symbols):
            continue
        came_from = np.zeros((len(symbols), size), np.int64)
        scores = t[symbols[0]] * unigram[candidates[symbols[0]]]
        for j in range(1, len(symbols)):
            reached = np.zeros(size)
            for a in range(size):
                last = wide(candidates[symbols[j - 1], a])
                for b in range(size if scores[a] > 0 else 0):
                    if t[symbols[j], b] > 0:
                        value = scores[a] * look_up(model, last, wide(candidates[symbols[j], b]))[0] / unigram[last]
                        if value > reached[b]:
                            reached[b], came_from[j, b] = value, a
            scores = reached * t[symbols[j]]
            scores /= scores.max()
        chosen = np.argmax(scores)
        for j in range(len(symbols) - 1, -1, -1):
            plain[offsets[s] + j] = candidates[symbols[j], chosen]
            chosen = came_from[j, chosen]
    return plain


def _capped(text: Text, size: int) -> Array:
    return np.where(text.ids < size, text.ids + _FIRST, _OTHER).astype(np.int32)


def _bigrams(text: Text, size: int) -> csr_array:
    lines = np.unique(text.offsets)
    ids, offsets = wrap_sentences(_capped(text, size), lines, _EDGE, _EDGE), lines + 2 * np.arange(len(lines))
    first = np.delete(np.arange(len(ids)), offsets[1:] - 1)
    shape = (min(size, len(text.words)) + _FIRST,) * 2
    return coo_array((np.ones(len(first)), (ids[first], ids[first + 1])), shape).tocsr()


def _grown(table: Table, cipher: csr_array, plain: csr_array) -> Table:
    """Keep what is known of the old words, and open each new one to all symbols, the new ones most."""
    old_rows, old_columns = table.sparse.shape
    entries = table.sparse.tocoo()
    f, e = entries.coords
    known = (f >= _FIRST) & (e >= _FIRST)
    values = np.append(entries.data[known] * (1 - _FLOOR), [1, 0.5])
    places = np.append(f[known], [_EDGE, _OTHER]), np.append(e[known], [_EDGE, _OTHER])
    rows, columns = cipher.sum(axis=1), np.ones(plain.shape[0])
    rows[_FIRST:old_rows] *= 0.01
    rows[_OTHER] *= 0.1
    columns[_FIRST:old_columns] = _FLOOR
    rows[_EDGE] = columns[_EDGE] = 0
    sparse = coo_array((values, places), (len(rows), len(columns))).tocsr()
    return Table(sparse, rows / rows.sum(), columns).normalised()


def _candidates(counts: Table) -> tuple[Array, Array]:
    """Each symbol's likeliest words, and their counts. A symbol past the vocabulary is an unknown word."""
    entries = counts.sparse.tocoo()
    words = entries.col >= _FIRST
    f, e, values = entries.row[words], entries.col[words], entries.data[words]
    order = np.lexsort((-values, f))
    ranks = ranks_within(f[order])
    order, ranks = order[ranks < _CANDIDATES], ranks[ranks < _CANDIDATES]
    candidates = np.full((len(counts.rows), _CANDIDATES), _OTHER, np.int32)
    found = np.zeros(candidates.shape)
    candidates[f[order], ranks], found[f[order], ranks] = e[order], values[order]
    candidates[_OTHER], found[_OTHER] = _OTHER, 0
    return candidates, found


def solve_words(sample: Text, cipher: Text, threads: int) -> Solution:
    table = Table.of(csr_array((_FIRST, _FIRST)))
    curve: list[Point] = []
    for size, iterations in _STAGES:
        cipher_counts, plain_counts = _bigrams(cipher, size), _bigrams(sample, size)
        model = bigram_model(plain_counts)
        table = _grown(table, cipher_counts, plain_counts)
        step = ExactStep([Channel(cipher_counts, model)], csr_array(table.sparse.shape), _TOP_K, threads)
        for _ in progress(range(iterations), f"{size} words"):
            counts, log_likelihood = step.expect(table)
            table = counts.normalised()
            curve.append(Point(f"{size} words", len(curve) + 1, log_likelihood / step.tokens))
        if size >= max(len(cipher.words), len(sample.words)):
            break
    candidates, found = _candidates(counts)
    t = found / np.maximum(counts.column_totals()[candidates], 1e-300)
    t[found[:, 0] == 0, 0] = 1
    ranked = rank(model, np.ones(len(model.columns)))
    plain = best_paths(_capped(cipher, size), cipher.offsets, candidates, t**_TRUST, ranked, model.row_totals())
    units = ["", UNKNOWN, *sample.words]
    symbols = np.where(np.arange(len(cipher.words)) < size, np.arange(len(cipher.words)) + _FIRST, _OTHER)
    probability = found[symbols, 0] / np.maximum(counts.row_totals()[symbols], 1e-300)
    return Solution([units[word] for word in plain.tolist()], units, candidates[symbols, 0], probability, curve)
