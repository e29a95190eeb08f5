"""Bilingual capitalisation (Wang, Knight and Marcu 2006): whether a word of a translation has a capital of its own.

Logistic regression weighs how the word was written in the same company before, and how its source word is written. It
runs after the search, so it has no weights in the model's score.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from scipy.special import expit

from adika.decode.features.feature import Feature
from adika.support.arrays import find, rows_of
from adika.support.jit import Array
from adika.support.scan import hash_runs, hash_words
from adika.support.stored import read_stored, write_stored
from adika.text.encoded import Text, encode
from adika.text.sentences import sentence_starts
from adika.text.tokeniser import Tokeniser, is_heading
from adika.train.features.material import Material

# The weights are fitted on each of this many stretches of the bitext, with the counts of the others.
_FOLDS = 10
_SMOOTHING, _RIDGE, _NEWTON_STEPS, _MOST_EXAMPLES = 0.3, 2.0, 10, 300_000


class _Counts(NamedTuple):
    keys: Annotated[Array, "keys"]  # sorted hashes of contexts
    counts: Annotated[Array, "counts"]  # [keys + 1, 2] without a capital and with one; zeros last

    @staticmethod
    def of(keys: Array, capital: Array) -> "_Counts":
        known, places = np.unique(keys, return_inverse=True)
        cells = 2 * places.reshape(keys.shape) + capital[:, None]
        return _Counts(known, np.bincount(cells.ravel(), minlength=2 * len(known) + 2).reshape(-1, 2).astype(np.int32))

    def at(self, keys: Array) -> Array:
        return self.counts[find(self.keys, keys)]


class _Model(NamedTuple):
    bitext: Annotated[_Counts, "bitext"]
    monolingual: Annotated[_Counts, "monolingual"]
    weights: Annotated[Array, "weights"]
    forms: Annotated[list[str], "forms"]  # each word's commonest form with a capital
    words: Annotated[list[str], "words"]


def _beside(values: Array, offsets: Array) -> tuple[Array, Array]:
    """Each token's neighbours' values, with zeros outside its sentence."""
    before, after, lines = np.roll(values, 1, axis=0), np.roll(values, -1, axis=0), np.flatnonzero(np.diff(offsets))
    before[offsets[lines]], after[offsets[lines + 1] - 1] = 0, 0
    return before, after


def _contexts(text: Text, linked: Array | None = None) -> Array:
    """[tokens, 3 or 4] hashes: a word alone, with the word before, with the word after, and with its source word."""
    words = hash_words(text.words)[text.ids]
    others = [np.zeros_like(words), *_beside(words, text.offsets), *([] if linked is None else [linked])]
    starts = 2 * np.arange(len(words))
    pairs = (np.column_stack([words, own + np.uint64(kind)]).ravel() for kind, own in enumerate(others))
    return np.column_stack([hash_runs(own, starts, starts + 2) for own in pairs])


def _telling(cased: Text, headings: bool) -> Array:
    """The tokens whose case says something about their words."""
    telling = np.array([word.lower() != word.upper() for word in cased.words], np.bool_)[cased.ids]
    for start, forms in zip(cased.offsets.tolist(), cased.sentences(), strict=False):
        telling[[start + place for place in sentence_starts(forms)]] = False
        if not headings and is_heading(forms):
            telling[start : start + len(forms)] = False
    return telling


def _has_capital(cased: Text) -> Array:
    return np.array([word != word.lower() for word in cased.words], np.bool_)[cased.ids]


def _source(cased: Text, words: Array, capitals: Array, anchors: Array, target: Text) -> tuple[Array, Array]:
    """For each target token, its source word's hash, and what the source says about its case."""
    written = _has_capital(cased)
    line = [(is_heading(forms), np.mean([form != form.lower() for form in forms] or 0)) for forms in cased.sentences()]
    own = np.column_stack([capitals, ~capitals, written & ~capitals, *_beside(capitals, cased.offsets)])
    own = np.vstack([own, np.zeros(own.shape[1])])[anchors]
    linked = np.append(words, np.uint64(0))[anchors]
    near = (side[:, :2] for side in _beside(own, target.offsets))
    same = linked == hash_words(target.words)[target.ids]
    whole = np.array(line, np.float32).reshape(-1, 2)[rows_of(target.offsets)]
    return linked, np.column_stack([own, *near, same, whole]).astype(np.float32)


def _features(counts: Array, source: Array, offsets: Array) -> Array:
    """From counts[tokens, contexts, 2], of which the first is the bitext's of the word alone."""
    odds = np.diff(np.log(counts + _SMOOTHING, dtype=np.float32))[..., 0]
    alone = odds[:, [0, 4]]
    parts = [odds, np.tanh(odds), *_beside(np.tanh(alone), offsets), counts[:, [0, 4]].sum(axis=2) == 0]
    own = np.column_stack([*parts, np.ones(len(odds))])
    return np.column_stack([own, own * source[:, :1], source[:, 1:]]).astype(np.float32)


def fit(features: Array, truth: Array) -> Array:
    """Ridge logistic regression, by Newton's method."""
    features, weights = features.astype(np.float64), np.zeros(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = expit(features @ weights)
        curvature = features.T * (chance * (1 - chance)) @ features + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (truth - chance) - _RIDGE * weights)
    return weights


def _monolingual(material: Material) -> tuple[_Counts, Array]:
    """The counts, and the tokens that have a capital of their own. Words that never do are only counted alone."""
    text, cased = material.monolingual, material.cased_monolingual
    telling, capital = _telling(cased, headings=False), _has_capital(cased)
    keys = _contexts(text)
    keys[~np.isin(text.ids, text.ids[telling & capital]), 1:] = 0
    return _Counts.of(keys[telling], capital[telling]), telling & capital


class Recaser(Feature):
    key, file, reads_links = "recaser", "recaser.npz", True
    arguments: ClassVar[dict[str, Any]] = {"path": None}

    @classmethod
    def learn(cls, material: Material, path: Path) -> None:
        (source, target), cased = material.bitext, material.cased.target
        words = hash_words(source.words)[source.ids]
        linked, given = _source(material.cased.source, words, material.capitals, material.anchors, target)
        keys, capital, counted = _contexts(target, linked), _has_capital(cased), _telling(cased, headings=False)
        bitext, (monolingual, named) = _Counts.of(keys[counted], capital[counted]), _monolingual(material)
        counts = np.hstack([bitext.at(keys), monolingual.at(keys[:, :3])])
        for fold in np.array_split(np.arange(len(keys)), _FOLDS):
            own = fold[counted[fold]]
            counts[fold, :4] -= _Counts.of(keys[own], capital[own]).at(keys[fold])
        examples = np.flatnonzero(_telling(cased, headings=True))
        examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
        weights = fit(_features(counts, given, target.offsets)[examples], capital[examples])
        seen: Counter[str] = Counter()
        for text, tokens in ((cased, counted & capital), (material.cased_monolingual, named)):
            seen.update(text.words[word] for word in text.ids[tokens].tolist())
        forms = {material.tokenisers[1].lower(form): form for form, _ in reversed(seen.most_common())}
        write_stored(path, _Model(bitext, monolingual, weights, list(forms.values()), list(forms)))

    def load(self, path: Path) -> tuple[_Model, dict[str, str]]:
        model = read_stored(path, _Model, {})
        return model, dict(zip(model.words, model.forms, strict=True))

    def cased(
        self,
        written: Sequence[str],
        lowered: Sequence[str],
        capitals: Sequence[bool],
        words: Sequence[str],
        links: Sequence[int],
        tokeniser: Tokeniser,
    ) -> list[str]:
        """A translation's words as they stand inside a sentence. The first three arguments give its source."""
        (model, forms), target = self.data, encode([words])
        source = encode([written]), hash_words(lowered), np.array(capitals, np.bool_)
        linked, given = _source(*source, np.array(links, np.int64), target)
        keys = _contexts(target, linked)
        counts = np.hstack([model.bitext.at(keys), model.monolingual.at(keys[:, :3])])
        chosen = (_features(counts, given, target.offsets) @ model.weights > 0).tolist()
        theirs = {word: form for word, form in zip(lowered, written, strict=True) if form != word}
        return [
            (forms.get(word) or theirs.get(word) or tokeniser.capitalise(word)) if capital else word
            for word, capital in zip(words, chosen, strict=True)
        ]
