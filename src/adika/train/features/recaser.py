"""Learning which words of a translation have a capital of their own."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy.special import expit

from adika.decode.features.recaser import CaseCounts, Casing, case_contexts, case_features, has_capital, source_signs
from adika.support.hashing import hash_words
from adika.support.jit import Array
from adika.support.stored import write_stored
from adika.text.arrays import Text
from adika.text.casing import headings, opening_words
from adika.train.features.material import Material

# The weights are fitted on each of this many stretches of the bitext, with the counts of the others.
_FOLDS = 10
_RIDGE, _NEWTON_STEPS, _MOST_EXAMPLES = 2.0, 10, 300_000
# Of the monolingual text. The rarest are left out.
_MOST_CONTEXTS = 500_000


def _telling(cased: Text, in_headings: bool) -> Array:
    """The tokens whose case says something about their words."""
    telling = np.array([word.lower() != word.upper() for word in cased.words], np.bool_)[cased.ids]
    return telling & ~opening_words(cased) & (in_headings | ~np.repeat(headings(cased), cased.lengths))


def fit(features: Array, truth: Array) -> Array:
    """Ridge logistic regression, by Newton's method."""
    features, weights = features.astype(np.float64), np.zeros(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = expit(features @ weights)
        curvature = features.T * (chance * (1 - chance)) @ features + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (truth - chance) - _RIDGE * weights)
    return weights


def _monolingual(material: Material) -> tuple[CaseCounts, Array]:
    """The counts, and the tokens that have a capital of their own. Words that never do are only counted alone."""
    text, cased = material.monolingual, material.cased_monolingual
    telling, capital = _telling(cased, in_headings=False), has_capital(cased)
    keys = case_contexts(text)
    keys[~np.isin(text.ids, text.ids[telling & capital]), 1:] = 0
    counts = CaseCounts.of(keys[telling], capital[telling])
    totals = counts.counts.sum(axis=1)
    kept = totals > np.sort(totals)[-_MOST_CONTEXTS - 1 :][0]
    return CaseCounts(counts.keys[kept[:-1]], counts.counts[np.append(kept[:-1], True)]), telling & capital


def learn_recaser(material: Material, path: Path) -> None:
    (source, target), cased = material.bitext, material.cased.target
    words = hash_words(source.words)[source.ids]
    linked, given = source_signs(material.cased.source, words, material.capitals, material.anchors, target)
    keys, capital, counted = case_contexts(target, linked), has_capital(cased), _telling(cased, in_headings=False)
    bitext, (monolingual, named) = CaseCounts.of(keys[counted], capital[counted]), _monolingual(material)
    counts = np.hstack([bitext.at(keys), monolingual.at(keys[:, :3])])
    for fold in np.array_split(np.arange(len(keys)), _FOLDS):
        own = fold[counted[fold]]
        counts[fold, :4] -= CaseCounts.of(keys[own], capital[own]).at(keys[fold])
    examples = np.flatnonzero(_telling(cased, in_headings=True))
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    weights = fit(case_features(counts, given, target.offsets)[examples], capital[examples])
    seen: Counter[str] = Counter()
    for text, tokens in ((cased, counted & capital), (material.cased_monolingual, named)):
        seen.update(text.words[word] for word in text.ids[tokens].tolist())
    forms = {material.tokenisers[1].lower(form): form for form, _ in reversed(seen.most_common())}
    write_stored(path, Casing(bitext, monolingual, weights, list(forms.values()), list(forms)))
