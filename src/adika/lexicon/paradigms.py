"""Grouping a word's inflections, by their spelling and the translations that they share.

Translations stand in for the contexts of Schone and Jurafsky (2000): a change of affix is believed if it leaves the
meaning of many stems as it was, and it joins two words only if their own meanings agree.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from adika.text.affixes import LONGEST_AFFIX, SHORTEST_STEM
from adika.text.marks import bare

# By word and then by translation, how often they are expected to be linked.
Weights = Mapping[str, Mapping[str, float]]
Groups = Mapping[str, tuple[str, ...]]  # for each word all its forms, the commonest first
_Change = tuple[bool, str, str]  # whether it is at the front, and its two affixes in order
_Vector = dict[str, float]

# Translations are compared by their runs of this many letters, since they are inflected too.
_RUN = 4
# The least cosine of two forms' translations: for the commonest change, for a rare one, and for one not learned.
_BARELY, _ALIKE, _SURELY = 0.2, 0.45, 0.7
# A change is learned if it holds for this many stems, and for these shares of the words, of the number that the
# commonest change holds for, and of the pairs that it fits.
_STEMS, _OF_WORDS, _OF_MOST, _OF_FITS = 4, 0.003, 0.08, 0.15
# Where this many pairs have prefixes that were not learned, a stem of this many letters is enough.
_MANY, _LONG_STEM = 200, 6
# Of the words with one stem, the commonest are compared.
_MOST_FORMS = 30
_ACCENTS = True, "", ""


class _Pair(NamedTuple):
    alike: float
    word: str
    other: str
    change: _Change
    stem: int  # letters


def _runs(word: str) -> list[str]:
    padded = f" {bare(word)} "
    return [padded[at : at + _RUN] for at in range(max(len(padded) - _RUN + 1, 1))]


def _meanings(weights: Weights, groups: Groups) -> dict[str, _Vector]:
    """Unit vectors of tf-idf, so that an article or an ending among the translations counts for little."""
    found = {word: defaultdict[str, float](float) for word in weights}
    for word, own in weights.items():
        for other, weight in own.items():
            for run in _runs(groups.get(other, [other])[0]):
                found[word][run] += weight
    having = Counter(run for own in found.values() for run in own)
    for own in found.values():
        own.update({run: weight * math.log1p(len(found) / having[run]) for run, weight in own.items()})
        length = math.hypot(*own.values())
        own.update({run: weight / length for run, weight in own.items()})
    return dict(found)


def _cosine(a: _Vector, b: _Vector) -> float:
    return sum(a[run] * b[run] for run in a.keys() & b.keys())


def _pairs(words: Iterable[str], meanings: Mapping[str, _Vector]) -> Iterator[_Pair]:
    """Those that differ at one end. Accents are passed over, since writers leave them out."""
    stems = defaultdict[tuple[bool, str], list[tuple[str, str]]](list)
    for word in words:
        plain = bare(word)
        for size in range(max(min(LONGEST_AFFIX, len(plain) - SHORTEST_STEM, len(plain) // 2), 0) + 1):
            stems[True, plain[size:]].append((plain[:size], word))
            stems[False, plain[: len(plain) - size]].append((plain[len(plain) - size :], word))
    for (front, stem), forms in stems.items():
        for (a, word), (b, other) in combinations(forms[:_MOST_FORMS], 2):
            # Each pair counts once, with its longest stem.
            if (a[-1:] != b[-1:] or not a + b) if front else a[:1] != b[:1]:
                change = front, min(a, b), max(a, b)
                yield _Pair(_cosine(meanings[word], meanings[other]), word, other, change, len(stem))


def _related(pairs: Sequence[_Pair], names: Collection[str], words: int) -> Iterator[_Pair]:
    """Those that are forms of one word."""
    teaching = [own for own in pairs if own.change != _ACCENTS and own.word not in names and own.other not in names]
    fits = Counter(own.change for own in teaching)
    holds = Counter(own.change for own in teaching if own.alike >= _ALIKE)
    most = max(holds.values(), default=0)
    fewest = max(_STEMS, _OF_WORDS * words, _OF_MOST * most)
    needed = {
        change: _ALIKE - (_ALIKE - _BARELY) * count / most
        for change, count in holds.items()
        if count >= max(fewest, _OF_FITS * fits[change])
    }
    needed[_ACCENTS] = _ALIKE
    # Noun classes and agreement give more changes of prefix than can be learned. A rare suffix is mostly derivation.
    unlearned = sum(count for change, count in holds.items() if change[0] and change not in needed)
    prefixing = unlearned > max(holds.total() / 2, _MANY)
    for own in pairs:
        long = prefixing and own.change[0] and own.stem >= _LONG_STEM and own.word not in names
        if own.alike >= needed.get(own.change, _SURELY if long else math.inf):
            yield own


def _groups(weights: Weights, names: Collection[str], others: Groups) -> Groups:
    words = sorted(weights, key=lambda word: (-sum(weights[word].values()), word))
    meanings, ranks = _meanings(weights, others), {word: rank for rank, word in enumerate(words)}
    groups = {word: [word] for word in words}
    for own in sorted(_related(list(_pairs(words, meanings)), names, len(words)), reverse=True):
        first, second = sorted((groups[own.word], groups[own.other]), key=lambda group: ranks[group[0]])
        # The commonest forms must agree too, or a chain of small steps would lead to another word.
        if first is not second and _cosine(meanings[first[0]], meanings[second[0]]) >= min(own.alike, _ALIKE):
            first += second
            groups |= dict.fromkeys(second, first)
    return {word: tuple(sorted(own, key=ranks.__getitem__)) for word, own in groups.items()}


def paradigms(weights: Weights, names: Sequence[Collection[str]]) -> list[Groups]:
    """Of the words, and of their translations. Each language's `names` teach no change, as many are spelled alike.

    The words' groups show more of the translations', and those in turn more of the words'.
    """
    turned = defaultdict[str, dict[str, float]](dict)
    for word, own in weights.items():
        for other, weight in own.items():
            turned[other][word] = weight
    others = _groups(turned, names[1], _groups(weights, names[0], {}))
    return [_groups(weights, names[0], others), others]
