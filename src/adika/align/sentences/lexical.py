"""What words say of a pair: Model 1 against unigrams u, in both directions (Moore 2002).

Unlike Moore's, the lexicon that judges a sentence was not learned from it, so a wrong pair cannot confirm itself. Words
also count by their starts and ends, and those that both sides spell alike are taken to translate each other. The pairs
that remain likely are judged again by an HMM (Vogel et al. 1996).
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import coo_array, csr_array, diags_array, vstack

from adika.align.expectation import Hmm, Model1, ParallelText
from adika.align.sentences.lattice import NEVER, PAIRED, SHAPES, WIDEST, Band, Beads
from adika.align.ttable import Table
from adika.formats.lexicon import Entry
from adika.support.arrays import numbers_in, offsets_of, ranges, rows_of
from adika.support.jit import Array, kernel
from adika.text.arrays import Bitext, Text

# Pairs are dealt to the folds of a cross-validation, a block at a time.
_FOLDS, _BLOCK = 10, 3
# The pairs that are learned from, and the tokens of one.
_MOST_PAIRS, _LONGEST = 10_000, 150
_MODEL1_ITERATIONS, _NULL, _EXTRA = 4, 0.1, 0.005
_LEAST_LINK, _LEAST_ENTRY = 0.05, 0.003
# A word's translations are smoothed by so many unigrams. λ is at most _TRUST, and half of that with _HALF links.
_SMOOTHING, _TRUST, _HALF = 0.5, 0.85, 0.5
# This share of u is from so many sentences on either side.
_LOCAL, _NEAR = 0.4, 10
# Words are not independent, so each model's log odds count for less.
_MODEL1_WEIGHT, _HMM_WEIGHT = 0.7, 0.6
# Word order: its bins and longest jump, and the links that no knowledge of it weighs.
BINS, JUMP, _ASSUMED = 10, 3, 50
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_NUMBER = regex.compile(r"\d")
# The first is the one whose links are learned.
_STEMS: Sequence[Callable[[str], str]] = (lambda word: word[:5], str, lambda word: word[-4:])


def spelling(token: str) -> str:
    """A word without its accents, or just the digits of a number, in whatever script."""
    if digits := _NUMBER.findall(token):
        return "".join(str(int(own)) for own in digits)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", token)))


class Direction(NamedTuple):
    """For the odds of one side's tokens e, given the other's f. A token f has a row of t that suits its sentence."""

    given: Array  # offsets of the sentences of f
    rows: Array  # [tokens f]
    starts: Array  # t(e|f) less its smoothing, as CSR
    columns: Array
    values: Array
    unsure: Array  # [sentences of f + 1] the running sum of the share of t(·|f) that is just unigrams
    told: Array  # offsets of the sentences of e
    words: Array  # [tokens e]
    trust: Array  # [tokens e] λ
    rarity: Array  # [tokens e] 1 / u


@kernel
def model1_odds(way: Direction, band: Band, sums: Array) -> Array:
    """[nodes, WIDEST] Σ_e log(1 - λ + λ Σ_f t(e|f) / (|F| u)) for the sentence before a node, given 1, 2 or 3 F.

    `sums` is [words e, WIDEST] zeros, and is left so.
    """
    found = np.zeros((band.starts[-1], WIDEST), np.float32)
    share, unsure, product = np.empty(WIDEST), np.empty(WIDEST), np.empty(WIDEST)
    for row in range(1, len(band.low) + WIDEST):
        # Sentence s has column s % WIDEST of the sums, until the sentence that takes its place comes.
        i = band.first + row
        for sentence, sign in ((i - 1 - WIDEST, 0.0), (i - 1, 1.0)):
            if band.first <= sentence < band.first + len(band.low) - 1:
                for f in way.rows[way.given[sentence] : way.given[sentence + 1]]:
                    for entry in range(way.starts[f], way.starts[f + 1]):
                        e = way.columns[entry]
                        sums[e, sentence % WIDEST] = sign * (sums[e, sentence % WIDEST] + way.values[entry])
        if row >= len(band.low):
            continue
        for a in range(WIDEST):
            first = max(i - 1 - a, band.first)
            share[a] = 1 / max(way.given[i] - way.given[first], 1)
            unsure[a] = (way.unsure[i] - way.unsure[first]) * share[a]
        for j in range(max(band.low[row], band.low[0] + 1), band.high[row]):
            node, product[:] = band.starts[row] + j - band.low[row], 1.0
            for token in range(way.told[j - 1], way.told[j]):
                total = 0.0
                for a in range(WIDEST):
                    total += sums[way.words[token], (i + WIDEST - 1 - a) % WIDEST]
                    product[a] *= 1 + way.trust[token] * (total * share[a] * way.rarity[token] + unsure[a] - 1)
                if token % 32 == 0 or token == way.told[j] - 1:
                    for a in range(WIDEST):
                        found[node, a] += math.log(product[a])
                        product[a] = 1.0
    return found


class Order(NamedTuple):
    """Where the f of a token e is: near the last one's, or else by the diagonal (Dyer et al. 2013)."""

    jumps: Array  # [2 JUMP + 1] the chance of each short jump
    diagonal: Array  # [BINS] the weight of each distance between the relative places of f and e


@kernel
def hmm_odds(way: Direction, order: Order, spans: Array, column: Array) -> Array:
    """The same odds under an HMM, for rows of (first F, end of F, first E, end of E). `column` is [words e] of -1."""
    found = np.zeros(len(spans))
    for pair in range(len(spans)):
        rows = way.rows[way.given[spans[pair, 0]] : way.given[spans[pair, 1]]]
        first, stop = way.told[spans[pair, 2]], way.told[spans[pair, 3]]
        t, size = np.zeros((stop - first, len(rows)), np.float32), len(rows)
        column[way.words[first:stop]] = np.arange(stop - first)
        unsure = np.ones(size)
        for i, f in enumerate(rows):
            for entry in range(way.starts[f], way.starts[f + 1]):
                unsure[i] -= way.values[entry]
                if column[way.columns[entry]] >= 0:
                    t[column[way.columns[entry]], i] = way.values[entry]
        last, come, far = np.zeros(size + 2 * JUMP), np.empty(size), np.empty(size)
        last[JUMP] = 1.0
        for token in range(first, stop):
            place = (token - first + 0.5) / (stop - first)
            for i in range(size):
                come[i], far[i] = 0.0, order.diagonal[int(abs((i + 0.5) / size - place) * BINS - 1e-9)]
                for jump in range(2 * JUMP + 1):
                    come[i] += order.jumps[jump] * last[i + 2 * JUMP - jump]
            rest, trust, own = (1 - come.sum()) / far.sum(), way.trust[token], t[column[way.words[token]]]
            for i in range(size):
                linked = (come[i] + rest * far[i]) * (own[i] * way.rarity[token] + unsure[i])
                last[i + JUMP] = (1 - trust) * last[i + JUMP] + trust * linked
            total = last.sum()
            last /= total
            found[pair] += math.log(total)
        column[way.words[first:stop]] = -1
    return found


def _order(given: Text, told: Text, f: Array, e: Array, weights: Array) -> Order:
    """From links between the tokens of pairs."""
    pair = rows_of(told.offsets)[e]
    places = [(own - text.offsets[pair] + 0.5) / text.lengths[pair] for own, text in ((f, given), (e, told))]
    by_chance = np.arange(2 * BINS - 1, 0, -2) / BINS**2
    diagonal = np.bincount((np.abs(places[0] - places[1]) * BINS).astype(int), weights, BINS) / by_chance + _ASSUMED
    ordered = np.flatnonzero(weights > 0.5)
    ordered = ordered[np.argsort(e[ordered], kind="stable")]
    jumps = np.diff(f[ordered])[np.diff(pair[ordered]) == 0]
    short = np.bincount(jumps[np.abs(jumps) <= JUMP] + JUMP, minlength=2 * JUMP + 1)
    return Order(short / (len(jumps) + _ASSUMED), diagonal)


def _joined(text: Text, starts: Array, stops: Array) -> tuple[Text, Array]:
    """A sentence for each span of sentences, and where each token is from."""
    lengths = text.offsets[stops] - text.offsets[starts]
    tokens = ranges(text.offsets[starts], lengths)
    return Text(text.words, text.ids[tokens], offsets_of(lengths)), tokens


def _links(bitext: Bitext, known: csr_array, threads: int) -> tuple[Array, Array, Array]:
    """The HMM's likelier links: the source token, the target token and the posterior. `known` adds to the counts."""
    shape = len(bitext.source.words), len(bitext.target.words) + 1
    text, table = ParallelText(bitext, shape, threads), Table.uniform(shape)
    known = csr_array((known.data, known.indices, known.indptr), shape)
    step = Model1(text)
    for number in range(_MODEL1_ITERATIONS + 1):
        step = Hmm(text, _NULL) if number == _MODEL1_ITERATIONS else step
        table = Table.of(step.expect(table).counts.sparse + known).smoothed(_EXTRA, shape[0])
    chances = text.posteriors(table, step.jumps, step.null)
    cells = np.flatnonzero(chances > _LEAST_LINK)
    pair = np.searchsorted(text.grid.cells, cells, "right") - 1
    j, i = np.divmod(cells - text.grid.cells[pair], (width := bitext.target.lengths[pair]) + 1)
    return (
        (bitext.source.offsets[pair] + j)[i < width],
        (bitext.target.offsets[pair] + i)[i < width],
        chances[cells][i < width],
    )


def _rarity(text: Text) -> Array:
    """Of each token. Its rivals are the sentences nearby, where a topic's words are common."""
    sentences, span = rows_of(text.offsets), len(text) + 2 * _NEAR + 1
    keys = text.ids.astype(np.int64) * span + sentences
    ordered = np.sort(keys)
    near = np.searchsorted(ordered, keys + _NEAR, "right") - np.searchsorted(ordered, keys - _NEAR)
    size = text.offsets[np.minimum(sentences + _NEAR + 1, len(text))] - text.offsets[np.maximum(sentences - _NEAR, 0)]
    return (1 / (_LOCAL * near / size + (1 - _LOCAL) * text.counts[text.ids] / len(text.ids))).astype(np.float32)


class _View:
    """The two sides, with each word cut to a stem."""

    def __init__(self, bitext: Bitext, stem: Callable[[str], str], lexicon: Sequence[Entry]) -> None:
        @cache
        def cut(word: str) -> str:
            return own if (own := spelling(word)).isdigit() else stem(own)

        source, target = self.texts = Bitext(*(text.respelled(cut) for text in bitext))
        self._rarities, self._shape = list(map(_rarity, self.texts)), (len(source.words), len(target.words))
        e = numbers_in(target.words, source.words)
        f, e = np.flatnonzero(e >= 0), e[e >= 0]
        # A word of both languages by chance is seldom as common in both.
        counts = source.counts[f], target.counts[e]
        self.known = csr_array(((np.minimum(*counts) / np.maximum(*counts)) ** 2, (f, e)), self._shape)
        f, e = (numbers_in(text.words, (cut(own[side]) for own in lexicon)) for side, text in enumerate(self.texts))
        weights, here = np.array([own.direct * max(own.seen, 1) for own in lexicon]), (f >= 0) & (e >= 0)
        self.known += csr_array((weights[here], (f[here], e[here])), self._shape)
        self._ways, self._excess = list[Direction](), list[Array]()
        self._sums = [np.zeros((size, WIDEST), np.float32) for size in self._shape]

    def learn(self, tokens: Sequence[Array], weights: Array, folds: Sequence[Array]) -> None:
        """From weighted links between tokens. `folds` has each sentence's."""
        ends = [text.ids[own] for text, own in zip(self.texts, tokens, strict=True)]
        by_token = [np.repeat(own, text.lengths) for own, text in zip(folds, self.texts, strict=True)]
        fold = by_token[0][tokens[0]]
        counts = [
            self.known + csr_array((weights[fold != own], (ends[0][fold != own], ends[1][fold != own])), self._shape)
            for own in range(fold.max(initial=0) + 1)
        ]
        tables = vstack(counts, "csr"), vstack([own.T.tocsr() for own in counts], "csr")
        rows = [
            np.minimum(own, len(counts) - 1) * len(text.words) + text.ids
            for own, text in zip(by_token, self.texts, strict=True)
        ]
        seen = [own.sum(axis=1) for own in tables]
        self._ways, self._excess = [], []
        for f, e in ((0, 1), (1, 0)):
            given, told = self.texts[f].offsets, self.texts[e]
            t = (diags_array(1 / (seen[f] + _SMOOTHING)) @ tables[f]).astype(np.float32)
            t.data[t.data < _LEAST_ENTRY] = 0
            t.eliminate_zeros()
            unsure = np.append(0, np.cumsum(1 - t.sum(axis=1)[rows[f]]))[given]
            trust = (_TRUST * seen[e] / (seen[e] + _HALF)).astype(np.float32)[rows[e]]
            sparse = t.indptr.astype(np.int64), t.indices.astype(np.int32), t.data
            mass = np.bincount(told.ids, trust * self._rarities[e]) / len(told.ids)
            excess = t @ mass - trust.mean() * t.sum(axis=1)
            self._excess.append(np.append(0, np.cumsum(excess[rows[f]]))[given])
            self._ways.append(
                Direction(given, rows[f], *sparse, unsure, told.offsets, told.ids, trust, self._rarities[e])
            )

    def _log_total(self, side: int, starts: Array, stops: Array) -> Array:
        """log Z for a token e, given each span of this side. Trust differs by word, so the odds need not average 1."""
        offsets, excess = self.texts[side].offsets, self._excess[side]
        return np.log1p((excess[stops] - excess[starts]) / np.maximum(offsets[stops] - offsets[starts], 1))

    def odds(self, side: int, band: Band) -> Array:
        """Given this side, whose sentences are the band's rows."""
        rows = band.first + np.arange(len(band.low))[:, None]
        totals = self._log_total(side, np.maximum(rows - 1 - np.arange(WIDEST), 0), rows).astype(np.float32)
        (i, j), told = band.nodes(), self.texts[1 - side].offsets
        sizes = (told[j] - told[np.maximum(j - 1, 0)]).astype(np.float32)[:, None]
        return model1_odds(self._ways[side], band, self._sums[1 - side]) - sizes * totals[i - band.first]

    def ordered_odds(self, side: int, order: Order, spans: Array) -> Array:
        found = hmm_odds(self._ways[side], order, spans, np.full(self._shape[1 - side], -1, np.int32))
        sizes = np.diff(self.texts[1 - side].offsets[spans[:, 2:]])[:, 0]
        return found - sizes * self._log_total(side, spans[:, 0], spans[:, 1])


class Wording:
    def __init__(self, bitext: Bitext, lexicon: Sequence[Entry], threads: int) -> None:
        self._views, self._threads = [_View(bitext, stem, lexicon) for stem in _STEMS], threads
        none, self._orders = np.empty(0, np.int64), list[Order]()
        for view in self._views:
            view.learn([none, none], np.empty(0), [np.zeros(len(text), np.int64) for text in bitext])

    def learn(self, sure: Beads) -> None:
        view = self._views[0]
        sizes = [np.subtract(*text.offsets[np.array(sure.spans(side))[::-1]]) for side, text in enumerate(view.texts)]
        short = np.flatnonzero(np.maximum(*sizes) <= _LONGEST)
        if not len(short):
            return
        chosen = sure.chosen(short[:: -(-len(short) // _MOST_PAIRS)])
        texts, tokens = zip(*(_joined(text, *chosen.spans(side)) for side, text in enumerate(view.texts)), strict=True)
        f, e, forward = _links(Bitext(*texts), view.known, self._threads)
        back_e, back_f, backward = _links(Bitext(*texts).reversed(), view.known.T.tocsr(), self._threads)
        shape = len(tokens[0]), len(tokens[1])
        forward, backward = csr_array((forward, (f, e)), shape), csr_array((backward, (back_f, back_e)), shape)
        links = coo_array((forward * backward).sqrt())
        self._orders = [
            _order(texts[a], texts[1 - a], links.coords[a], links.coords[1 - a], links.data) for a in (0, 1)
        ]
        # A sentence is in the fold of its pair, or else of the next one.
        folds = [
            np.searchsorted(chosen[side], np.arange(len(text)), "right") // _BLOCK % _FOLDS
            for side, text in enumerate(view.texts)
        ]
        for own in self._views:
            own.learn([tokens[side][links.coords[side]] for side in (0, 1)], links.data, folds)

    def odds(self, band: Band) -> Array:
        """[nodes, PAIRED] by Model 1."""
        (turned, there), odds = band.turned(), np.zeros((band.starts[-1], PAIRED), np.float32)
        for side, (own, nodes) in enumerate(((band, np.arange(len(there))), (turned, there))):
            single = reduce(np.add, (view.odds(side, own) for view in self._views))
            single *= _MODEL1_WEIGHT / len(self._views) / 2
            # The nodes before one in its row. With too few, its bead would start outside the band or hug its edge.
            behind = own.nodes()[1] - np.repeat(own.low, own.high - own.low)
            for kind, shape in enumerate(SHAPES[:PAIRED]):
                given, told = shape[side], shape[1 - side]
                total = reduce(np.add, (np.roll(single[:, given - 1], back) for back in range(told)))
                odds[:, kind] += np.where(behind >= told - 1, total, NEVER)[nodes]
        return odds

    @property
    def knows_order(self) -> bool:
        return bool(self._orders)

    def ordered_odds(self, beads: Beads) -> Array:
        """By the HMM, which is too slow for a whole band."""
        found = np.zeros(len(beads.kind))
        for side, order in enumerate(self._orders):
            spans = np.column_stack([*beads.spans(side), *beads.spans(1 - side)])
            found += sum(view.ordered_odds(side, order, spans) for view in self._views)
        return found * (_HMM_WEIGHT / len(self._views) / 2)
