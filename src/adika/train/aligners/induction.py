"""A lexicon that reaches past the parallel text: linked translations, and induced ones beside them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array, diags_array
from threadpoolctl import threadpool_limits

from adika.align.links import Links
from adika.align.ttable import Table
from adika.data.domain import in_domain
from adika.formats.lexicon import MOST, Entry
from adika.lexicon.entries import Counts, Lexicon, entries, link_counts, linked_lexicon
from adika.lexicon.induce import Induced, induce
from adika.lexicon.language import Language
from adika.lexicon.loglinear import LogLinear, Words, fit_prior
from adika.lexicon.signals import RARE, Pairs, Signals
from adika.support.arrays import numbers_in, ranks_within, rows_of
from adika.support.jit import Array
from adika.support.threads import ordered_map
from adika.train.aligners.aligner import Corpus

# A pair is taken for a translation if it has this share of its source word's tokens.
_LEAST_SHARE = 0.1


def signals_of(corpus: Corpus, without: str | None, seed: int, threads: int) -> Signals:
    def language(side: int) -> Language:
        text = corpus.monolingual[side] if corpus.monolingual else None
        return Language.of(corpus.bitext[side], text, () if side else corpus.wanted, seed)

    source, target = ordered_map(language, (0, 1), threads)
    return Signals(source, target, without)


def likely_pairs(signals: Signals, words: Words, counts: Array) -> Pairs:
    # Most pairs fail this first test, which needs little memory.
    f, e = words(pairs := np.flatnonzero(counts > _LEAST_SHARE))
    shares = counts[pairs] / signals.source.parallel_counts[f]
    return Pairs(f, e, np.minimum(shares, 1)).where(shares > _LEAST_SHARE)


def learn_prior(signals: Signals, found: Pairs, maps: bool, seed: int) -> LogLinear:
    """The signals learn from half of the rare words, and are weighed on the other half."""
    signals.learn(found, hidden := signals.to_hide(found, seed), maps)
    return fit_prior(signals, found.where(hidden[found.source]), seed)


def _counts(signals: Signals, linked: Pairs, induced: Pairs) -> Counts:
    """Counts over all the source text. A word's induced translations weigh as much as one of its linked tokens."""
    source, target, seen = signals.source, signals.target, signals.source.parallel_counts
    shape = len(source.words), len(target.words) + 1
    both = coo_array((linked.weight * seen[linked.source], linked[:2]), shape).tocsr()
    both += coo_array((induced.weight, induced[:2]), shape).tocsr()
    tokens = np.maximum(seen + source.monolingual_counts, 0.01)
    counts = diags_array(tokens / (seen + 1)) @ both
    # What neither accounts for goes to NULL, so that P(e|f) stays low for a word of which little is known.
    rest = np.maximum(tokens - counts.sum(axis=1), 0)
    return Counts(Table(counts, rest, 1.0 * (np.arange(shape[1]) == len(target.words))), source.words, target.words)


def _induced(signals: Signals, induced: Induced) -> Iterator[Entry]:
    """For the words of the training texts alone, so that the translator is no better on the test sets' words."""
    source, target, (f, e, chances) = signals.source, signals.target, induced.pairs
    tokens, others = (side.parallel_counts + side.monolingual_counts for side in (source, target))
    channel, order = np.minimum(chances * tokens[f] / others[e], 1), np.lexsort((-chances, f))
    for row in order[(ranks_within(f[order]) < MOST) & (tokens[f[order]] > 0)].tolist():
        p, t = (float(f"{own[row]:.3g}") for own in (chances, channel))
        seen = source.parallel_counts[f[row]]
        yield Entry(source.words[f[row]], target.words[e[row]], p, t, seen, induced.evidence[row].tolist())


def induced_lexicon(
    corpus: Corpus, signals: Signals, prior: LogLinear, linked: Pairs, seed: int, threads: int, links: Links
) -> Lexicon:
    weights = {"prior": dict(zip(prior.names, prior.weights.tolist(), strict=True))}
    if not corpus.monolingual:
        return Lexicon(linked_lexicon(corpus.bitext, links), weights=weights)
    text, words = corpus.bitext.source, signals.source.words
    lines = in_domain(corpus.bitext, corpus.monolingual)[rows_of(text.offsets)]
    domain = np.bincount(numbers_in(words, text.words)[text.ids], lines, len(words))
    with threadpool_limits(1):
        induced = induce(signals, linked, domain, corpus.names, seed, threads)
    rare = induced.pairs.where(signals.source.parallel_counts[induced.pairs.source] <= RARE)
    found = list(entries(_counts(signals, linked, rare), text))
    return Lexicon(found, list(_induced(signals, induced)), weights | {"ranker": induced.weights})


def induce_from_links(corpus: Corpus, links: Links, seed: int, threads: int) -> Lexicon:
    """The same lexicon, for an aligner that has no prior of its own."""
    counts = link_counts(corpus.bitext, links).table.sparse.tocoo()
    with threadpool_limits(1):
        signals = signals_of(corpus, None, seed, threads)
        f, e = signals.source.parallel[counts.row], signals.target.parallel[counts.col]
        linked = likely_pairs(signals, lambda own: (f[own], e[own]), counts.data)
        learn_prior(signals, linked, False, seed)
        prior = learn_prior(signals, linked, True, seed)
    return induced_lexicon(corpus, signals, prior, linked, seed, threads, links)
