"""An aligner outside the workflow: trained on pairs, saved, and used on new ones."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from adika.align.directed import Directed
from adika.align.links import Links
from adika.align.peer import eflomal_links
from adika.align.symmetrise import symmetrise
from adika.corpus.bigrams import adjacent_bigrams
from adika.corpus.bitext import Bitext
from adika.corpus.examples import read_examples, write_examples
from adika.corpus.layout import ALIGNER_MANIFEST, EXAMPLES, FORMAT, LEXICON
from adika.corpus.text import Text
from adika.support.errors import AdikaError
from adika.support.files import staged
from adika.support.manifest import read_manifest, write_manifest
from adika.support.stored import read_stored, write_stored
from adika.systems.lexicon import Entry, read_lexicon, write_lexicon
from adika.systems.plus import PlusModel, align_plus
from adika.systems.recipe import Recipe
from adika.systems.train import Trained, lexicon_of, of_links, train
from adika.workflow.config import defaults
from adika.workflow.systems import System

_KINDS = {"forward": Directed, "reverse": Directed, "agreement": PlusModel}


def choose_system(name: str, texts: int, links: str | None = None, alpha: float | None = None) -> System:
    """A built-in system, if it can run with this many monolingual texts."""
    system = System.named(name, defaults() | {"task": "alignment"} | ({"alpha": alpha} if alpha else {}))
    if system.bigrams and texts < 2:
        raise AdikaError(f"--system {name} needs --source-mono and --target-mono")
    if system.monolingual.get("shuffled"):
        raise AdikaError("a placebo runs only in the workflow")
    if texts and not (system.bigrams or system.agreement):
        raise AdikaError(f"--system {name} uses no monolingual text; try --system joint-plus")
    if texts == 1:
        raise AdikaError("give both --source-mono and --target-mono, or neither")
    if system.agreement and (links or alpha):
        raise AdikaError(f"--links and --alpha are for the paper's systems, and not for {name}")
    system.training.update({"links": links} if links else {})
    return system


def run_system(
    system: System, bitext: Bitext, monolingual: Sequence[Text], threads: int, keep: bool = False
) -> tuple[Trained, dict[str, Any]]:
    """The texts are lowercased. With `keep`, the models come too."""
    if system.agreement:
        aligned = align_plus(bitext, monolingual, system.agreement["threshold"], threads, keep=keep)
        return of_links(bitext, aligned.links), {"agreement": aligned.model}
    if system.program and keep:
        raise AdikaError(f"{system.program} gives links alone, so it cannot be kept; try joint-plus")
    if system.program:
        return of_links(bitext, eflomal_links(bitext, system.training["links"])), {}
    bigrams = [adjacent_bigrams(text, defaults()["decipherment"]["vocabulary"]) for text in monolingual]
    trained = train(bitext, bigrams, Recipe.of(system.training), threads, keep=keep)
    return trained, trained.models


def _pairs(bitext: Bitext) -> Iterator[tuple[str, str]]:
    return zip(*(map(" ".join, text.sentences()) for text in bitext), strict=True)


def require_room(folder: Path) -> None:
    """Saving replaces the folder, so it may hold nothing but an earlier aligner."""
    own = {ALIGNER_MANIFEST, LEXICON, EXAMPLES, *(f"{name}.npz" for name in _KINDS)}
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if held and (ALIGNER_MANIFEST not in held or held - own):
        raise AdikaError(f"{folder} holds other files; save the aligner in a new folder")


class Kept(NamedTuple):
    models: dict[str, Any]
    joining: str | None  # how the two directions' links are joined
    lexicon: list[Entry] | Path
    examples: list[list[str]]  # the training pairs and their links

    @staticmethod
    def train(system: System, bitext: Bitext, monolingual: Sequence[Text], threads: int) -> "Kept":
        lowered = bitext.lowered()
        trained, models = run_system(system, lowered, monolingual, threads, keep=True)
        examples = [[*pair, links] for pair, links in zip(_pairs(bitext), trained.links.lines(), strict=True)]
        return Kept(models, system.training.get("links"), lexicon_of(trained, lowered), examples)

    @staticmethod
    def load(folder: Path) -> "Kept":
        manifest = read_manifest(folder / ALIGNER_MANIFEST, "a saved aligner", FORMAT)
        try:
            models = {name: read_stored(folder / f"{name}.npz", _KINDS[name]) for name in manifest["models"]}
            return Kept(models, manifest["links"], folder / LEXICON, list(read_examples(folder / EXAMPLES)))
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise AdikaError(f"{folder} is damaged ({error!r})") from None

    def entries(self) -> list[Entry]:
        return list(read_lexicon(self.lexicon)) if isinstance(self.lexicon, Path) else self.lexicon

    def save(self, folder: Path) -> None:
        require_room(folder)
        with staged(folder.resolve()) as partial:
            for name, model in self.models.items():
                write_stored(partial / f"{name}.npz", model)
            write_lexicon(partial / LEXICON, self.entries())
            write_examples(partial / EXAMPLES, self.examples)
            manifest = {"format": FORMAT, "models": list(self.models), "links": self.joining}
            write_manifest(partial / ALIGNER_MANIFEST, manifest)

    def _links(self, bitext: Bitext, threads: int) -> Links:
        found = [
            model.links(bitext.reversed(), threads).reversed() if name == "reverse" else model.links(bitext, threads)
            for name, model in self.models.items()
        ]
        return symmetrise(found[0], found[1], str(self.joining)) if len(found) > 1 else found[0]

    def lines(self, bitext: Bitext, threads: int) -> list[str]:
        """A training pair keeps its links. Agreement drew them without its own counts, which the totals include."""
        bitext = bitext.lowered()
        known = {(f.lower(), e.lower()): links for f, e, links in self.examples} if "agreement" in self.models else {}
        found = self._links(bitext, threads).lines()
        return [known.get(pair, links) for pair, links in zip(_pairs(bitext), found, strict=True)]
