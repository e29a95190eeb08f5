"""The ways to translate each phrase of some sentences."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.features.anchors import option_anchors
from adika.decode.features.cues import joint_cues
from adika.decode.features.feature import Entries, Feature, Phrases, Source, phrase_places
from adika.decode.features.language_model import KENLM
from adika.decode.features.offers import Dictionary, Offer
from adika.decode.features.penalties import WordPenalty
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.decode.zones import Zones
from adika.support.arrays import offsets_of
from adika.support.hashing import hash_runs
from adika.support.jit import Array, kernel
from adika.text.arrays import encode
from adika.text.reserved import hash_escaped

COPIED, FIRST_TABLE, DECIPHERED, CORRECTED = 0, -1, -2, -3
# The first table's translations of a phrase are first cut to this many times its limit, by Moses' features alone.
_SHORTLIST = 3
Forms = tuple[tuple[str, ...], ...]


class Sentence(NamedTuple):
    words: Sequence[str]
    capitals: Sequence[bool] = ()  # as in Source, where they are known
    forms: Sequence[Forms] = ()  # for each word, any translations that it must choose among
    capitalised: Sequence[bool] = ()  # as in Source
    zones: Sequence[tuple[int, int]] = ()  # the places of its pairs of brackets and quotes
    # Given some translations and the recaser, it gives the sentence and each of those as people read them.
    wording: Callable[..., tuple[str, list[str]]] | None = None


class Options(NamedTuple):
    """Phrase p has the options ranked[first[p] : first[p + 1]], best estimate first."""

    first: Array
    ranked: Array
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


def _phrases(
    features: Sequence[Feature], sentences: Sequence[Sentence], prescribed: Array, longest: int
) -> tuple[Phrases, Array]:
    """Also spans[token, length - 1]: the phrase that starts there, or -1 past the sentence's end."""
    text = encode(own.words for own in sentences)
    capitals = np.array([flag for own in sentences for flag in own.capitals or [False] * len(own.words)], np.bool_)
    capitalised = np.array(
        [flag for own in sentences for flag in own.capitalised or [False] * len(own.words)], np.bool_
    )
    hashes, (starts, lengths) = hash_escaped(text.words)[text.ids], phrase_places(text, longest)
    source = Source(text, capitals, capitals | capitalised)
    source = source._replace(notes={own.key: notes for own in features if (notes := own.notes(source)) is not None})
    # The same words with other capitals, forms or notes are another phrase.
    keys = hash_runs(
        joint_cues([hashes, capitals, prescribed, *source.notes.values()]).ravel(), starts, starts + lengths
    )
    _, examples, numbers = np.unique(keys, return_index=True, return_inverse=True)
    spans = np.full((len(hashes), longest), -1, np.int64)
    spans[starts, lengths - 1] = numbers
    start, length = starts[examples], lengths[examples]
    return Phrases(source, hash_runs(hashes, start, start + length), start, length), spans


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
    present = (np.bincount(offer.words, minlength=1) > 0 for offer in offers)
    used = [
        (np.flatnonzero(own), (np.cumsum(own) - 1)[offer.words]) for offer, own in zip(offers, present, strict=True)
    ]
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


@kernel
def _weighted(values: Array, weights: Array) -> Array:
    """BLAS would round a row's sum by the rows beside it."""
    sums = np.zeros(len(values))
    for row in range(len(values)):
        for column in range(len(weights)):
            sums[row] += values[row, column] * weights[column]
    return sums


@kernel
def _best(rows: Array, bounds: Array, estimate: Array, table: Array, limits: Array) -> tuple[Array, Array]:
    """The bounds and rows of each group's best, with up to limits[table] from each table. Ties keep their order."""
    first, ranked, counts = np.zeros_like(bounds), np.empty(len(rows), np.int32), np.zeros(len(limits))
    scores, size = np.empty(len(rows)), 0
    for group in range(len(bounds) - 1):
        start = size
        for row in rows[bounds[group] : bounds[group + 1]]:
            if counts[table[row]] >= limits[table[row]]:
                # It may take the place of its table's worst.
                place = size - 1
                while table[ranked[place]] != table[row]:
                    place -= 1
                if scores[place] >= estimate[row]:
                    continue
            else:
                place, size = size, size + 1
                counts[table[row]] += 1
            while place > start and scores[place - 1] < estimate[row]:
                ranked[place], scores[place] = ranked[place - 1], scores[place - 1]
                place -= 1
            ranked[place], scores[place] = row, estimate[row]
        first[group + 1], counts[:] = size, 0
    return first, ranked[:size]


def _shortlisted(configuration: Configuration, dictionary: Dictionary, phrases: Phrases) -> Offer:
    """Under the weights before tuning. Else a tuned model would be offered phrases that its tuning never saw."""
    offer, limit = dictionary.offer(phrases), _SHORTLIST * dictionary.numbers["table-limit"]
    if not limit or not isinstance(dictionary, PhraseDictionaryMemory):
        return offer
    entries, columns = offer.entries(phrases, 0), len(dictionary.weights)
    estimate = _weighted(offer.values, np.full(columns, sum(dictionary.start) / columns))
    for feature in configuration.features:
        if type(feature) in (WordPenalty, KENLM):
            values = feature.context(entries).guesses() if isinstance(feature, KENLM) else feature.values(entries)
            estimate += feature.start[0] * np.ravel(values)
    bounds = np.searchsorted(offer.phrase, np.arange(len(phrases.hashes) + 1))
    return offer.rows(
        np.sort(_best(np.arange(len(estimate)), bounds, estimate, entries.table, np.array([limit], float))[1])
    )


def _offers(configuration: Configuration, phrases: Phrases) -> Iterator[Offer]:
    """Each dictionary's. Nothing that was learned from the bitext overrules a user's corrections."""
    revisers = [own for own in configuration.features if type(own).revised is not Feature.revised]
    for table, dictionary in enumerate(configuration.dictionaries):
        offer = dictionary.offer(phrases) if table else _shortlisted(configuration, dictionary, phrases)
        for feature in (own for own in revisers if not (dictionary.relative and own.path)):
            offer = feature.revised(offer.entries(phrases, table), offer)
        yield offer


class Batch:
    """The translations of each phrase of some sentences, with their features' values.

    Its `options` are each dictionary's best under the weights, as many as its limit allows.
    """

    def __init__(self, configuration: Configuration, sentences: Sequence[Sentence]) -> None:
        features, dictionaries = configuration.features, configuration.dictionaries
        forms, prescribed = _prescribed(sentences)
        phrases, self.spans = _phrases(features, sentences, prescribed, max(own.longest for own in dictionaries))
        offers = list(_offers(configuration, phrases))
        self.zones = [Zones.of(own.zones, len(own.words)) for own in sentences]
        # What is scored against the rest must not stand in the way of a copy.
        relative = np.array([*(own.relative for own in dictionaries), False])
        others = [offer for offer, own in zip(offers, relative, strict=False) if not own]
        entries = _joined(phrases, [*offers, _copies(phrases, others, forms, prescribed)])
        before = offsets_of(prescribed > 0)
        bound = np.append(before[phrases.start + phrases.length] > before[phrases.start], False)[entries.phrase]
        self.offsets, self.words, self.entries = phrases.source.text.offsets, entries.spelled, entries

        columns = offsets_of(np.array([len(feature.weights) for feature in features])).tolist()
        values, contexts = np.zeros((len(entries.phrase), columns[-1]), np.float32), []
        for feature, start, stop in zip(features, columns, columns[1:], strict=False):
            values[:, start:stop] = feature.values(entries)
            if isinstance(feature, Dictionary):
                number = dictionaries.index(feature)
                values[slice(*np.searchsorted(entries.table % len(relative), [number, number + 1])), start:stop] += (
                    offers[number].values
                )
            # The features of context choose among prescribed forms.
            if not feature.judges_forms:
                values[bound, start:stop] = 0
            if context := feature.context(entries):
                contexts.append((context, start))
        self._guesses = [(own.guesses(), column) for own, column in contexts if hasattr(own, "guesses")]
        self._relative = [(number, own, offers[number]) for number, own in enumerate(dictionaries) if own.relative]
        self._limits = np.array([*(own.numbers["table-limit"] or np.inf for own in dictionaries), np.inf])
        allowed = np.flatnonzero(~bound | (entries.table < 0))
        rows = allowed[np.argsort(entries.phrase[allowed], kind="stable")]
        self._groups = rows, np.searchsorted(entries.phrase[rows], np.arange(len(phrases.hashes) + 1))

        kinds = [entries.table == 0, relative[entries.table], entries.copies()], [FIRST_TABLE, CORRECTED, COPIED]
        self._values = values
        self._described: tuple[Any, ...] = (
            tuple(contexts),
            entries.offsets,
            entries.words,
            entries.vocabulary,
            np.select(*kinds, DECIPHERED),
            option_anchors(entries.links, entries.offsets),
        )
        self.weigh(configuration.weights)

    def weigh(self, weights: Array) -> None:
        entries, score = self.entries, _weighted(self._values, weights)
        guess = sum((own * weights[column] for own, column in self._guesses), np.zeros(len(score)))
        for number, dictionary, offer in self._relative:
            own = np.flatnonzero(entries.table == number)
            score[own] = dictionary.scores(entries, own, offer, self.spans, score, guess)
        ranked = _best(*self._groups, estimate := score + guess, entries.table, self._limits)
        self.options = Options(*ranked, weights, self._values, score, estimate, *self._described)
