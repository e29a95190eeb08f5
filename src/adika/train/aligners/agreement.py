"""The aligner of joint-plus: soft links by agreement, and then links by a threshold or by the classifier."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from adika.align.chances import Scored
from adika.align.classifier import Classifier, Evidence
from adika.align.cues import Tokens
from adika.align.encoder import Encoded, Encoder
from adika.align.grid import Grid, lone_cells, token_sums
from adika.align.habits import Habits
from adika.align.reliance import Reliance, sampled
from adika.align.subwords import WAYS, affordable, cut, learn_cutting, pooled
from adika.lexicon.entries import Lexicon
from adika.neural.hub import require_extra
from adika.support.config import Settings
from adika.support.jit import Array
from adika.support.progress import note
from adika.text.arrays import Bitext
from adika.train.aligners.aligner import Aligner, Corpus, Run, Trained
from adika.train.aligners.induction import induced_lexicon
from adika.train.aligners.self_taught import AGAIN, SCHEDULE, Model, Training

# For the soft links, and for the classifier's chances.
_THRESHOLDS = {False: 0.3, True: 0.4}
_PIECES = [f"pieces-{number + 1}" for number in range(len(WAYS))]


class _Pieces(NamedTuple):
    cutting: Annotated[list[str], "cutting"]  # the source's and the target's
    model: Annotated[Model, "model"]


class _Judge(NamedTuple):
    source: Annotated[Habits, "source"]
    target: Annotated[Habits, "target"]
    classifier: Annotated[Classifier, "classifier"]


class Soft(NamedTuple):
    """A bitext's soft links, and all else that has a value for each cell."""

    bitext: Bitext
    grid: Grid
    words: Array
    pieces: Sequence[Array]
    encoded: Sequence[Array]  # the encoder's maps, if it is trusted at all
    trust: float

    def habits(self) -> list[Habits]:
        return list(map(Habits.of, self.bitext, token_sums(self.grid, self.words)))

    def evidence(self, source: Habits, target: Habits) -> Evidence:
        sides = zip(self.bitext, (source, target), (target, source), strict=True)
        f, e = (Tokens(text.ids, own.traits(text.words, other)) for text, own, other in sides)
        pieces = np.mean(self.pieces, axis=0) if self.pieces else self.words
        return Evidence(self.grid, f, e, [self.words, pieces, *self.encoded], len(self.pieces) / len(WAYS), self.trust)


class Agreement(Aligner):
    induces, cost = True, (1.3e-6, 12)
    stored: ClassVar[dict[str, Any]] = {"agreement": Model, "judge": _Judge, "reliance": Reliance}
    stored |= dict.fromkeys(_PIECES, _Pieces)
    learns_from_gold = scores_links = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._encoder: Encoder | None = None
        self.encoder = settings.get("encoder")
        if self.encoder:
            require_extra(self.encoder)

    @staticmethod
    def used(recipe: Settings) -> Settings:
        without = recipe.get("without") if recipe.get("without") in ("stems", "spelling", "vectors", "forms") else None
        further = {key: recipe[key] for key in ("classifier", "encoder", "encoder_layer") if recipe.get(key)}
        return {"agreement": recipe["agreement"], "without": without, "seed": recipe["seed"]} | further

    def describe(self) -> str:
        parts = {
            "encoder": "; the pretrained encoder {}",
            "classifier": "; links by the classifier",
            "without": "; without {}",
        }
        further = "".join(part.format(own) for key, part in parts.items() if (own := self.settings.get(key)))
        return f"HMMs that agree, under a prior from spelling and any monolingual text{further}"

    def _encoded(self, cased: Bitext, lines: Array, threads: int) -> Iterator[Encoded]:
        """The encoder's revision joins the settings, so a saved aligner is held to it."""
        if not self._encoder:
            own = self.settings
            self._encoder = Encoder(own["encoder"], own.get("encoder_layer"), threads, own.get("encoder_revision"))
            self.settings = own | {"encoder_revision": self._encoder.revision}
        return self._encoder.pairs(cased, lines)

    def _threshold(self) -> float:
        return self.settings["agreement"].get("threshold", _THRESHOLDS["classifier" in self.settings])

    def soft_links(self, corpus: Corpus, run: Run) -> tuple[Soft, Callable[..., Lexicon]]:
        """All of training but the drawing of links. Also returns what makes the lexicon, given those."""
        # The link classifier was fitted to the draws of 0, so the default seed, 1, makes those.
        seed, without, bitext = self.settings["seed"] ^ 1, self.settings["without"], corpus.bitext
        cased, encodes = corpus.cased or bitext, "encoder" in self.settings
        sample = list(self._encoded(cased, sampled(cased), run.threads)) if encodes else []
        # BLAS rounds differently on different numbers of threads.
        with threadpool_limits(1, "blas"):
            training, encoded, trust = Training(corpus, without, seed, run), [], 0.0
            training.train("agreement", SCHEDULE)
            if encodes:
                self.models["reliance"] = reliance = Reliance.of(bitext, training.soft.cells, sample)
                note(f"trust in the encoder, from 0 to 1: {(trust := reliance.trust):.2f}")
                if trust:
                    encoded = reliance.maps(bitext, chain(sample, self._encoded(cased, ~sampled(cased), run.threads)))
                    training.soft.boost = reliance.boost(encoded[0])
                    training.train("agreement with the encoder", AGAIN)
            if run.keep:
                self.models["agreement"] = training.model(self._threshold())
            words, grid = training.soft.cells, training.soft.grid.bare()
            lexicon = partial(
                induced_lexicon, corpus, training.signals, training.prior, training.translations(), seed, run.threads
            )
            bitext, pieces = training.soft.bitext, []
            for name, way in zip(_PIECES, affordable(bitext) if "classifier" in self.settings else (), strict=False):
                parts = cut(bitext, cutting := [learn_cutting(text, *way) for text in bitext])
                training = Training(Corpus(parts.bitext), without, seed, run)
                training.train(name, SCHEDULE)
                pieces.append(pooled(parts, training.soft.cells, bitext, words))
                if run.keep:
                    self.models[name] = _Pieces(cutting, training.model(0))
        return Soft(bitext, grid, words, pieces, encoded, trust), lexicon

    def _drawn(self, soft: Soft, evidence: Evidence | None, threshold: float, threads: int) -> Scored:
        if not evidence:
            return Scored.of_cells(soft.grid, cells := np.flatnonzero(soft.words > threshold), soft.words[cells])
        with threadpool_limits(1):
            cells, chances = self.models["judge"].classifier.judge(evidence, threshold, threads)
        # A side of one word, as in a word list, keeps its soft link, however unlike a sentence the pair is.
        lone = lone_cells(soft.grid)[0]
        lone = np.setdiff1d(lone[soft.words[lone] > threshold], cells, assume_unique=True)
        return Scored.of_cells(soft.grid, np.append(cells, lone), np.append(chances, soft.words[lone]))

    def train(self, corpus: Corpus, run: Run) -> Trained:
        (soft, lexicon), evidence, gold = self.soft_links(corpus, run), None, corpus.gold
        if "classifier" in self.settings:
            source, target = soft.habits()
            evidence, classifier = soft.evidence(source, target), Classifier.shipped()
            if gold:
                with threadpool_limits(1):
                    classifier = classifier.adapted(
                        evidence, gold.lines, gold.cells(soft.bitext), self.settings["seed"]
                    )
            self.models["judge"] = _Judge(source, target, classifier)
        scored = self._drawn(soft, evidence, self._threshold(), run.threads)
        scored = gold.overruling(scored, soft.bitext, soft.grid) if gold else scored
        return Trained(scored.links, partial(lexicon, scored.links), scored=scored)

    def align(self, cased: Bitext, threads: int) -> Scored:
        bitext, reliance = cased.lowered(), self.models.get("reliance", Reliance())
        with threadpool_limits(1, "blas"):
            every = np.ones(len(cased.source), np.bool_)
            encoded = reliance.maps(bitext, self._encoded(cased, every, threads)) if reliance.trust else []
            own = self.models["agreement"].soft_links(bitext, threads, *map(reliance.boost, encoded[:1]))
            pieces = []
            for cutting, model in filter(None, map(self.models.get, _PIECES)):
                parts = cut(bitext, cutting)
                pieces.append(pooled(parts, model.soft_links(parts.bitext, threads).cells, bitext, own.cells))
        soft, judge = (
            Soft(bitext, own.grid.bare(), own.cells, pieces, encoded, reliance.trust),
            self.models.get("judge"),
        )
        return self._drawn(soft, judge and soft.evidence(*judge[:2]), self.models["agreement"].threshold, threads)
