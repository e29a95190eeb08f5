"""The interface of every way to link words. recipes.py picks one, and nothing else asks which it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from adika.align.chances import Corrected, Scored, cells_of
from adika.align.directed import Directed
from adika.align.links import Links
from adika.align.symmetrise import symmetrise
from adika.data.bigrams import Bigrams
from adika.lexicon.entries import Lexicon
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.config import Settings
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text


class Corpus(NamedTuple):
    """What an aligner learns from, lowercased. A sequence has the source's and the target's, or is empty."""

    bitext: Bitext
    monolingual: Sequence[Text] = ()
    bigrams: Sequence[Bigrams] = ()
    names: Sequence[Collection[str]] = ((), ())  # the words that usually have a capital
    wanted: Sequence[str] = ()  # further source words for the lexicon
    cased: Bitext | None = None  # the bitext with its capitals, for an encoder
    gold: Corrected | None = None


class Run(NamedTuple):
    threads: int
    traced: bool = False  # the history is to have every iteration
    keep: bool = False  # the aligner is to link new text, or be saved
    checkpoint: Checkpoint = NO_CHECKPOINT


class Trained(NamedTuple):
    links: Links
    lexicon: Callable[[], Lexicon]  # made on demand, since induction can take longer than the links
    likelihoods: Sequence[tuple[str, int, str, float, int, float]] = ()  # the rows of likelihoods.tsv
    history: Sequence[tuple[int, str, Links]] = ()  # an iteration, its model, and its links
    scored: Scored | None = None  # the links with their chances, unless `align` gives those


class Aligner(ABC):
    """Unless a kind says otherwise, it links new text by one or two `Directed` models."""

    bigrams: str | None = None  # the kind that it deciphers
    induces = False  # it reads monolingual text, and translates words that the bitext lacks
    program: str | None = None  # a package that must be installed
    seeded = True  # the same seed gives the same links
    files: Sequence[str] = ()  # of the user's, which it reads
    encoder: str | None = None  # the folder or hub name of a pretrained model that it reads
    recalls = True  # a training pair keeps its links, which `align` could not draw again
    learns_from_gold = False
    scores_links = False  # training gives the chances of its links, with no need to keep its models
    cost = 0.7e-6, 25  # seconds and bytes for a cell, roughly
    stored: ClassVar[dict[str, Any]] = {"forward": Directed, "reverse": Directed}

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.models: dict[str, Any] = {}

    @staticmethod
    @abstractmethod
    def used(recipe: Settings) -> Settings:
        """Its settings: only the keys that it reads, so that no other makes it train again."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def train(self, corpus: Corpus, run: Run) -> Trained: ...

    def align(self, cased: Bitext, threads: int) -> Scored:
        bitext = cased.lowered()
        found = [
            model.links(bitext.reversed(), threads).reversed() if name == "reverse" else model.links(bitext, threads)
            for name, model in self.models.items()
        ]
        links = symmetrise(found[0], found[1], self.settings["links"]) if len(found) > 1 else found[0]
        return self.weighed(bitext, links, threads)

    def weighed(self, bitext: Bitext, links: Links, threads: int) -> Scored:
        """Each link's chance is the mean of its posteriors under the models."""

        def chances() -> Array:
            ways = {"forward": (bitext, links), "reverse": (bitext.reversed(), links.reversed())}
            found = [
                model.posteriors(ways[name][0], threads)[cells_of(ways[name][1], ways[name][0])]
                for name, model in self.models.items()
            ]
            return np.mean(found, axis=0)

        return Scored(links, chances)
