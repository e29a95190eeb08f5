"""The ways to translate each phrase of some sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from adika.corpus.reserved import escape, unescape
from adika.features.feature import Entries
from adika.support.arrays import find, offsets_of, ranges, ranks_within, unpack_words
from adika.support.jit import Array
from adika.support.scan import hash_runs, hash_words
from adika.translate.ini import Configuration

COPIED, FIRST_TABLE, DECIPHERED = 0, -1, -2


class Options(NamedTuple):
    """Phrase p has the options first[p] to first[p + 1], best estimate first."""

    first: Array
    weights: Array
    values: Array  # [options, weights] that need no context
    score: Array  # [options] their weighted sum
    estimate: Array  # [options] score, plus a guess at the rest
    contexts: tuple[tuple[Any, int], ...]  # of the features that have one, each with its first column
    entries: Entries
    origin: Array  # [options] COPIED if it copies a word that the first table lacks; DECIPHERED if a later table's


class Models:
    """The tables of a configuration, loaded. Target words are numbered through the tables, one after another."""

    def __init__(self, configuration: Configuration) -> None:
        self.features, self.tables = configuration.features, [own.data for own in configuration.tables]
        # Every file is read now, since the folder may later be moved or replaced.
        self._loaded = [feature.data for feature in self.features]
        self.limits = np.array([*(own.numbers["table-limit"] or np.inf for own in configuration.tables), 1])
        self.columns = offsets_of(np.array([len(feature.weights) for feature in self.features])).tolist()
        spellings = [unpack_words(table.vocabulary) for table in self.tables]
        self.first_words = offsets_of(np.array([len(words) for words in spellings]))
        written = [word for words in spellings for word in words]
        self.words, self.hashes = [unescape(word) for word in written], hash_words(written)

    def look_up(self, number: int, phrases: Array) -> tuple[Array, ...]:
        """A table's entries for these phrases: each one's phrase, table, row, pair and length, and their words."""
        table = self.tables[number]
        places = find(table.sources, phrases)
        known = np.flatnonzero(places >= 0)
        starts = table.offsets[places[known]]
        rows = ranges(starts, counts := table.offsets[places[known] + 1] - starts)
        lengths = table.word_offsets[rows + 1] - table.word_offsets[rows]
        words = table.words[ranges(table.word_offsets[rows], lengths)] + self.first_words[number]
        return np.repeat(known, counts), np.full(len(rows), number), rows, table.pairs[rows], lengths, words


class Batch:
    """All that the tables offer for some sentences. It does not depend on weights, so tuning makes it once."""

    def __init__(self, models: Models, sentences: Sequence[Sequence[str]]) -> None:
        self._models = models
        tokens = [token for sentence in sentences for token in sentence]
        token_hashes = hash_words([escape(token) for token in tokens])
        self.offsets = offsets_of(np.array([len(sentence) for sentence in sentences], np.int64))
        longest = max(int(table.longest[0]) for table in models.tables)

        room = np.repeat(self.offsets[1:], np.diff(self.offsets)) - np.arange(len(tokens))
        starts, extra = np.nonzero(np.arange(longest) < room[:, None])
        phrases, numbers = np.unique(hash_runs(token_hashes, starts.copy(), starts + extra + 1), return_inverse=True)
        # spans[token, length - 1] is the phrase that starts there, or -1 past the sentence's end.
        self.spans = np.full((len(tokens), longest), -1, np.int64)
        self.spans[starts, extra] = numbers
        self._phrases = len(phrases)

        found = [models.look_up(number, phrases) for number in range(len(models.tables))]
        singles, examples = np.unique(self.spans[:, 0], return_index=True)
        unknown = ~np.isin(singles, np.concatenate([own[0] for own in found]))
        # An entry copies each unknown word. Those words are numbered after the tables'.
        ones, copies = np.ones(unknown.sum(), np.int64), len(models.words) + np.arange(unknown.sum())
        found.append((singles[unknown], -ones, ones, np.zeros(len(ones), np.uint64), ones, copies))
        # The last entry has no words and no phrase. It translates an empty sentence.
        found.append(
            (np.array([len(phrases)]), *np.array([[-1], [0]]), np.zeros(1, np.uint64), np.zeros(1, int), ones[:0])
        )
        self._phrase, table, row, pairs, lengths, words = map(np.concatenate, zip(*found, strict=True))
        self.words = models.words + [tokens[example] for example in examples[unknown]]
        vocabulary = np.concatenate([models.hashes, token_hashes[examples[unknown]]])
        entries = self._entries = Entries(table, row, pairs, offsets_of(lengths), words, vocabulary)

        self._values, self._guesses = np.zeros((2, len(row), models.columns[-1]), np.float32)
        for feature, start, stop in zip(models.features, models.columns, models.columns[1:], strict=False):
            self._values[:, start:stop], self._guesses[:, start:stop] = (
                feature.values(entries),
                feature.estimates(entries),
            )
        same = (
            hash_runs(vocabulary[words], entries.offsets[:-1], entries.offsets[1:])
            == np.append(phrases, np.uint64(0))[self._phrase]
        )
        self._origin = np.where(table == 0, FIRST_TABLE, np.where(same & (lengths == 1), COPIED, DECIPHERED))

    def options(self, weights: Array) -> Options:
        """Each table's best translations of each phrase under these weights, as many as its limit allows."""
        entries, models, phrase = self._entries, self._models, self._phrase
        score = np.einsum("nf,f->n", self._values, weights)
        estimate = score + np.einsum("nf,f->n", self._guesses, weights)
        group = phrase * len(models.limits) + entries.table % len(models.limits)
        rows = np.lexsort((-estimate, group))
        rows = rows[ranks_within(group[rows]) < models.limits[entries.table[rows]]]
        rows = rows[np.lexsort((-estimate[rows], phrase[rows]))]

        lengths = np.diff(entries.offsets)[rows]
        words = entries.words[ranges(entries.offsets[rows], lengths)]
        kept = Entries(
            entries.table[rows], entries.row[rows], entries.pairs[rows], offsets_of(lengths), words, entries.vocabulary
        )
        contexts = zip((feature.context(kept) for feature in models.features), models.columns, strict=False)
        first = np.searchsorted(phrase[rows], np.arange(self._phrases + 1))
        needed = tuple(own for own in contexts if own[0])
        return Options(
            first, weights, self._values[rows], score[rows], estimate[rows], needed, kept, self._origin[rows]
        )
