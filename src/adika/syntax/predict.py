"""Tagging and parsing with a model that adika trained, in 8 bits. Arrays are [length, sentences, ...]."""

from collections.abc import Iterator, Sequence

import numpy as np

from adika.support.arrays import numbers_in, ranges
from adika.support.hashing import hash_runs
from adika.support.jit import Array, kernel
from adika.support.lanes import LANES, sum_rows
from adika.support.products import Linear
from adika.support.progress import progress
from adika.support.threads import spans
from adika.syntax.batches import LETTERS, batches
from adika.syntax.eisner import best_trees
from adika.syntax.recurrence import Recurrent
from adika.syntax.trees import Parse
from adika.syntax.weights import Affine, Biaffine, Embedding, ParserWeights, TaggerWeights, Weights
from adika.text.arrays import Text, encode
from adika.text.marks import GAP

# Both are chosen so that the work stays in the processor's cache.
_BATCH_TOKENS, _LABELLED = 2000, 150


def _places(text: Text, label: str) -> Iterator[Array]:
    return (places.T for places in progress(batches(text, _BATCH_TOKENS, np.arange(len(text))), label))


def _vectors(embedding: Embedding, units: Sequence[str]) -> Array:
    return embedding.vectors[numbers_in(embedding.units, units)]


def _applied(linear: Linear, values: Array) -> Array:
    return linear(values.reshape(-1, values.shape[-1]))[:, : linear.size].reshape(*values.shape[:-1], linear.size)


def _softplus(values: Array) -> Array:
    return np.maximum(values, 0) + np.log(1 + np.exp(-np.abs(values)))


class Tagger:
    """For the words of one text."""

    def __init__(self, weights: TaggerWeights, text: Text) -> None:
        self._layer, self._hidden, self._tags = Recurrent(weights.layer), Linear(*weights.hidden), Linear(*weights.tags)
        letters, speller = encode(word[:LETTERS] for word in text.words), Recurrent(weights.speller)
        vectors, summed = _vectors(weights.letters, letters.words), np.zeros((len(letters), len(weights.attention)))
        for places in _places(letters, "spelling"):
            states = speller(vectors[letters.ids[places]])
            attention = (1 + np.tanh(np.einsum("lsf,f->ls", states, weights.attention) / 2)) / 2
            summed[np.searchsorted(letters.offsets, places[0])] = np.einsum("lsf,ls->sf", states, attention)
        words = _vectors(weights.words, [word.lower() for word in text.words])
        self._inputs = np.hstack([words, _applied(Linear(weights.spelling), summed)])
        self._inputs[np.arange(len(words)) == text.number(GAP)] = weights.missing

    def scores(self, ids: Array) -> Array:
        return _applied(self._tags, np.maximum(_applied(self._hidden, self._layer(self._inputs[ids])), 0))


def tag(weights: TaggerWeights, text: Text) -> Array:
    tags, tagger = np.empty(len(text.ids), np.int64), Tagger(weights, text)
    for places in _places(text, "tagging"):
        tags[places] = tagger.scores(text.ids[places]).argmax(2)
    return tags


@kernel
def _label_scores(halves: Array, which: Array, dependents: Array, count: int) -> Array:
    """Row which[n] of `halves` has a [dependent's size + 1, count] matrix for the head of word n."""
    scores, flat = np.empty((len(which), count + LANES), np.float32), halves.ravel()
    factors = np.ones(dependents.shape[1] + 1, np.float32)
    for word in range(len(which)):
        for unit in range(dependents.shape[1]):
            factors[unit] = dependents[word, unit]
        sum_rows(scores[word], count, factors, flat, which[word] * halves.shape[1], count)
    return scores[:, :count]


class _Scorer:
    """Deep biaffine attention (Dozat and Manning 2017)."""

    def __init__(self, weights: Biaffine, spare: int = 0) -> None:
        self.ends = Linear(*Affine(*map(np.concatenate, zip(weights.dependent, weights.head, strict=True))))
        self.size, self.outputs = len(weights.dependent.bias), weights.bilinear.shape[2]
        rows = np.pad(weights.bilinear.swapaxes(1, 2).reshape(-1, weights.bilinear.shape[1]), ((0, spare), (0, 0)))
        self.halfway = Linear(rows[:, :-1], rows[:, -1])

    def sides(self, states: Array) -> list[Array]:
        """The words as dependents, and as heads."""
        ends = _applied(self.ends, states)
        return np.split(np.maximum(ends, 0, out=ends), [self.size], axis=2)

    def pairs(self, states: Array) -> Array:
        """[sentences, dependent, head]"""
        dependents, heads = self.sides(states)
        halves = _applied(self.halfway, heads)
        return dependents @ halves[..., :-1].mT + halves[:, None, :, -1]


class Parser:
    """For the words of one text. Here states are [sentences, 1 + length, features], with the root first."""

    def __init__(self, weights: ParserWeights, text: Text) -> None:
        self._weights, self._layers = weights, (Recurrent(weights.lower), Recurrent(weights.upper))
        self._words, self._gap = _vectors(weights.words, [word.lower() for word in text.words]), text.number(GAP)
        self._arcs = _Scorer(weights.arcs), _Scorer(weights.direction), _Scorer(weights.length)
        self._labels = _Scorer(weights.labels, LANES)

    def states(self, ids: Array, tags: Array) -> Array:
        weights, size = self._weights, self._words.shape[1]
        values = np.empty((len(ids) + 1, ids.shape[1], len(weights.root)), np.float32)
        values[0], values[1:, :, :size], values[1:, :, size:] = weights.root, self._words[ids], weights.tags[tags]
        values[1:][ids == self._gap] = weights.missing
        return self._layers[1](self._layers[0](values)).swapaxes(0, 1).copy()

    def arc_scores(self, states: Array) -> Array:
        """[sentences, dependent, head], as in training, but for a word with itself."""
        positions = np.arange(states.shape[1], dtype=np.float32)
        offsets = positions - positions[:, None]
        arcs, direction, length = (scorer.pairs(states) for scorer in self._arcs)
        arcs -= _softplus(direction * -np.sign(offsets))
        return arcs - np.log(1 + (np.abs(offsets) - 1 - _softplus(length)) ** 2 / 2)

    def label_scores(self, states: Array, heads: Array) -> Array:
        """[sentences, length, labels]. Most words head nothing, so the large product is taken on the heads' side."""
        scorer, (dependents, ends) = self._labels, self._labels.sides(states)
        dependents, ends = dependents[:, 1:].reshape(heads.size, -1), ends.reshape(-1, ends.shape[2])
        places, scores = (heads + states.shape[1] * np.arange(len(heads))[:, None]).ravel(), []
        for span in spans(len(places), _LABELLED):
            used, which = np.unique(places[slice(*span)], return_inverse=True)
            scores.append(_label_scores(scorer.halfway(ends[used]), which, dependents[slice(*span)], scorer.outputs))
        return np.concatenate(scores).reshape(*heads.shape, -1)


def _parse(weights: Weights, text: Text) -> Parse:
    tags, parser = tag(weights.tagger, text), Parser(weights.parser, text)
    heads, labels = np.empty_like(tags), np.empty_like(tags)
    for places in _places(text, "parsing"):
        states = parser.states(text.ids[places], tags[places])
        best = best_trees(parser.arc_scores(states))
        labels[places] = parser.label_scores(states, best).argmax(2).T
        # A piece of a long sentence counts its heads from its own start.
        skipped = places[0] - text.offsets[np.searchsorted(text.offsets, places[0], side="right") - 1]
        heads[places] = np.where(best.T > 0, best.T + skipped, 0)
    return Parse(tags, heads, labels)


def parse(weights: Weights, text: Text) -> Parse:
    """A sentence that is repeated is parsed once."""
    keys = hash_runs(text.ids.astype(np.uint64), text.offsets[:-1], text.offsets[1:])
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    distinct = text.lines(firsts)
    places = ranges(distinct.offsets[which], text.lengths)
    return Parse(*(column[places] for column in _parse(weights, distinct)))
