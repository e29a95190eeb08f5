"""Learning a vector for each word, as the mean of an encoder's vectors in context (Bommasani, Davis and Cardie 2020).

The bitext's links then turn the two languages' vectors to face each other, by canonical correlation analysis.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.linalg import eigh, svd
from scipy.sparse import csr_array

from adika.align.encoder import Encoder
from adika.decode.features.encoder_lexicon import Embedded, Taught
from adika.lexicon.nearest import Neighbours
from adika.lexicon.vectors import hubness
from adika.neural.knowledge import Verdict
from adika.neural.loading import meaning_layer
from adika.support.arrays import numbers_in, unit
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.stored import write_stored
from adika.support.threads import spans
from adika.text.arrays import Text, concatenate
from adika.text.marks import is_alphabetic
from adika.text.reserved import hash_escaped
from adika.train.features.material import Material

# The commonest words that get a vector. Each is read in this many places at least, with this many tokens each side.
_WORDS, _PLACES, _AROUND = 30_000, 2, 3
_LONGEST, _BLOCK = 40, 2000  # a stretch's tokens, and the stretches that are encoded together
_SIZE, _RIDGE = 200, 3
# The map learns from pairs with this share of their source word. It is also told that the encoder's space is one.
_SEED_SHARE, _ALREADY_SHARED = 0.15, 0.5
# A word that the bitext has at most this often is offered its nearest words, with a bonus for common ones.
_RARE, _OFFERED, _COMMONNESS = 100, 5, 0.012


def stretches(ids: Array, offsets: Array, wanted: Array) -> list[tuple[int, int]]:
    """Runs of tokens that have each wanted word `_PLACES` times. The rarest come first, and bring others with them."""
    order = np.argsort(ids, kind="stable")
    firsts, read = np.searchsorted(ids[order], np.arange(len(wanted) + 1)), np.zeros(len(ids) + 1, np.bool_)
    for word in np.flatnonzero(wanted)[::-1].tolist():
        places = order[firsts[word] : firsts[word + 1]]
        unread = places[~read[places]]
        # Places that are far apart in the text differ most.
        lacking = max(_PLACES - len(places) + len(unread), 0)
        for place in unread[np.linspace(0, len(unread) - 1, min(lacking, len(unread)), dtype=int)].tolist():
            first, stop = offsets[np.searchsorted(offsets, place, "right") - 1 :][:2]
            read[max(place - _AROUND, first) : min(place + _AROUND + 1, stop)] = True
    cuts = np.union1d(np.flatnonzero(np.diff(read, prepend=False)), offsets).tolist()
    return [(a + i, a + j) for a, b in pairwise(cuts) if read[a] for i, j in spans(b - a, _LONGEST)]


def _embedded(encoder: Encoder, cased: Text, lower: Callable[[str], str]) -> tuple[list[str], Array, Array]:
    """Its commonest words in the order of their hashes, their centred unit vectors, and their counts."""
    text = cased.respelled(lower)
    wanted = np.array(list(map(is_alphabetic, text.words)), np.bool_)
    wanted &= text.counts >= min(_PLACES, text.counts[wanted].max())
    wanted &= wanted.cumsum() <= _WORDS
    words = np.flatnonzero(wanted)[np.argsort(hash_escaped(text.words)[wanted])]
    rows = np.full(len(wanted), len(words))
    rows[words] = np.arange(len(words))
    runs, sums = stretches(text.ids, text.offsets, wanted), np.zeros((len(words) + 1, encoder.width), np.float32)
    for block in progress(spans(len(runs), _BLOCK), "encoding"):
        lines = [[cased.words[word] for word in cased.ids[a:b].tolist()] for a, b in runs[slice(*block)]]
        for (start, stop), (places, vectors) in zip(runs[slice(*block)], encoder.encode(lines), strict=True):
            means = np.equal.outer(np.arange(stop - start), places).astype(np.float32)
            means = means @ vectors / means.sum(axis=1, keepdims=True).clip(1)
            # Part of a vector says only what its passage is about.
            np.add.at(sums, rows[text.ids[start:stop]], unit(means - means.mean(axis=0) / 2))
    vectors = unit(sums[:-1])
    return [text.words[word] for word in words], unit(vectors - vectors.mean(axis=0)), text.counts[words]


def _facing(source: Array, target: Array, f: Array, e: Array) -> list[Array]:
    """Both in the axes on which these pairs agree best."""
    shared = (source.T @ source + target.T @ target) * _ALREADY_SHARED * max(len(f), 1) / (len(source) + len(target))
    a, b, maps = source[f], target[e], []
    for side in (a, b):
        squares, axes = eigh(side.T @ side + shared)
        maps.append(axes * (squares + _RIDGE * squares.mean() + 1e-6) ** -0.5)
    left, correlations, right = svd(maps[0].T @ (a.T @ b + shared) @ maps[1])
    turns = (own @ axes[:, :_SIZE] * correlations[:_SIZE] for own, axes in zip(maps, (left, right.T), strict=True))
    return [unit(side @ own).astype(np.float32) for side, own in zip((source, target), turns, strict=True)]


def learn_encoder_lexicon(verdict: Verdict, material: Material, monolingual: Sequence[Text], path: Path) -> None:
    encoder = Encoder(verdict.model, meaning_layer, 1, verdict.revision, quick=True)
    (f_words, source, _), (e_words, target, counts) = (
        _embedded(encoder, concatenate([parallel, other]), tokeniser.modelled)
        for parallel, other, tokeniser in zip(material.cased, monolingual, material.tokenisers, strict=True)
    )
    bitext = material.bitext
    tokens = [numbers_in(own, text.words)[text.ids] for own, text in zip((f_words, e_words), bitext, strict=True)]
    ends = np.stack([own[end] for own, end in zip(tokens, material.links.tokens(bitext), strict=True)])
    ends, seen = ends[:, (ends >= 0).all(axis=0)], np.bincount(tokens[0][tokens[0] >= 0], minlength=len(f_words))
    links = csr_array((np.ones(ends.shape[1]), tuple(ends)), (len(f_words), len(e_words)))
    pairs = links.tocoo()
    source, target = _facing(source, target, *(own[pairs.data > _SEED_SHARE * seen[pairs.row]] for own in pairs.coords))
    bonus = _COMMONNESS * np.log(counts) - hubness(target, source) / 2
    near = Neighbours(target, bonus).nearest(source, min(_OFFERED, len(target)))
    new = (links[np.arange(len(f_words))[:, None], near.words].toarray() == 0) & (seen <= _RARE)[:, None]
    sides = (Embedded(words, own.astype(np.float16)) for words, own in ((f_words, source), (e_words, target)))
    nearness = near.scores - hubness(source, target)[:, None] / 2
    write_stored(path, Taught(next(sides), next(sides), seen, np.where(new, near.words, -1), nearness))
