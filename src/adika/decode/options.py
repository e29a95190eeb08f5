"""The ways to translate each phrase of some sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.features.anchors import option_anchors
from adika.decode.features.feature import Entries, Phrases, Source, phrase_places
from adika.decode.features.offers import Dictionary, Offer
from adika.support.arrays import offsets_of, ranges, ranks_within
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.text.arrays import encode
from adika.text.reserved import hash_escaped

COPIED, FIRST_TABLE, DECIPHERED, CORRECTED = 0, -1, -2, -3
Forms = tuple[tuple[str, ...], ...]


class Sentence(NamedTuple):
    words: Sequence[str]
    capitals: Sequence[bool] = ()  # as in Source, where they are known
    forms: Sequence[Forms] = ()  # for each word, any translations that it must choose among


class Options(NamedTuple):
    """Phrase p has the options first[p] to first[p + 1], best estimate first."""

    first: Array
    weights: Array
    values: Array  # [options, weights] that need no context
    score: Array  # [options] their weighted sum
    estimate: Array  # [options] score, plus a guess at the rest
    contexts: tuple[tuple[Any, int], ...]  # of the features that have one, each with its first column
    offsets: Array  # this and the next two are as in Entries
    words: Array
    vocabulary: Array
    kind: Array  # [options] COPIED if it copies a word that the first table lacks; else which dictionary it is from
    links: Array  # [words] the place in its phrase of the source word that each is linked to, or -1
    origin: int = 0  # as in Move, for the sentence that is being translated


def _prescribed(sentences: Sequence[Sentence]) -> tuple[list[Forms], Array]:
    """The distinct sets of forms, of which the first is empty, and each token's number among them."""
    numbers: dict[Forms, int] = {(): 0}
    every = (forms for own in sentences for forms in own.forms or [()] * len(own.words))
    found = np.array([numbers.setdefault(forms, len(numbers)) for forms in every], np.uint64)
    return list(numbers), found


def _phrases(sentences: Sequence[Sentence], prescribed: Array, longest: int) -> tuple[Phrases, Array]:
    """Also spans[token, length - 1]: the phrase that starts there, or -1 past the sentence's end."""
    text = encode(own.words for own in sentences)
    capitals = np.array([flag for own in sentences for flag in own.capitals or [False] * len(own.words)], np.bool_)
    hashes, (starts, lengths) = hash_escaped(text.words)[text.ids], phrase_places(text, longest)
    # The same words with other capitals or forms are another phrase.
    keys = hash_runs(hashes + capitals + 2 * prescribed, starts, starts + lengths)
    _, examples, numbers = np.unique(keys, return_index=True, return_inverse=True)
    spans = np.full((len(hashes), longest), -1, np.int64)
    spans[starts, lengths - 1] = numbers
    start, length = starts[examples], lengths[examples]
    return Phrases(Source(text, capitals), hash_runs(hashes, start, start + length), start, length), spans


def _copies(phrases: Phrases, offers: Sequence[Offer], forms: Sequence[Forms], prescribed: Array) -> Offer:
    """A word's prescribed forms, and each unknown word as it is.

    The last entry has no words and no phrase, and translates an empty sentence.
    """
    unknown, text = np.ones(len(phrases.length), np.bool_), phrases.source.text
    for offer in offers:
        unknown[offer.phrase] = False
    chosen = np.flatnonzero((phrases.length == 1) & (unknown | (prescribed[phrases.start] > 0)))
    found = [forms[prescribed[at]] or ((text.words[text.ids[at]],),) for at in phrases.start[chosen].tolist()]
    numbers = np.append(np.repeat(chosen, list(map(len, found))), len(unknown))
    return Offer.for_words(numbers, np.empty(0), [*(form for own in found for form in own), []])


def _joined(phrases: Phrases, offers: Sequence[Offer]) -> Entries:
    """All the entries, with one vocabulary of the words that they use."""
    used = [np.unique(offer.words, return_inverse=True) for offer in offers]
    hashes = np.concatenate([offer.vocabulary[own] for offer, (own, _) in zip(offers, used, strict=True)])
    spelled = [offer.spelled[word] for offer, (own, _) in zip(offers, used, strict=True) for word in own.tolist()]
    vocabulary, examples, numbers = np.unique(hashes, return_index=True, return_inverse=True)
    firsts = offsets_of(np.array([len(own) for own, _ in used]))
    words = np.concatenate([numbers[first + places] for first, (_, places) in zip(firsts, used, strict=False)])
    table = np.repeat([*range(len(offers) - 1), -1], [len(offer.phrase) for offer in offers])
    columns = ((own.phrase, own.pairs, own.links, own.counts, own.lengths) for own in offers)
    phrase, pairs, links, counts, lengths = map(np.concatenate, zip(*columns, strict=True))
    spelled = [spelled[word] for word in examples.tolist()]
    return Entries(phrases, phrase, table, pairs, links, counts, offsets_of(lengths), words, vocabulary, spelled)


def _chosen(entries: Entries, rows: Array) -> Entries:
    lengths = np.diff(entries.offsets)[rows]
    own = {name: getattr(entries, name)[rows] for name in ("phrase", "table", "pairs", "links", "counts")}
    words = entries.words[ranges(entries.offsets[rows], lengths)]
    return entries._replace(offsets=offsets_of(lengths), words=words, **own)


class Batch:
    """Each dictionary's best translations of each phrase of some sentences, as many as its limit allows."""

    def __init__(self, configuration: Configuration, sentences: Sequence[Sentence]) -> None:
        features, dictionaries, weights = configuration.features, configuration.dictionaries, configuration.weights
        forms, prescribed = _prescribed(sentences)
        phrases, self.spans = _phrases(sentences, prescribed, max(own.longest for own in dictionaries))
        offers = [own.offer(phrases) for own in dictionaries]
        # What is scored against the rest must not stand in the way of a copy.
        relative = np.array([*(own.relative for own in dictionaries), False])
        others = [offer for offer, own in zip(offers, relative, strict=False) if not own]
        entries = _joined(phrases, [*offers, _copies(phrases, others, forms, prescribed)])
        before = offsets_of(prescribed > 0)
        bound = np.append(before[phrases.start + phrases.length] > before[phrases.start], False)[entries.phrase]
        self.offsets, self.words = phrases.source.text.offsets, entries.spelled

        columns = offsets_of(np.array([len(feature.weights) for feature in features])).tolist()
        values, guess = np.zeros((len(entries.phrase), len(weights)), np.float32), np.zeros(len(entries.phrase))
        for feature, start, stop in zip(features, columns, columns[1:], strict=False):
            values[:, start:stop] = feature.values(entries)
            guess += (feature.estimates(entries) * weights[start:stop]).sum(axis=-1)
            if isinstance(feature, Dictionary):
                number = dictionaries.index(feature)
                values[entries.table == number, start:stop] += offers[number].values
            # The features of context choose among prescribed forms.
            if not feature.judges_forms:
                values[bound, start:stop] = 0
        score = np.einsum("nf,f->n", values, weights)
        for number in np.flatnonzero(relative).tolist():
            own = np.flatnonzero(entries.table == number)
            score[own] = dictionaries[number].scores(entries, own, offers[number], self.spans, score, guess)
        estimate = score + guess

        limits = np.array([*(own.numbers["table-limit"] or np.inf for own in dictionaries), np.inf])
        group = entries.phrase * len(limits) + entries.table % len(limits)
        rows = np.lexsort((-estimate, group))
        rows = rows[ranks_within(group[rows]) < limits[entries.table[rows]]]
        rows = rows[~bound[rows] | (entries.table[rows] < 0)]
        rows = rows[np.lexsort((-estimate[rows], entries.phrase[rows]))]
        kept = _chosen(entries, rows)

        contexts = zip((feature.context(kept) for feature in features), columns, strict=False)
        spelling = hash_runs(kept.vocabulary[kept.words], kept.offsets[:-1], kept.offsets[1:])
        same = (spelling == np.append(phrases.hashes, np.uint64(0))[kept.phrase]) & (np.diff(kept.offsets) == 1)
        self.source, self.links = phrases.source, kept.links
        self.options = Options(
            np.searchsorted(kept.phrase, np.arange(len(phrases.hashes) + 1)),
            weights,
            values[rows],
            score[rows],
            estimate[rows],
            tuple(own for own in contexts if own[0]),
            kept.offsets,
            kept.words,
            kept.vocabulary,
            np.select([kept.table == 0, relative[kept.table], same], [FIRST_TABLE, CORRECTED, COPIED], DECIPHERED),
            option_anchors(kept.links, kept.offsets),
        )
