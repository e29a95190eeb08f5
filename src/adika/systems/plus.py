"""Training joint-plus: links by agreement, under a prior that is learned from those links in turn."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, diags_array
from threadpoolctl import threadpool_limits

from adika.align.agreed import AgreedLinks
from adika.align.links import Links
from adika.align.table import Table
from adika.corpus.bitext import Bitext, read_bitext
from adika.corpus.sampling import thinned_bitext, thinned_text
from adika.corpus.text import Text, encode, read_text
from adika.prior.induce import induce
from adika.prior.lift import lifts
from adika.prior.signals import Language, Pairs, Signals
from adika.support.progress import progress
from adika.support.threads import ordered_map
from adika.systems.lexicon import Counts
from adika.systems.train import Trained, write_trained

_STEMMERS = (lambda word: word[:3], lambda word: word[:5])


class _Step(NamedTuple):
    ordered: bool = True  # the HMM, and not Model 1
    root: bool = False  # the posteriors' geometric mean, and not their product
    pace: float = 0.5
    learns: bool = False  # the prior is first learned anew
    maps: bool = False  # and the vectors with it


# Early posteriors are flat, and their product would leave no counts to go on.
_SCHEDULE = (
    *[_Step(ordered=False, root=True, pace=1)] * 2,
    *[_Step(ordered=False)] * 2,
    *[_Step()] * 2,
    _Step(learns=True),
    _Step(),
    _Step(learns=True, maps=True),
    _Step(),
    _Step(root=True, pace=1),
)
# A pair is taken for a translation if it has this share of its source word's tokens.
_LEAST_SHARE = 0.1
# In the lexicon, the induced translations weigh as much as this many tokens of the parallel text.
_INDUCED = 1.0


class Aligned(NamedTuple):
    links: Links
    signals: Signals
    translations: Pairs  # weighted by the share of the source word's tokens


def align_plus(bitext: Bitext, monolingual: Sequence[Text], threshold: float, threads: int) -> Aligned:
    """All text is lowercased. `monolingual` is the source's and the target's, or empty."""
    # Random choices go by word number, which after lowercasing still depends on the case that a word had.
    bitext = Bitext(*(encode(text.sentences()) for text in bitext))
    # BLAS rounds differently on different numbers of threads.
    with threadpool_limits(1):
        languages = ordered_map(lambda side: Language.of(bitext[side], *monolingual[side : side + 1]), (0, 1), threads)
        signals = Signals(*languages)
        agreed = AgreedLinks(bitext, _STEMMERS, threads)
        f, e = agreed.pairs.tocoo().coords
        # NULL's pairs have no links, so any word may stand in for it.
        f, e = signals.source.parallel[f], signals.target.parallel.take(e, mode="clip")
        prior = lifts(signals, None, f, e, threads)

        def translations() -> Pairs:
            shares = agreed.counts().data / signals.source.seen[f]
            return Pairs(f, e, np.minimum(shares, 1)).where(shares > _LEAST_SHARE)

        for step in progress(_SCHEDULE, "agreement"):
            if step.learns:
                prior = lifts(signals, signals.learn(translations(), step.maps), f, e, threads)
            agreed.step(prior, step.ordered, step.root, step.pace)
        return Aligned(agreed.links(threshold), signals, translations())


def lexicon_counts(aligned: Aligned, threads: int) -> Counts:
    """Counts over all the source text, shared out as the links and the induced translations suggest."""
    _, signals, (f, e, shares) = aligned
    source, target = signals.source, signals.target
    shape = len(source.words), len(target.words) + 1
    linked = coo_array((shares * source.seen[f], (f, e)), shape).tocsr()
    with threadpool_limits(1):
        f, e, chances = induce(signals, aligned.translations, threads)
    induced = coo_array((_INDUCED * chances, (f, e)), shape).tocsr()
    counts = diags_array(source.counts / (source.seen + _INDUCED)) @ (linked + induced)
    # What neither accounts for goes to NULL, so that P(e|f) stays low for a word of which little is known.
    rest = np.maximum(source.counts - counts.sum(axis=1), 0)
    return Counts(Table(counts, rest, 1.0 * (np.arange(shape[1]) == len(target.words))), source.words, target.words)


def train_plus(
    source: Path,
    target: Path,
    monolingual: Sequence[Path],
    threshold: float,
    thinning: dict[str, Any],
    monolingual_thinning: dict[str, Any],
    links: Path,
    lexicon: Path,
    likelihoods: Path,
    history: Sequence[Path],
    threads: int,
) -> None:
    """The training stage. Agreement has no likelihood, and no iteration to set beside the other systems'."""
    bitext = thinned_bitext(read_bitext(source, target).lowered(), **thinning)
    texts = [thinned_text(read_text(path).lowered(), **monolingual_thinning) for path in monolingual]
    aligned = align_plus(bitext, texts, threshold, threads)
    trained = Trained(aligned.links, [lexicon_counts(aligned, threads)], [], [])
    write_trained(trained, bitext, links, lexicon, likelihoods, history)
