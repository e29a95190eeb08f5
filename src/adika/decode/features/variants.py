"""Translations for words that the bitext has seldom or never: those of words spelled alike, a respelling, or a copy.

Words that share runs of letters are often forms of one word, or one form with and without its marks. So this does the
work of a morphological back-off (Yang and Kirchhoff 2006) with no analysis of the language.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from adika.decode.features.feature import Phrases
from adika.decode.features.offers import Dictionary, Offer
from adika.decode.features.transliteration import LONGEST, Rules
from adika.lexicon.nearest import nearest
from adika.support.arrays import find, offsets_of, rows_of
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.text.marks import bare, is_alphabetic

# A word gets variants if the bitext has it at most this often.
_RARE = 3
_RUNS = 3, 4, 5
# This many words vote, if their cosine is above the least. A vote weighs cosine ** 4, and count ** 0.3.
_NEAR, _LEAST, _SHARPNESS, _COUNT_POWER = 12, 0.15, 4, 0.3
_TRANSLATIONS, _KEPT = 6, 12
# The values, with their weights before tuning. "seen" is in the bitext, and "name" has a capital of its own.
_START = {
    "form": -1,
    "form-seen": 0,
    "form-name": -1,
    "share": 0.3,
    "similarity": 1,
    "inverse": 0.1,
    "same-letters": 0,
    "respelled": -1.5,
    "respelled-name": 0,
    "respelling": 0,
    "copy": -1,
    "copy-seen": 0,
    "copy-name": 1,
    "copy-length": 0,
}


_NONE, _ROW = dict.fromkeys(_START, 0.0), itemgetter(*_START)


class Variants(NamedTuple):
    words: Annotated[list[str], "words"]
    counts: Annotated[Array, "counts"]  # in the bitext
    translations: Annotated[list[str], "translations"]
    links: Annotated[csr_array, "links"]  # [words, translations] counts
    rules: Annotated[Rules, "rules"]


def _runs(words: Sequence[str]) -> tuple[Array, Array]:
    """For each run of letters, its word and its hash."""
    padded = [f" {bare(word)[: 2 * LONGEST]} " for word in words]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    offsets = offsets_of(np.array(list(map(len, padded)), np.int64))
    rows, sizes = rows_of(offsets), np.array(_RUNS)
    starts, size = np.nonzero(np.arange(len(letters))[:, None] + sizes <= offsets[rows + 1, None])
    return rows[starts], hash_runs(letters, starts.copy(), starts + sizes[size])


class _Index:
    """A model, ready to be searched."""

    def __init__(self, model: Variants) -> None:
        self.model, self.seen = model, dict(zip(model.words, model.counts.tolist(), strict=True))
        self.totals, self._counts = model.links.sum(axis=0).tolist(), model.counts.tolist()
        self._donors = np.flatnonzero(np.diff(model.links.indptr)).tolist()
        runs = _runs([model.words[word] for word in self._donors])
        self._runs, holders = np.unique(runs[1], return_counts=True)
        # A run that no word has weighs as much as one that one word has.
        self._weights = np.log(1 + len(self._donors) / np.append(holders, 1))
        self._vectors = self._unit(*runs, len(self._donors))
        self.translations = cache(self._translations)

    def _unit(self, rows: Array, hashes: Array, size: int) -> csr_array:
        columns = find(self._runs, hashes)
        weights, known = self._weights[columns], columns >= 0
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows].clip(1e-9)
        return csr_array((weights[known], (rows[known], columns[known])), (size, len(self._runs)))

    def near(self, words: Sequence[str]) -> Iterator[list[tuple[int, float]]]:
        """For each word, the known ones whose runs of letters have the largest cosine with its own."""
        found = nearest(self._unit(*_runs(words), len(words)), self._vectors, np.zeros(len(self._donors)), _NEAR)
        for numbers, scores in zip(found.words.tolist(), found.scores.tolist(), strict=True):
            yield [(self._donors[own], score) for own, score in zip(numbers, scores, strict=True) if score > _LEAST]

    def _translations(self, word: int) -> list[tuple[int, float]]:
        """The commonest, with their counts."""
        links = self.model.links
        own = slice(*links.indptr[word : word + 2])
        pairs = zip(links.indices[own].tolist(), links.data[own].tolist(), strict=True)
        return sorted(pairs, key=lambda pair: -pair[1])[:_TRANSLATIONS]

    def forms(self, near: list[tuple[int, float]]) -> Iterator[tuple[str, dict[str, float]]]:
        """The near words vote for their translations."""
        votes: defaultdict[int, float] = defaultdict(float)
        inverse: defaultdict[int, float] = defaultdict(float)
        closest: dict[int, float] = {}
        for other, similarity in near:
            weight = similarity**_SHARPNESS / self._counts[other] ** (1 - _COUNT_POWER)
            for translation, count in self.translations(other):
                votes[translation] += weight * count
                inverse[translation] += count / self.totals[translation]
                closest.setdefault(translation, similarity)
        total = sum(votes.values())
        for own in sorted(votes, key=lambda own: -votes[own])[:_KEPT]:
            values = {"share": math.log(votes[own] / total), "similarity": math.log(closest[own])}
            values["inverse"], values["same-letters"] = math.log(inverse[own]), closest[own] > 0.999
            yield self.model.translations[own], values


class WordVariants(Dictionary):
    key, file, reads_links = "variants", "variants.npz", True
    start = tuple(map(float, _START.values()))
    arguments: ClassVar[dict[str, Any]] = {"path": None}
    stored, prepared = Variants, staticmethod(_Index)

    def _entries(self, word: str, name: bool, near: list[tuple[int, float]]) -> Iterator[tuple[str, dict[str, float]]]:
        seen = self.data.seen.get(word, 0)
        yield (
            word,
            {
                "copy": 1,
                "copy-seen": seen > 0,
                "copy-name": name or not is_alphabetic(word),
                "copy-length": min(len(word), LONGEST) / 5,
            },
        )
        if seen > _RARE or not is_alphabetic(word):
            return
        for translation, values in self.data.forms(near):
            yield translation, values | {"form": 1, "form-seen": seen > 0, "form-name": name}
        respelled, score = self.data.model.rules.respell(word)
        if not seen and respelled not in ("", word):
            yield respelled, {"respelled": 1, "respelled-name": name, "respelling": score}

    def offer(self, phrases: Phrases) -> Offer:
        (text, capitals), single = phrases.source, np.flatnonzero(phrases.length == 1)
        tokens = zip(
            single.tolist(), text.ids[phrases.start[single]], capitals[phrases.start[single]].tolist(), strict=True
        )
        asked = [(phrase, text.words[word], name) for phrase, word, name in tokens]
        asked = [own for own in asked if own[2] or self.data.seen.get(own[1], 0) <= _RARE]
        found = [
            (phrase, translation.split(" "), _ROW(_NONE | values))
            for (phrase, word, name), near in zip(asked, self.data.near([own[1] for own in asked]), strict=True)
            for translation, values in self._entries(word, name, near)
        ]
        values = np.array([own[2] for own in found], np.float32).reshape(-1, len(_START))
        return Offer.for_words(np.array([own[0] for own in found], np.int64), values, [own[1] for own in found])
