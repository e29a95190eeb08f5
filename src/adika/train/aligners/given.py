"""Aligners whose links come from outside: a file, or eflomal (Östling and Tiedemann 2016)."""

import tempfile
from abc import abstractmethod
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from adika.align.directed import Directed
from adika.align.files import read_links
from adika.align.links import Links, directed_links
from adika.align.posteriors import first_jumps
from adika.align.symmetrise import symmetrise
from adika.lexicon.entries import Lexicon, link_counts, linked_lexicon
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.progress import note
from adika.text.arrays import Bitext
from adika.train.aligners.aligner import Aligner, Corpus, Run, Trained
from adika.train.aligners.induction import induce_from_links

_JOINING, _SMOOTHING, _NULL = "grow-diag-final-and", 0.03, 0.2
# eflomal would leave a longer sentence unlinked, and say nothing.
_LONGEST = 1023


def _further(recipe: Settings, *keys: str) -> Settings:
    induction = {"induce": True, "seed": recipe["seed"]} if recipe.get("induce") else {}
    return induction | {key: recipe[key] for key in keys if recipe.get(key)}


class _Given(Aligner):
    """New text is linked by HMMs whose t is counted from the given links."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.induces = "induce" in settings

    @abstractmethod
    def links(self, bitext: Bitext) -> Links: ...

    def train(self, corpus: Corpus, run: Run) -> Trained:
        bitext, links = corpus.bitext, self.links(corpus.bitext)
        for name, own in {"forward": (bitext, links), "reverse": (bitext.reversed(), links.reversed())}.items():
            if run.keep and self.settings["links"] not in self.stored.keys() - {name}:
                table, f, e = link_counts(*own)
                self.models[name] = Directed([*f], [*e], table.smoothed(_SMOOTHING, len(f)), first_jumps(), _NULL)
        if self.induces and corpus.monolingual:
            return Trained(links, lambda: induce_from_links(corpus, links, self.settings["seed"], run.threads))
        return Trained(links, lambda: Lexicon(linked_lexicon(bitext, links)))


class LinksFile(_Given):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.files = [settings["links_file"]]

    @staticmethod
    def used(recipe: Settings) -> Settings:
        return {"links_file": recipe["links_file"], "links": _JOINING} | _further(recipe)

    def describe(self) -> str:
        return f"links from {self.files[0]}"

    def links(self, bitext: Bitext) -> Links:
        return read_links(Path(self.files[0]), bitext, Path("the training text"))


class Eflomal(_Given):
    program, seeded, cost = "eflomal", False, (4e-6, 25)

    @staticmethod
    def used(recipe: Settings) -> Settings:
        return {"program": recipe["program"], "links": recipe.get("links", _JOINING)} | _further(recipe, "prefix")

    def describe(self) -> str:
        how = (
            f"on the first {self.settings['prefix']} letters of words"
            if "prefix" in self.settings
            else "at its defaults"
        )
        return f"eflomal {how}; {self.settings['links']} links"

    def links(self, bitext: Bitext) -> Links:
        if not find_spec("eflomal"):
            raise AdikaError("eflomal is not installed; `pip install eflomal` builds it, and needs a C compiler")
        import eflomal

        for line in np.flatnonzero(np.maximum(*(text.lengths for text in bitext)) > _LONGEST)[:1]:
            raise AdikaError(f"pair {line + 1} has a side of more than {_LONGEST} tokens, which is eflomal's limit")
        if not all(len(text.ids) for text in bitext):
            return directed_links(np.full(len(bitext.source.ids), -1, np.int32), bitext.source.offsets)
        note("aligning with eflomal, which shows no progress")
        # It splits words at more kinds of blank than adika does, so it gets their numbers.
        stems = (own.respelled(lambda word: word[: self.settings.get("prefix")]) for own in bitext)
        sides = (map(" ".join, replace(own, words=list(map(str, range(len(own.words))))).sentences()) for own in stems)
        with tempfile.TemporaryDirectory() as folder:
            # Its forward links give each target word one source word, which is adika's reverse.
            paths = Path(folder, "reverse"), Path(folder, "forward")
            eflomal.Aligner().align(*sides, *map(str, paths))
            reverse, forward = (read_links(path, bitext, path) for path in paths)
        joining = self.settings["links"]
        return {"forward": forward, "reverse": reverse}.get(joining) or symmetrise(forward, reverse, joining)
