"""The aligner of joint-plus: agreement (Liang et al. 2006), under a prior that is learned from its links in turn."""

from functools import partial
from typing import Annotated, Any, ClassVar, NamedTuple

from threadpoolctl import threadpool_limits

from adika.align.links import Links
from adika.align.soft_links import ClassCounts, SoftLinks
from adika.corpus.bitext import Bitext
from adika.corpus.text import encode
from adika.prior.loglinear import UNTRAINED
from adika.prior.signals import Pairs
from adika.prior.stored import StoredPrior
from adika.support.arrays import pack_words
from adika.support.config import Settings
from adika.support.progress import progress
from adika.systems.aligner import Aligner, Corpus, Run, Trained
from adika.systems.induction import induced_lexicon, learn_prior, likely_pairs, signals_of

_STEMMERS = (lambda word: word[:3], lambda word: word[:5])
_FORMAT_1_FEATURES = """spelling spelling<2 spelling<0 spelling>5 spelling/length identical one-mark other-kind
    frequency frequency>2 length vectors cosine cosine*count count csls csls>-0.4 csls>-0.25 csls>-0.1"""


class _Step(NamedTuple):
    hmm: bool = True  # and not Model 1
    geometric: bool = False  # the posteriors' geometric mean, and not their product
    step_size: float = 0.5
    learns: bool = False  # the prior is first learned anew
    maps: bool = False  # and the map of the vectors with it


# Early posteriors are flat, and their product would leave no counts to go on.
_SCHEDULE = (
    *[_Step(hmm=False, geometric=True, step_size=1)] * 2,
    *[_Step(hmm=False)] * 2,
    *[_Step()] * 2,
    *[_Step(learns=True), _Step(), _Step(learns=True, maps=True), _Step()],
    _Step(geometric=True, step_size=1),
)


class _Model(NamedTuple):
    counts: Annotated[ClassCounts, "totals"]
    prior: Annotated[StoredPrior, "prior"]
    threshold: Annotated[float, "threshold"]

    def links(self, bitext: Bitext, threads: int) -> Links:
        """For text that it was not trained on. Each pair is linked by itself."""
        with threadpool_limits(1):
            soft = SoftLinks(bitext, _STEMMERS, threads)
            f, e = soft.pairs.tocoo().coords
            soft.align_by(self.counts, self.prior.ratios(bitext, f, e, threads))
        return soft.links(self.threshold)


class Agreement(Aligner):
    induces, cost = True, (2e-6, 40)
    stored: ClassVar[dict[str, Any]] = {"agreement": _Model}
    lacking: ClassVar[dict[str, Any]] = {"model.prior.weighing.names": pack_words(_FORMAT_1_FEATURES.split())}

    @staticmethod
    def used(recipe: Settings) -> Settings:
        without = recipe.get("without") if recipe.get("without") in ("stems", "spelling", "vectors", "forms") else None
        return {"agreement": recipe["agreement"], "without": without, "seed": recipe["seed"]}

    def describe(self) -> str:
        without = f"; without {self.settings['without']}" * bool(self.settings["without"])
        return f"HMMs that agree, under a prior from spelling and any monolingual text{without}"

    def train(self, corpus: Corpus, run: Run) -> Trained:
        threshold, without, threads = self.settings["agreement"]["threshold"], self.settings["without"], run.threads
        # The default seed, 1, makes the draws that gave users their links before this aligner took one.
        seed = self.settings["seed"] ^ 1
        # Random choices go by word number, which after lowercasing still depends on the case that a word had.
        bitext = Bitext(*(encode(text.sentences()) for text in corpus.bitext))

        # BLAS rounds differently on different numbers of threads.
        with threadpool_limits(1):
            signals = signals_of(corpus._replace(bitext=bitext), without, seed, threads)
            source, target = signals.source, signals.target
            soft = SoftLinks(bitext, () if without == "stems" else _STEMMERS, threads)
            f, e = soft.pairs.tocoo().coords
            # NULL's pairs have no links, so any word may stand in for it.
            f, e = source.parallel[f], target.parallel.take(e, mode="clip")
            state = 0, soft.cells, soft.jumps, signals.spelling.edits, signals.space, UNTRAINED
            state = run.checkpoint.load("agreement", state)
            done, soft.cells, soft.jumps, signals.spelling.edits, signals.space, model = state
            prior = model.ratios(signals, f, e, threads)

            def translations() -> Pairs:
                return likely_pairs(signals, f, e, soft.counts().data)

            for number, step in enumerate(progress(_SCHEDULE[done:], "agreement"), done + 1):
                if step.learns:
                    model = learn_prior(signals, translations(), step.maps, seed)
                    prior = model.ratios(signals, f, e, threads)
                soft.step(prior, step.hmm, step.geometric, step.step_size)
                state = number, soft.cells, soft.jumps, signals.spelling.edits, signals.space, model
                run.checkpoint.save("agreement", number, state)
            if run.keep:
                self.models["agreement"] = _Model(soft.class_counts(), StoredPrior.of(signals, model), threshold)
        links = soft.links(threshold)
        return Trained(links, partial(induced_lexicon, corpus, links, signals, model, translations(), seed, threads))
