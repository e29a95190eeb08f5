"""An aligner outside the workflow: trained on pairs, saved, and used on new ones."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from adika.corpus.bigrams import adjacent_bigrams
from adika.corpus.bitext import Bitext
from adika.corpus.casing import usual_forms
from adika.corpus.examples import read_examples, write_examples
from adika.corpus.layout import ALIGNER_MANIFEST, EXAMPLES, FEATURES, FORMAT, INDUCED, LEXICON
from adika.corpus.text import Text
from adika.support.config import defaults
from adika.support.errors import AdikaError
from adika.support.files import read_json, staged
from adika.support.manifest import read_manifest, write_manifest
from adika.systems.aligner import Aligner, Corpus, Run
from adika.systems.lexicon import Lexicon, read_lexicon
from adika.systems.recipes import System, aligner_for, saved_recipe


def choose_aligner(name: str, texts: int, seed: int, **changes: Any) -> Aligner:
    """A built-in system's, if it can run with this many monolingual texts."""
    given = {key: value for key, value in changes.items() if value}
    system = System.named(name, defaults() | {"task": "alignment", "seed": seed}, **given)
    if system.bigrams and texts < 2:
        raise AdikaError(f"--system {name} needs --source-mono and --target-mono")
    if system.monolingual:
        raise AdikaError("a placebo runs only in the workflow")
    if texts and not system.placebo():
        raise AdikaError(f"--system {name} uses no monolingual text; try --system joint-plus")
    if texts == 1:
        raise AdikaError("give both --source-mono and --target-mono, or neither")
    return system.aligner


def _pairs(bitext: Bitext) -> Iterator[tuple[str, str]]:
    return zip(*(map(" ".join, text.sentences()) for text in bitext), strict=True)


def require_room(folder: Path) -> None:
    """Saving replaces the folder, so it may hold nothing but an earlier aligner."""
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    own = read_json(folder / ALIGNER_MANIFEST).get("files", ()) if ALIGNER_MANIFEST in held else ()
    if held.difference(own, [ALIGNER_MANIFEST]):
        raise AdikaError(f"{folder} holds other files; save the aligner in a new folder")


class TrainedAligner(NamedTuple):
    aligner: Aligner
    lexicon: Callable[[], Lexicon]
    examples: list[list[str]]  # the training pairs and their links

    @staticmethod
    def train(aligner: Aligner, bitext: Bitext, texts: Sequence[Text], run: Run) -> "TrainedAligner":
        """`texts` is the source's and the target's monolingual text, or empty. All keep their case."""
        lowered, size = [text.lowered() for text in texts], defaults()["decipherment"]["vocabulary"]
        bigrams = [adjacent_bigrams(text, size) for text in lowered if aligner.bigrams]
        names = [usual_forms(own) for own in zip(bitext, texts, strict=False) if aligner.induces]
        trained = aligner.train(Corpus(bitext.lowered(), lowered, bigrams, names), run)
        examples = [[*pair, links] for pair, links in zip(_pairs(bitext), trained.links.lines(), strict=True)]
        return TrainedAligner(aligner, cache(trained.lexicon), examples)

    @staticmethod
    def load(folder: Path) -> "TrainedAligner":
        """All of it is read now, since the folder may later be moved or replaced."""
        manifest = read_manifest(folder / ALIGNER_MANIFEST, "a saved aligner", FORMAT)
        try:
            aligner = aligner_for(saved_recipe(manifest))
            aligner.load(folder, manifest["models"])
            tables = (list(read_lexicon(own)) if (own := folder / name).exists() else [] for name in (LEXICON, INDUCED))
            lexicon = Lexicon(
                next(tables), next(tables), read_json(folder / FEATURES) if manifest["format"] > 1 else {}
            )
            return TrainedAligner(aligner, lambda: lexicon, list(read_examples(folder / EXAMPLES)))
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise AdikaError(f"{folder} is damaged ({error!r})") from None

    def save(self, folder: Path) -> None:
        require_room(folder)
        with staged(folder.resolve()) as partial:
            self.aligner.save(partial)
            self.lexicon().save(partial)
            write_examples(partial / EXAMPLES, self.examples)
            manifest = {"format": FORMAT, "models": list(self.aligner.models), "recipe": self.aligner.settings}
            write_manifest(partial / ALIGNER_MANIFEST, manifest)

    def lines(self, bitext: Bitext, threads: int) -> list[str]:
        bitext = bitext.lowered()
        known = {(f.lower(), e.lower()): links for f, e, links in self.examples if self.aligner.recalls}
        found = self.aligner.align(bitext, threads).lines()
        return [known.get(pair, links) for pair, links in zip(_pairs(bitext), found, strict=True)]
