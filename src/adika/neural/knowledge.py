"""Opening a pretrained model, and testing on some pairs of a bitext whether it knows their languages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from adika.neural.hub import reading
from adika.support.arrays import unit
from adika.text.marks import is_alphabetic, readable

CAUSAL, ENCODER = "causal", "encoder"
# The share of right answers that each kind needs. A causal model gets half by chance and over 90% in its own language.
# One that got 80% was hardly worth its time. An encoder gets up to 40% from related languages and borrowed words.
_PASS = {CAUSAL: 0.85, ENCODER: 0.55}
_PAIRS, _FEWEST, _SHORTEST = 100, 10, 4
# A causal model is asked about this many sentences, of up to this many words, with this many exchanges in each.
_ASKED, _LONGEST, _EXCHANGES = 50, 16, 3
Pair = Sequence[Sequence[str]]


class Verdict(NamedTuple):
    model: str
    revision: str
    knows: bool
    test: str  # how it did

    def __str__(self) -> str:
        outcome = "knows enough, and is used" if self.knows else "knows too little, and is left out"
        return f"{self.model} (revision {self.revision[:12]}) {outcome}: {self.test}"


def opened(kind: str, name: str, revision: str | None, common: Sequence[int] = ()) -> Any:
    """A CausalModel with its shortlist of tokens, or an encoder's Matcher."""
    with reading(name, revision):
        from adika.neural.causal import CausalModel
        from adika.neural.matching import Matcher

        return CausalModel(name, revision, common) if kind == CAUSAL else Matcher(name, revision)


def _spread(pairs: Sequence[Pair], count: int) -> list[Pair]:
    return [pairs[at] for at in np.linspace(0, len(pairs) - 1, min(count, len(pairs)), dtype=int)]


def _sample(pairs: Sequence[Pair]) -> list[Pair]:
    """In lowercased words. One that is on both sides is left out, since it tells any model the answer."""
    found: dict[tuple[str, ...], Pair] = {}
    for pair in _spread(pairs, 4 * _PAIRS):
        f, e = ([word.lower() for word in side if is_alphabetic(word)] for side in pair)
        own = [[word for word in ours if word not in theirs] for ours, theirs in ((f, e), (e, f))]
        if min(map(len, own)) >= _SHORTEST:
            found[tuple(own[1])] = own
    return _spread(list(found.values()), _PAIRS)


def _keeps_order(model: Any, sample: Sequence[Pair], seed: int) -> float:
    rng, answers = np.random.default_rng(seed), []
    for _, target in _spread(sample, _ASKED):
        words = list(target[:_LONGEST])
        places = rng.permutation(len(words) - 1)[:_EXCHANGES].tolist()
        exchanged = ([*words[:at], words[at + 1], words[at], *words[at + 2 :]] for at in places)
        answers += (model.changes([" ".join(own) for own in (words, *exchanged)])[1:] < 0).tolist()
    return float(np.mean(answers))


def _finds_translations(model: Any, sample: Sequence[Pair]) -> float:
    sides = (np.array([model.mean(" ".join(words)) for words in side]) for side in zip(*sample, strict=True))
    source, target = (unit(own - own.mean(axis=0)) for own in sides)
    return float(np.mean((source @ target.T).argmax(axis=1) == np.arange(len(sample))))


def examine(kind: str, name: str, pairs: Sequence[Pair], seed: int) -> tuple[Verdict, list[int]]:
    """`pairs` are in tokens. Also gives a causal model's shortlist for the target language."""
    model, sample, common = opened(kind, name, None), _sample(pairs), list[int]()
    if len(sample) < _FEWEST:
        return Verdict(name, model.revision, False, "the bitext has too few sentences to test it"), common
    if kind == CAUSAL:
        common = model.learn_shortlist([readable(" ".join(own[1][: 2 * _LONGEST])) for own in _spread(pairs, _ASKED)])
        score, test = _keeps_order(model, sample, seed), "it prefers two target words in their true order"
    else:
        score, test = _finds_translations(model, sample), f"it picks a sentence's translation out of {len(sample)}"
    test += f" {score:.0%} of the time, and needs {_PASS[kind]:.0%}"
    return Verdict(name, model.revision, score >= _PASS[kind], test), common
