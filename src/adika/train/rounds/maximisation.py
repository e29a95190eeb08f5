"""The M-step of a round: from a direction's evidence to the counts that its decoder reads."""

from collections.abc import Sequence

import numpy as np

from adika.decode.features.reordering import TYPICAL
from adika.decode.features.synthetic import FLOORS, RARE, Learned, Side, WordPairs
from adika.phrases.counts import Counted, PhrasePairs, count_phrases, pair_keys
from adika.phrases.tables import PhraseTable, ReorderingTable
from adika.support.arrays import find, offsets_of, pack_words, ranges, ranks_within, rows_of
from adika.support.hashing import hash_runs
from adika.support.jit import Array
from adika.text.arrays import Text
from adika.text.reserved import escape, hash_escaped
from adika.train.rounds.pairs import Evidence, Linked, joined

_REAL, _BACK, _FORWARD, _GUESSED = range(4)
_LONGEST = 4
# A phrase is offered this many counted translations, and a word as many guesses besides.
_OFFERED = 12
# By kind. A synthetic pair that was seen only once is taken for an accident of the decoder.
_TRUSTED = True, False, False, True
# The second table already has the guesses at a word that the real pairs have at most this often.
_SECOND_TABLE = 5
# A word's synthetic counts are smoothed as if it had this many more tokens, translated as the real pairs would.
_SMOOTHING = 2
# A stored chance has this many significant bits, so that a packed model is small.
_BITS = 8


def _word_pairs(text: Linked, kinds: Array, guesses: Array, ranks: Sequence[Array]) -> tuple[WordPairs, list[Array]]:
    """Also each side's [words, 2] counts of real tokens and of unlinked ones. `ranks` gives the words new numbers."""
    ids = [own[side.ids] for own, side in zip(ranks, text.bitext, strict=True)]
    ends, lines = text.links.tokens(text.bitext), rows_of(text.links.offsets)
    keys, numbers = np.unique(ids[0][ends[0]] * len(ranks[1]) + ids[1][ends[1]], return_inverse=True)
    words = np.divmod(keys, max(len(ranks[1]), 1))
    links = [np.bincount(numbers[kinds[lines] == kind], minlength=len(keys)) for kind in range(_GUESSED)]
    chances, seen = np.empty((len(keys), 2, len(FLOORS)), np.float32), []
    for side, own in enumerate(text.bitext):
        token_kinds, size = kinds[rows_of(own.offsets)], len(own.words)
        tokens = [np.bincount(ids[side][token_kinds == kind], minlength=size) for kind in range(_GUESSED)]
        guessed = np.bincount(numbers[kinds[lines] == _GUESSED], guesses[:, side], len(keys))
        real = (links[_REAL] + guessed) / (tokens[_REAL][words[side]] + 1)
        synthetic = [(links[k] + _SMOOTHING * real) / (tokens[k][words[side]] + _SMOOTHING) for k in (_BACK, _FORWARD)]
        chances[:, side] = np.column_stack([real, guessed, *synthetic])
        alone = np.delete(ids[side], ends[side])[np.delete(token_kinds, ends[side]) == _REAL]
        seen.append(np.column_stack([tokens[_REAL], np.bincount(alone, minlength=size)]))
    starts = np.searchsorted(words[0], np.arange(len(ranks[0]) + 1))
    return WordPairs(starts, words[1].astype(np.int32), chances), seen


def _side(words: Array, seen: Array, phrases: Counted) -> Side:
    tokens, alone = np.pad(seen, ((0, 1), (0, 0))).T
    # A guess says nothing of words that have no translation.
    unlinked = FLOORS + np.outer(alone / max(tokens.sum(), 1), [1, 0, 1, 1])
    return Side(words, tokens.astype(np.int32), unlinked.astype(np.float32), phrases)


def _best(sources: Array, scores: Array, allowed: Array) -> Array:
    """Whether each pair is among its source's best allowed ones."""
    rows, chosen = np.flatnonzero(allowed), np.zeros(len(allowed), np.bool_)
    groups, sizes = np.unique(sources[rows], return_inverse=True, return_counts=True)[1:]
    crowded = sizes[groups] > _OFFERED
    chosen[rows[~crowded]], rows = True, rows[crowded]
    rows = rows[np.lexsort((-scores[rows], groups[crowded]))]
    chosen[rows[ranks_within(sources[rows]) < _OFFERED]] = True
    return chosen


def _table(pairs: PhrasePairs, target: Text, counted: Array, guessed: Array) -> PhraseTable:
    rows = np.flatnonzero(counted | guessed)
    rows = rows[np.argsort(pairs.sources[rows], kind="stable")]
    firsts, real = pairs.firsts[rows], pairs.counted.counts[rows, _REAL]
    sources, sizes = np.unique(pairs.sources[rows], return_counts=True)
    lengths = firsts["target_length"].astype(np.int64)
    used, words = np.unique(target.ids[ranges(firsts["target"], lengths)], return_inverse=True)
    return PhraseTable(
        sources,
        offsets_of(sizes),
        np.array([_LONGEST]),
        np.where(real > 0, pairs.counted.keys[rows], TYPICAL),
        np.column_stack([counted[rows] & (real == 0), ~counted[rows]]).astype(np.float32),
        offsets_of(lengths),
        words.astype(np.int32),
        pack_words(escape(target.words[word]) for word in used),
        firsts["links"].copy(),
        real.clip(0, 255).astype(np.uint8),
    )


def _reordering(pairs: PhrasePairs) -> ReorderingTable:
    real = pairs.counted.counts[:, _REAL] > 0
    turns = pairs.turns[real].reshape(-1, 2, 3)
    usual = (turns.sum(axis=0) + 1) / (turns.sum(axis=(0, 2))[:, None] + 3)
    chances = (turns + 1.5 * usual) / (turns.sum(axis=2, keepdims=True) + 1.5)
    return ReorderingTable(pairs.counted.keys[real], np.log(chances, dtype=np.float32).reshape(-1, 6))


def _offered(pairs: PhrasePairs, totals: list[Counted], chances: Array, seen: Array, alone: bool) -> list[Array]:
    """Whether each pair is offered for its counts, and as a guess. `seen` is the real count of its first word."""
    counts = pairs.counted.counts[:, :_GUESSED]
    real, repeated = counts[:, _REAL] > 0, counts[:, _BACK:].sum(axis=1) > 1
    direct, inverse = (counts / (own.of(side) + _SMOOTHING) for own, side in zip(totals, pairs[1:3], strict=True))
    scores, guessed = (direct * np.sqrt(inverse)).sum(axis=1), _best(pairs.sources, chances, chances > 0)
    if not alone:
        return [_best(pairs.sources, scores, repeated & ~real), guessed & ~real & (seen > _SECOND_TABLE)]
    copies = (pairs.sources == pairs.targets) & (pairs.counted.counts[:, _GUESSED] > 0) & (seen <= RARE)
    return [_best(pairs.sources, scores, repeated | real), guessed | copies]


def rounded(learned: Learned) -> Learned:
    fractions, exponents = np.frexp(learned.words.chances)
    chances = np.ldexp(np.round(fractions * 2**_BITS), exponents - _BITS)
    return learned._replace(words=learned.words._replace(chances=chances))


def count(evidence: Evidence, alone: bool) -> tuple[Learned, ReorderingTable]:
    """If it is to stand `alone`, its table also has what a system's other tables would offer."""
    groups = [evidence.real], evidence.back, evidence.forward, [evidence.guesses.pairs]
    text = joined(part for group in groups for part in group)
    sizes = [sum(len(part.bitext.source) for part in group) for group in groups]
    kinds = np.repeat(np.arange(len(groups), dtype=np.int8), sizes)
    hashes = [hash_escaped(side.words) for side in text.bitext]
    ranks = [np.argsort(np.argsort(own)) for own in hashes]
    words, seen = _word_pairs(text, kinds, evidence.guesses.chances, ranks)
    pairs = count_phrases(*text, kinds, _TRUSTED, _LONGEST)
    totals = [Counted(keys, counts[:, :_GUESSED].copy()) for keys, counts in pairs.totals]
    source, target = map(_side, map(np.sort, hashes), seen, totals)

    # Each guess is a line of one word a side, and these lines come last.
    last = (own[side.ids[len(side.ids) - sizes[_GUESSED] :]] for own, side in zip(hashes, text.bitext, strict=True))
    places = np.arange(sizes[_GUESSED])
    keys, chances = pair_keys(*(hash_runs(own, places, places + 1) for own in last)), np.zeros(len(pairs.sources))
    chances[find(pairs.counted.keys, keys)] = evidence.guesses.chances[:, 0]
    known = source.seen[ranks[0][text.bitext.source.ids[pairs.firsts["source"]]]]
    table = _table(pairs, text.bitext.target, *_offered(pairs, totals, chances, known, alone))
    phrases = Counted(pairs.counted.keys, pairs.counted.counts[:, :_GUESSED])
    return Learned(source, target, words, phrases.where(phrases.counts.sum(axis=1) > 0), table), _reordering(pairs)
