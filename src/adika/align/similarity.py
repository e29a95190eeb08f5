"""How alike the tokens of a pair are to an encoder, in a metric that is learned from the bitext's own sure links.

The metric whitens the differences between linked words, as within-class covariance normalisation does (Hatch, Kajarekar
and Stolcke 2006). So the directions in which a word differs from its translation, such as their languages, count less.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from adika.align.encoder import Encoded, Subwords
from adika.support.arrays import unit
from adika.support.jit import Array

# Added to each variance, whose mean is 1: the first, and the second times the dimensions there are for each link.
_SHRINKAGE, _FEW_LINKS = 1.25, 4
_SHARPNESS, _MOST_MATCHES = 18, 2


class Likeness(NamedTuple):
    """Both are [source tokens, target tokens]."""

    cosines: Array  # the largest between two tokens' subwords
    matches: Array  # how many of their subwords answer to each other

    @staticmethod
    def of(pair: Encoded, shape: Sequence[int]) -> "Likeness":
        products, matches = pair.source.vectors @ pair.target.vectors.T, np.zeros(shape, np.float32)
        np.add.at(matches, np.ix_(pair.source.words, pair.target.words), mutual(_SHARPNESS * products))
        return Likeness(_largest(pair, products, shape), np.minimum(matches, _MOST_MATCHES))


def _largest(pair: Encoded, products: Array, shape: Sequence[int]) -> Array:
    np.maximum.at(found := np.zeros(shape, np.float32), np.ix_(pair.source.words, pair.target.words), products)
    return found


def cosines_of(pair: Encoded, shape: Sequence[int]) -> Array:
    """Those of a Likeness alone."""
    return _largest(pair, pair.source.vectors @ pair.target.vectors.T, shape)


def whitened(pair: Encoded, whitening: Array) -> Encoded:
    return Encoded(pair.line, *(own._replace(vectors=unit(own.vectors @ whitening)) for own in pair[1:]))


def mutual(scores: Array) -> Array:
    """The geometric mean of a softmax over each row and one over each column."""
    return np.sqrt(softmax(scores, axis=0) * softmax(scores, axis=1))


def _words(sentence: Subwords, places: Array) -> Array:
    return unit((places[:, None] == sentence.words).astype(np.float32) @ sentence.vectors)


def learn_whitening(sample: Iterable[Encoded], links: Mapping[int, Array]) -> Array:
    """`links` has each pair's source places and target places. There must be a pair."""
    differences = np.concatenate([_words(f, links[line][0]) - _words(e, links[line][1]) for line, f, e in sample])
    variances, directions = np.linalg.eigh((differences.T @ differences).astype(np.float64))
    shrinkage = _SHRINKAGE + _FEW_LINKS * len(variances) / max(len(differences), 1)
    scales = (variances / max(variances.mean(), 1e-12) + shrinkage) ** -0.5
    return ((directions * scales) @ directions.T).astype(np.float32)
