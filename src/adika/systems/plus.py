"""The links of joint-plus: by agreement, under a prior that is learned from those links in turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from adika.align.agreed import AgreedLinks, Totals
from adika.align.links import Links
from adika.corpus.bitext import Bitext
from adika.corpus.text import Text, encode
from adika.prior.language import Language
from adika.prior.learned import Learned
from adika.prior.lift import UNWEIGHED, lifts, weigh
from adika.prior.signals import Pairs, Signals
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.progress import progress
from adika.support.threads import ordered_map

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


class PlusModel(NamedTuple):
    totals: Totals
    prior: Learned
    threshold: float

    def links(self, bitext: Bitext, threads: int) -> Links:
        """For text that it was not trained on. Each pair is linked by itself."""
        with threadpool_limits(1):
            agreed = AgreedLinks(bitext, _STEMMERS, threads)
            f, e = agreed.pairs.tocoo().coords
            agreed.follow(self.totals, self.prior.lifts(bitext, f, e, threads))
        return agreed.links(self.threshold)


class Aligned(NamedTuple):
    links: Links
    signals: Signals
    translations: Pairs  # weighted by the share of the source word's tokens
    model: PlusModel | None


def align_plus(
    bitext: Bitext,
    monolingual: Sequence[Text],
    threshold: float,
    threads: int,
    without: str | None = None,
    further: Sequence[str] = (),
    keep: bool = False,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> Aligned:
    """All text is lowercased. `monolingual` is the source's and the target's, or empty.

    `without` names a part to leave out. `further` source words are numbered too, with no counts.
    The model is kept only if `keep`.
    """
    # Random choices go by word number, which after lowercasing still depends on the case that a word had.
    bitext = Bitext(*(encode(text.sentences()) for text in bitext))

    def language(side: int) -> Language:
        return Language.of(bitext[side], monolingual[side] if monolingual else None, () if side else further)

    # BLAS rounds differently on different numbers of threads.
    with threadpool_limits(1):
        source, target = ordered_map(language, (0, 1), threads)
        signals = Signals(source, target, without)
        agreed = AgreedLinks(bitext, () if without == "stems" else _STEMMERS, threads)
        f, e = agreed.pairs.tocoo().coords
        # NULL's pairs have no links, so any word may stand in for it.
        f, e = signals.source.parallel[f], signals.target.parallel.take(e, mode="clip")
        fresh = 0, agreed.cells, agreed.jumps, signals.spelling.edits, signals.space, UNWEIGHED
        state = checkpoint.load("agreement", fresh)
        done, agreed.cells, agreed.jumps, signals.spelling.edits, signals.space, weighing = state
        prior = lifts(signals, weighing, f, e, threads)

        def translations() -> Pairs:
            shares = agreed.counts().data / signals.source.seen[f]
            return Pairs(f, e, np.minimum(shares, 1)).where(shares > _LEAST_SHARE)

        for number, step in enumerate(progress(_SCHEDULE[done:], "agreement"), done + 1):
            if step.learns:
                found = translations()
                hidden = signals.to_hide(found)
                signals.learn(found, hidden, step.maps)
                weighing = weigh(signals, found.where(hidden[found.source]))
                prior = lifts(signals, weighing, f, e, threads)
            agreed.step(prior, step.ordered, step.root, step.pace)
            state = number, agreed.cells, agreed.jumps, signals.spelling.edits, signals.space, weighing
            checkpoint.save("agreement", number, state)
        model = PlusModel(agreed.totals(), Learned.of(signals, weighing), threshold) if keep else None
        return Aligned(agreed.links(threshold), signals, translations(), model)
