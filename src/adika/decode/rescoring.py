"""Choosing among the edits of a search's best translation, by the features that judge whole translations.

Each edit is judged alone. The best set of edits that do not meet is then made at once, so a few dozen judgements
choose among many thousands of translations.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from adika.align.links import Links
from adika.decode.configuration import Configuration
from adika.decode.edits import Neighbourhood, best_edits
from adika.decode.features.further_models import BareLM
from adika.decode.features.language_model import KENLM
from adika.decode.features.rescoring import Candidates
from adika.decode.lattice import Lattice
from adika.decode.nbest import NBest
from adika.decode.options import CORRECTED, Batch, Sentence
from adika.decode.translation import Translation
from adika.phrases.extract import LONGEST
from adika.support.arrays import ranks_within, rows_of
from adika.support.jit import Array
from adika.text.arrays import Text

# A longer sentence is left as the search has it.
MAX_RESCORED = 200
# For each source token: the edits that get the search's exact score, and the best of those, which the rescorers see.
_SCORED, _JUDGED = 20, 1.25
# An edit that the search puts this many nats behind is not judged. So a line with no closer one costs nothing.
_HOPELESS = 6


class Judged(NamedTuple):
    neighbourhood: Neighbourhood
    slots: Array  # [edits, 2] as `best_edits` takes them
    gains: Array  # [edits] in the search's score
    values: Array  # [edits, the rescorers' weights] what each adds to their values


def _fixed(sentence: Sentence, words: Sequence[str], origins: Array) -> tuple[list[tuple[object, ...]], set[int]]:
    """What no rescorer may overrule: prescribed words in their order, corrected ones, and the places of kept names."""
    rows = list(zip(words, origins.tolist(), strict=True))
    ruled = [
        (word, start) if kind == CORRECTED else (start,)
        for word, (start, _, kind, _) in rows
        if kind == CORRECTED or (sentence.forms and sentence.forms[start])
    ]
    names = {word for word, own in zip(sentence.words, sentence.capitals, strict=False) if own}
    near = ((word, at) for word, (start, stop, *_) in rows if word in names for at in range(start, stop))
    return list(dict.fromkeys(ruled)), {at for word, at in near if sentence.words[at] == word}


def _allowed(sentence: Sentence, every: NBest, spelled: Sequence[str], least: float) -> Iterator[tuple[int, list[str]]]:
    """The rows of distinct translations, with their words: the first, and then from the best."""
    seen, first = set[tuple[str, ...]](), None
    for row in [0, *(1 + np.argsort(-every.scores[1:], kind="stable")).tolist()]:
        if every.scores[row] < least:
            return
        span = slice(*every.offsets[row : row + 2])
        if (words := tuple(spelled[word] for word in every.words[span].tolist())) not in seen:
            ruled, names = _fixed(sentence, words, every.origins[span])
            first = first or (ruled, names)
            if ruled == first[0] and names >= first[1]:
                seen.add(words)
                yield row, list(words)


def _links(best: NBest, links: Array) -> Links:
    """`links` are the entries'."""
    lines = rows_of(best.offsets)
    phrases = (np.diff(lines * (MAX_RESCORED + 1) + best.origins[:, 0], prepend=-1) != 0).cumsum()
    places = ranks_within(phrases).astype(np.uint64)
    bits = links[best.options] >> np.uint64(LONGEST) * places.clip(0, LONGEST - 1)
    e, f = np.nonzero(bits[:, None] >> np.arange(LONGEST, dtype=np.uint64) & np.uint64(1))
    return Links(np.searchsorted(e, best.offsets), best.origins[e, 0] + f, e - best.offsets[lines[e]])


def _candidates(configuration: Configuration, batch: Batch, sentence: Sentence, best: NBest) -> Candidates:
    @cache
    def written() -> tuple[str, list[str]]:
        translations = [Translation.of(best, row, batch.entries) for row in range(len(best.scores))]
        if sentence.wording:
            return sentence.wording(translations, configuration.recaser)
        return " ".join(sentence.words), [" ".join(own.words) for own in translations]

    used, ids = np.unique(best.words, return_inverse=True)
    target = Text([batch.words[word] for word in used.tolist()], ids, best.offsets)
    columns = configuration.columns(own for own in configuration.features if type(own) in (KENLM, BareLM))
    fluency = (best.features[:, columns] * batch.options.weights[columns]).sum(axis=1) / configuration.unit
    return Candidates(sentence.words, target, _links(best, batch.entries.links), fluency, written)


def _one_by_one(near: Neighbourhood) -> NBest:
    """The search's best, and then that with each edit alone."""
    return near.described([[], *([edit] for edit in range(len(near.edits)))])


def judge(configuration: Configuration, batch: Batch, sentence: Sentence, lattice: Lattice) -> Judged:
    size = len(sentence.words) * (len(sentence.words) <= MAX_RESCORED)
    near = Neighbourhood.of(lattice, _SCORED * size)
    every = _one_by_one(near)
    allowed = _allowed(sentence, every, batch.words, every.scores[0] - _HOPELESS * configuration.unit)
    rows, words = zip(*islice(allowed, 1 + int(np.ceil(_JUDGED * size))), strict=True)
    near = near._replace(edits=near.edits[np.array(rows[1:], np.int64) - 1])
    values = np.zeros((len(rows), len(configuration.columns(configuration.rescorers))))
    if len(near.edits):
        candidates = _candidates(configuration, batch, sentence, _one_by_one(near))
        values = np.hstack([own.scores(candidates) for own in configuration.rescorers])
    return Judged(near, near.slots(words), every.scores[list(rows[1:])] - every.scores[0], values[1:] - values[0])


def rescored(configuration: Configuration, judged: Judged, wanted: int) -> NBest:
    """The best set of edits, and then those that differ from it by one, up to `wanted`.

    A rescorer's values are what the edits add to those of the search's best.
    """
    columns = configuration.columns(configuration.rescorers)
    weights, (starts, stops) = configuration.weights[columns], judged.slots.T
    gains = judged.gains + (judged.values * weights).sum(axis=1)
    sets = [chosen := best_edits(judged.slots, gains)]
    for edit in range(len(chosen) * (wanted > 1)):
        sets.append(chosen & ((stops <= starts[edit]) | (starts >= stops[edit])))
        sets[-1][edit] = not chosen[edit]
    sets = [chosen, *sorted(sets[1:], key=lambda own: -gains[own].sum())[: wanted - 1]]
    best = judged.neighbourhood.described([np.flatnonzero(own).tolist() for own in sets])
    best.features[:, columns] = [judged.values[own].sum(axis=0) for own in sets]
    return best._replace(scores=best.scores + (best.features[:, columns] * weights).sum(axis=1))
