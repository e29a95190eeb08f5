"""Telling the source language from the target, by the commonest words of each side of the training text."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from adika.support.resources import read_resource
from adika.text.marks import is_alphabetic

_COMMON = 200
# The log odds at which a line is taken to be in one language.
_SURE = 4.0
# What is added to each count of a word.
_PRIOR = 0.3


class Sides:
    def __init__(self, source: Counter[str], target: Counter[str]) -> None:
        """From counts of lowercased tokens."""
        self._counts = source, target
        sizes = source.total() + 1, target.total() + 1
        common = {word for counts in self._counts for word, _ in counts.most_common(_COMMON) if word[0].isalpha()}
        self._odds = {word: math.log((source[word] + 1) / sizes[0] / (target[word] + 1) * sizes[1]) for word in common}

    def odds(self, words: Iterable[str]) -> float:
        """The log odds that these are of the source language, by all the words that either side has."""
        counts = ([own[word] for own in self._counts] for word in words if is_alphabetic(word))
        ratios = (math.log((f + _PRIOR) / (e + _PRIOR)) for f, e in counts)
        return sum(max(min(own, _SURE), -_SURE) for own in ratios)

    def side_of(self, tokens: Iterable[str]) -> int | None:
        """0 for the source, 1 for the target, and None where it is unclear."""
        odds = sum(self._odds.get(token, 0) for token in tokens)
        return 0 if odds > _SURE else 1 if odds < -_SURE else None

    def misnamed(self, languages: Sequence[str]) -> str | None:
        """A language whose common words are known, and are all on the other side."""
        known = read_resource("resources/common-words.yaml")
        for side, language in enumerate(languages):
            own, other = (
                sum(counts[word] for word in known.get(language, "").split()) / (counts.total() + 1)
                for counts in (self._counts[side], self._counts[1 - side])
            )
            if other > max(0.03, 3 * own):
                return language
        return None
