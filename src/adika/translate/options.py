"""The ways to translate each phrase of some sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.corpus.reserved import escape, unescape
from adika.lm.model import LanguageModel, load_model, score_phrases, word_numbers
from adika.phrases.tables import PhraseTable, ReorderingTable, load_phrase_table, load_reordering_table
from adika.support.arrays import find, offsets_of, ranges, ranks_within, unpack_words
from adika.support.jit import Array
from adika.support.scan import hash_runs, hash_words
from adika.translate.features import LM, PHRASES, REORDERING, TABLES, UNKNOWN, UNKNOWN_SCORE, WORDS
from adika.translate.ini import Configuration


class Options(NamedTuple):
    """Phrase p has the options first[p] to first[p + 1], best estimate first."""

    first: Array
    score: Array  # [options] the weighted features that need no context
    estimate: Array  # [options] score, plus the weighted language model score of the words alone
    word_offsets: Array
    words: Array  # numbers in the language model
    reordering: Array  # [options, 6] weighted
    outlook: Array  # [options] equal for options that would score the next phrase's orientation alike


class Details(NamedTuple):
    """What a finished translation needs to know of its options, and the search does not."""

    features: Array  # [options, features] with all six reordering scores
    words: Array  # numbers in the batch's vocabulary, laid out like Options.words
    hashes: Array  # the same words, as hashes
    copied: Array  # [options] whether it copies a word that the first table cannot translate
    deciphered: Array  # [options] whether it is a later table's, and no copy


class _Entries(NamedTuple):
    """Candidate translations, from one source or from all."""

    phrase: Array
    origin: Array  # which table; one past the last for copies
    features: Array
    lengths: Array
    words: Array
    pairs: Array


class Models:
    """The files of a configuration, loaded. Target words are numbered through the tables, one after another."""

    def __init__(self, configuration: Configuration) -> None:
        self.language_model: LanguageModel = load_model(configuration.language_model)
        self.tables = [load_phrase_table(table.path, table.features) for table in configuration.tables]
        self.reordering = ReorderingTable(np.empty(0, np.uint64), np.empty((0, 6), np.float32))
        if configuration.reordering:
            self.reordering = load_reordering_table(configuration.reordering)
        self.limits = [table.limit or np.inf for table in configuration.tables]
        self.columns = TABLES + offsets_of(np.array([table.features for table in configuration.tables]))
        spellings = [unpack_words(table.vocabulary) for table in self.tables]
        self.first_words = offsets_of(np.array([len(words) for words in spellings]))
        written = [word for words in spellings for word in words]
        self.words = [unescape(word) for word in written]
        self.hashes = hash_words(written)


def _table_entries(models: Models, origin: int, table: PhraseTable, phrases: Array) -> _Entries:
    places = find(table.sources, phrases)
    known = np.flatnonzero(places >= 0)
    starts = table.offsets[places[known]]
    counts = table.offsets[places[known] + 1] - starts
    rows = ranges(starts, counts)
    features = np.zeros((len(rows), models.columns[-1]), np.float32)
    features[:, models.columns[origin] : models.columns[origin + 1]] = table.scores[rows]
    lengths = table.word_offsets[rows + 1] - table.word_offsets[rows]
    words = table.words[ranges(table.word_offsets[rows], lengths)] + models.first_words[origin]
    return _Entries(np.repeat(known, counts), np.full(len(rows), origin), features, lengths, words, table.pairs[rows])


def _copies(models: Models, phrases: Array) -> _Entries:
    """An entry that copies each of these one-word phrases. Their words are numbered after the tables'."""
    features = np.zeros((len(phrases), models.columns[-1]), np.float32)
    features[:, UNKNOWN] = UNKNOWN_SCORE
    ones = np.ones(len(phrases), np.int64)
    words = len(models.words) + np.arange(len(phrases))
    return _Entries(phrases, ones * len(models.tables), features, ones, words, np.zeros(len(phrases), np.uint64))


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

        found = [_table_entries(models, origin, table, phrases) for origin, table in enumerate(models.tables)]
        singles, examples = np.unique(self.spans[:, 0], return_index=True)
        unknown = ~np.isin(singles, np.concatenate([entries.phrase for entries in found]))
        found.append(_copies(models, singles[unknown]))
        entries = self._entries = _Entries(*map(np.concatenate, zip(*found, strict=True)))
        entries.features[:, WORDS], entries.features[:, PHRASES] = -entries.lengths, 1
        self.words = models.words + [tokens[example] for example in examples[unknown]]
        hashes = np.concatenate([models.hashes, token_hashes[examples[unknown]]])
        self._hashes = hashes[entries.words]
        self._lm_words = word_numbers(models.language_model, hashes)[entries.words]
        self._word_offsets = offsets_of(entries.lengths)
        self._lm_scores = score_phrases(models.language_model, self._lm_words, self._word_offsets)
        same = hash_runs(self._hashes, self._word_offsets[:-1], self._word_offsets[1:]) == phrases[entries.phrase]
        self._copied = same & (entries.lengths == 1) & (entries.origin > 0)

    def options(self, weights: Array) -> tuple[Options, Details]:
        """Each table's best translations of each phrase under these weights, as many as its limit allows."""
        entries, models = self._entries, self._models
        score = np.einsum("nf,f->n", entries.features, weights)
        estimate = score + weights[LM] * self._lm_scores
        group = entries.phrase * (len(models.tables) + 1) + entries.origin
        rows = np.lexsort((-estimate, group))
        rows = rows[ranks_within(group[rows]) < np.array([*models.limits, 1])[entries.origin[rows]]]
        rows = rows[np.lexsort((-estimate[rows], entries.phrase[rows]))]

        features = entries.features[rows]
        places = find(models.reordering.pairs, entries.pairs[rows])
        reordering = features[:, REORDERING:TABLES]
        reordering[places >= 0] = models.reordering.scores[places[places >= 0]]
        onward = reordering[:, 3:].copy().view(np.uint32).astype(np.uint64).ravel()
        words = ranges(self._word_offsets[rows], entries.lengths[rows])
        options = Options(
            np.searchsorted(entries.phrase[rows], np.arange(self._phrases + 1)),
            score[rows],
            estimate[rows],
            offsets_of(entries.lengths[rows]),
            self._lm_words[words],
            reordering * weights[REORDERING:TABLES],
            hash_runs(onward, np.arange(0, len(onward), 3), np.arange(3, len(onward) + 1, 3)),
        )
        copied = self._copied[rows]
        deciphered = (entries.origin[rows] > 0) & ~copied
        return options, Details(features, entries.words[words], self._hashes[words], copied, deciphered)
