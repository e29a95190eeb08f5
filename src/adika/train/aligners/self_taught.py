"""Training by agreement (Liang et al. 2006), under a prior that is learned from its links in turn."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from adika.align.soft_links import ClassCounts, SoftLinks
from adika.lexicon.loglinear import UNTRAINED
from adika.lexicon.signals import Pairs
from adika.lexicon.stored import StoredPrior
from adika.support.jit import Array
from adika.support.progress import progress
from adika.text.arrays import Bitext, encode
from adika.train.aligners.aligner import Corpus, Run
from adika.train.aligners.induction import learn_prior, likely_pairs, signals_of

_STEMMERS = (lambda word: word[:3], lambda word: word[:5])


class Step(NamedTuple):
    hmm: bool = True  # and not Model 1
    geometric: bool = False  # the posteriors' geometric mean, and not their product
    step_size: float = 0.5
    learns: bool = False  # the prior is first learned anew
    maps: bool = False  # and the map of the vectors with it


_LAST = Step(geometric=True, step_size=1)
# Early posteriors are flat, and their product would leave no counts to go on.
SCHEDULE = (
    *[Step(hmm=False, geometric=True, step_size=1)] * 2,
    *[Step(hmm=False)] * 2,
    *[Step()] * 2,
    *[Step(learns=True), Step(), Step(learns=True, maps=True), Step()],
    _LAST,
)
# For links that are trained already, and then get further evidence.
AGAIN = (Step(step_size=1), Step(), _LAST)


class Model(NamedTuple):
    counts: Annotated[ClassCounts, "totals"]
    prior: Annotated[StoredPrior, "prior"]
    threshold: Annotated[float, "threshold"]

    def soft_links(self, bitext: Bitext, threads: int, boost: Array | None = None) -> SoftLinks:
        """For text that it was not trained on. Each pair is linked by itself."""
        soft = SoftLinks(bitext, _STEMMERS, threads)
        soft.boost = soft.boost if boost is None else boost
        f, e = soft.pairs.tocoo().coords
        soft.align_by(self.counts, self.prior.ratios(bitext, f, e, threads))
        return soft


class Training:
    def __init__(self, corpus: Corpus, without: str | None, seed: int, run: Run) -> None:
        # Random choices go by word number, which after lowercasing still depends on the case that a word had.
        bitext = Bitext(*(encode(text.sentences()) for text in corpus.bitext))
        self.signals, self.prior = signals_of(corpus._replace(bitext=bitext), without, seed, run.threads), UNTRAINED
        self.soft = SoftLinks(bitext, () if without == "stems" else _STEMMERS, run.threads)
        self._seed, self._run, self._gold = seed, run, corpus.gold

    def _words(self, pairs: Array) -> tuple[Array, Array]:
        """Those of some of the soft links' pairs, as the signals number them."""
        f = np.searchsorted(self.soft.pairs.indptr, pairs.astype(self.soft.pairs.indptr.dtype), "right") - 1
        # NULL's pairs have no links, so any word may stand in for it.
        return self.signals.source.parallel[f], self.signals.target.parallel.take(
            self.soft.pairs.indices[pairs], mode="clip"
        )

    def translations(self) -> Pairs:
        return likely_pairs(self.signals, self._words, self.soft.counts())

    def train(self, name: str, steps: Sequence[Step]) -> None:
        soft, signals, run = self.soft, self.signals, self._run
        state = 0, soft.cells, soft.jumps, signals.spelling.edits, signals.space, self.prior
        done, soft.cells, soft.jumps, signals.spelling.edits, signals.space, self.prior = run.checkpoint.load(
            name, state
        )
        ratios = None
        for number, step in enumerate(progress(steps[done:], name), done + 1):
            if self._gold:
                self._gold.impose(soft.bitext, soft.cells)
            if step.learns:
                self.prior = learn_prior(signals, self.translations(), step.maps, self._seed)
            if step.learns or ratios is None:
                ratios = self.prior.ratios(signals, self._words, soft.pairs.nnz, run.threads, ratios)
            soft.step(ratios, step.hmm, step.geometric, step.step_size)
            state = number, soft.cells, soft.jumps, signals.spelling.edits, signals.space, self.prior
            run.checkpoint.save(name, number, state)

    def model(self, threshold: float) -> Model:
        return Model(self.soft.class_counts(), StoredPrior.of(self.signals, self.prior), threshold)
