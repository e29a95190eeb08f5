"""What the rounds have learned: further phrase pairs, and scores for the pairs of every table.

Counts are kept apart for three kinds of pair: real ones, those whose source was made from real target text
(back-translated), and those whose target was made from real source text (forward-translated). With real counts c,
synthetic counts c′, induced probability g, and W for a phrase's score by w:

    words      w(e|f) = (c(f,e) + g(e|f)) / (c(f) + 1)     and  (c′(f,e) + 2 w) / (c′(f) + 2)
    phrases    p(e|f) = (c(f,e) + 3 W) / (c(f) + 3)        and  (c′(f,e) + 3 p) / (c′(f) + 3)
"""

from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from adika.decode.features.feature import Entries, Phrases
from adika.decode.features.offers import Dictionary, Offer
from adika.decode.features.translation_model import SpelledTable
from adika.phrases.counts import Counted, pair_keys
from adika.phrases.tables import PhraseTable
from adika.support.arrays import find
from adika.support.hashing import hash_runs
from adika.support.jit import Array, kernel
from adika.text.reserved import hash_escaped

# A word has a chance by the real links, by the guesses, and by each kind of synthetic pair. None is below its floor.
FLOORS = np.array([1e-4, 2e-3, 1e-4, 1e-4])
_WAYS = len(FLOORS)
# A phrase's counts are smoothed as if it had this many more, shared out by the estimate before.
_SMOOTHING = 3
RARE = 2
# With their weights before tuning. The scores come twice: for the target given the source, and for the reverse.
_OFFERS = {"synthetic": -0.2, "guess": -0.5}
_SCORES = {
    "words": 0,
    "guessed": 0.1,
    "back-words": 0.02,
    "forward-words": 0.02,
    "real": 0,
    "back": 0.04,
    "forward": 0.05,
}
_COPIES = {"copy": 0.4, "copy-name": 0}


class Side(NamedTuple):
    words: Annotated[Array, "words"]  # sorted hashes
    seen: Annotated[Array, "seen"]  # [words + 1] in the real pairs, with 0 last for any other word
    unlinked: Annotated[Array, "unlinked"]  # [words + 1, _WAYS] its chance with no link, floor included
    phrases: Annotated[Counted, "phrases"]


class WordPairs(NamedTuple):
    """Source word f stands with the target words targets[starts[f] : starts[f + 1]], which are sorted."""

    starts: Annotated[Array, "starts"]
    targets: Annotated[Array, "targets"]
    chances: Annotated[Array, "chances"]  # [pairs, 2, _WAYS] P(e|f) and P(f|e)


class Learned(NamedTuple):
    source: Annotated[Side, "source"]
    target: Annotated[Side, "target"]
    words: Annotated[WordPairs, "words"]
    phrases: Annotated[Counted, "phrases"]
    table: Annotated[PhraseTable, "table"]  # its scores are the values of _OFFERS


class Spans(NamedTuple):
    """One side of some entries: entry n is words[starts[n] : stops[n]]. An unknown word is -1."""

    words: Array
    starts: Array
    stops: Array
    unlinked: Array


@kernel
def lexical_scores(pairs: WordPairs, source: Spans, target: Spans, longest: int) -> Array:
    """[entries, 2, _WAYS]: log Π_e (unlinked(e) + max_f P(e|f)), and the same with the sides exchanged."""
    scores = np.empty((len(source.starts), 2, _WAYS), np.float32)
    best = np.empty((2, longest, _WAYS), np.float32)
    for entry in range(len(scores)):
        best[:] = 0
        for i in range(source.stops[entry] - source.starts[entry]):
            f = source.words[source.starts[entry] + i]
            for j in range(target.stops[entry] - target.starts[entry] if f >= 0 else 0):
                e, low, high = target.words[target.starts[entry] + j], pairs.starts[f], pairs.starts[f + 1]
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if pairs.targets[middle] < e else (low, middle)
                if low < pairs.starts[f + 1] and pairs.targets[low] == e:
                    for way in range(_WAYS):
                        best[0, j, way] = max(best[0, j, way], pairs.chances[low, 0, way])
                        best[1, i, way] = max(best[1, i, way], pairs.chances[low, 1, way])
        for way in range(_WAYS):
            direct = inverse = 1.0
            for j in range(target.stops[entry] - target.starts[entry]):
                direct *= best[0, j, way] + target.unlinked[target.words[target.starts[entry] + j], way]
            for i in range(source.stops[entry] - source.starts[entry]):
                inverse *= best[1, i, way] + source.unlinked[source.words[source.starts[entry] + i], way]
            scores[entry, 0, way], scores[entry, 1, way] = np.log(direct), np.log(inverse)
    return scores


def _phrase_scores(counts: Array, totals: Array, lexical: Array) -> Array:
    """The real counts fall back on the words' score, and the synthetic ones on that result."""
    real = (counts[:, :1] + _SMOOTHING * np.exp(lexical[:, :1], dtype=float)) / (totals[:, :1] + _SMOOTHING)
    return np.log(np.hstack([real, (counts[:, 1:] + _SMOOTHING * real) / (totals[:, 1:] + _SMOOTHING)]))


class SyntheticPairs(Dictionary):
    key, file, stored = "rounds", "rounds.npz", Learned
    start = tuple(map(float, (*_OFFERS.values(), *_SCORES.values(), *_SCORES.values(), *_COPIES.values())))
    arguments: ClassVar[dict[str, Any]] = {"path": None}

    @staticmethod
    def prepared(content: Learned) -> tuple[Learned, SpelledTable]:
        return content, SpelledTable.of(content.table)

    @property
    def longest(self) -> int:
        return int(self.data[0].table.longest[0])

    def offer(self, phrases: Phrases) -> Offer:
        offer: Offer = self.data[1].offer(phrases)
        return offer._replace(values=np.pad(offer.values, ((0, 0), (0, len(self.start) - len(_OFFERS)))))

    def values(self, entries: Entries) -> Array:
        learned, ((text, capitals, *_), hashes, start, length) = self.data[0], entries.phrases
        starts, lengths = (np.append(own, 0)[entries.phrase] for own in (start, length))
        bounds = entries.offsets[:-1], entries.offsets[1:]
        f = find(learned.source.words, hash_escaped(text.words))[text.ids]
        e = find(learned.target.words, entries.vocabulary)[entries.words]
        lexical = lexical_scores(
            learned.words,
            Spans(f, starts, starts + lengths, learned.source.unlinked),
            Spans(e, *bounds, learned.target.unlinked),
            max(lengths.max(), np.diff(entries.offsets).max()),
        )
        sources, targets = np.append(hashes, np.uint64(0)), hash_runs(entries.vocabulary[entries.words], *bounds)
        counts = learned.phrases.of(pair_keys(sources[entries.phrase], targets))
        totals = learned.source.phrases.of(sources)[entries.phrase], learned.target.phrases.of(targets)
        columns = [np.zeros((len(starts), len(_OFFERS)), np.float32)]
        for way, own in enumerate(totals):
            columns += [lexical[:, way], _phrase_scores(counts, own, lexical[:, way])]
        rare = learned.source.seen[np.append(f, -1)[starts]] <= RARE
        copy = (sources[entries.phrase] == targets) & (lengths == 1) & rare
        return np.column_stack([*columns, copy, copy & np.append(capitals, False)[starts]])
