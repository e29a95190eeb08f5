"""Language identification among some models' languages, by naive Bayes over letter n-grams (Dunning 1994).

It learns from the words of their bitexts as their lexicons count them, since a packed model may have no sentences.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import regex

from adika.apps.offered import Models
from adika.formats.lexicon import word_counts
from adika.text.marks import bare

_LONGEST = 4  # letters of an n-gram
_READ = 2000  # characters of a text
# The probability of an n-gram that a language lacks. It is the same for all, so a small bitext is at no advantage.
_UNSEEN = 1e-7


class Detected(NamedTuple):
    language: str
    confidence: float  # from 0 to 100


def _words(text: str) -> list[str]:
    """With a blank at each end, and without accents, which writers leave out."""
    return [f" {word} " for word in regex.findall(r"[\p{L}\p{M}]+", bare(text.lower()))]


def _ngrams(text: str) -> Iterator[str]:
    """A whole word is one too."""
    for word in _words(text):
        for size in dict.fromkeys([*range(1, _LONGEST + 1), len(word)]):
            yield from (own for at in range(len(word) - size + 1) if (own := word[at : at + size]) != " ")


class Detector:
    def __init__(self, models: Models) -> None:
        self._models = models

    @cached_property
    def _shares(self) -> dict[str, dict[str, float]]:
        """Of each n-gram, among all of its language's."""
        words = defaultdict[str, Counter[str]](Counter)
        for pair, served in self._models.items():
            for code, own in zip(pair, word_counts(served.translator.folder.lexicon), strict=True):
                words[code].update(own)
        found = {code: defaultdict[str, float](float) for code in words}
        for code, counts in found.items():
            for word, count in words[code].items():
                for ngram in _ngrams(word):
                    counts[ngram] += count
            total = sum(counts.values())
            counts.update({ngram: count / total for ngram, count in counts.items()})
        return dict(found)

    def detect(self, texts: Iterable[str]) -> Sequence[Detected]:
        """All the languages, the likeliest first.

        A confidence is the posterior, times the share of words and of longest n-grams that the language has. So it is
        lower for text in none of them.
        """
        ngrams = Counter(_ngrams(text := " ".join(texts)[:_READ]))
        # A letter is in an n-gram of each length, so they are not independent.
        scores = {
            code: sum(count * math.log(shares.get(own, 0) + _UNSEEN) for own, count in ngrams.items()) / _LONGEST
            for code, shares in self._shares.items()
        }
        odds = {code: math.exp(score - max(scores.values())) for code, score in scores.items()}
        kinds = _words(text), [own for own in ngrams if len(own) == _LONGEST]
        found = []
        for code in sorted(scores, key=lambda code: -scores[code]):
            known = fmean(sum(own in self._shares[code] for own in kind) / max(len(kind), 1) for kind in kinds)
            found.append(Detected(code, round(100 * known * odds[code] / sum(odds.values()), 1)))
        return found
