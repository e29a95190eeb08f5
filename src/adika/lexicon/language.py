"""All that is known of one language's words, from its side of the bitext and from its monolingual text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from adika.lexicon.vectors import word_vectors
from adika.support.arrays import numbers_in
from adika.support.jit import Array
from adika.text.arrays import Text, encode
from adika.text.marks import GAP

# Accents, and not the vowel signs of scripts such as Devanagari.
_ACCENTS = re.compile("[\u0300-\u036f']")


class Language(NamedTuple):
    """The monolingual text's words come first, from the commonest, and so keep their numbers."""

    words: list[str]
    bare: list[str]  # without accents and apostrophes
    parallel_counts: Array
    monolingual_counts: Array
    parallel: Array  # the number here of each of the parallel text's words
    monolingual: Text
    vectors: Array  # for the first words

    @staticmethod
    def spelled(words: list[str], parallel: Text) -> "Language":
        """With no monolingual text. The words include all of the parallel text's."""
        places = numbers_in(words, parallel.words)
        bare = [_ACCENTS.sub("", unicodedata.normalize("NFD", word)) or word for word in words]
        parallel_counts = np.bincount(places[parallel.ids], minlength=len(words))
        return Language(
            words,
            bare,
            parallel_counts,
            np.zeros_like(parallel_counts),
            places,
            encode([]),
            np.empty((0, 0), np.float32),
        )

    @staticmethod
    def of(parallel: Text, monolingual: Text | None, further: Iterable[str], seed: int) -> "Language":
        # Vectors that drew on the parallel text would make its rare words look easier than unseen ones are.
        text = (monolingual or encode([])).without(GAP)
        own = Language.spelled(list(dict.fromkeys([*text.words, *parallel.words, *further])), parallel)
        vectors = word_vectors(text, seed) if len(text.ids) else own.vectors
        return own._replace(
            monolingual_counts=np.bincount(text.ids, minlength=len(own.words)), monolingual=text, vectors=vectors
        )
