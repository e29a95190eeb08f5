"""An aligner outside the workflow: trained on pairs, saved, and used on new ones."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from adika.align.chances import Corrected, Scored
from adika.align.links import Links, parse_lines
from adika.data.bigrams import adjacent_bigrams
from adika.data.bitext import Bitext, encode_pairs
from adika.lexicon.entries import Lexicon, read_lexicon
from adika.store.examples import read_examples, write_examples
from adika.store.layout import ALIGNER_MANIFEST, EXAMPLES, FEATURES, FORMAT, INDUCED, LEXICON, TOKENISERS
from adika.store.manifest import read_manifest, write_manifest
from adika.support.config import defaults
from adika.support.errors import AdikaError
from adika.support.files import read_json
from adika.support.jit import Array
from adika.support.output import replacing, require_writable
from adika.text.casing import usual_forms
from adika.text.encoded import Text
from adika.text.tokeniser import Tokeniser
from adika.train.aligners.aligner import Aligner, Corpus, Run
from adika.train.recipes import System, aligner_for, saved_recipe

_CHANCES = "chances.npy"
_Row = TypeVar("_Row")


def choose_aligner(name: str, texts: int, seed: int, gold: bool = False, **changes: Any) -> Aligner:
    """A built-in system's, if it can run with this many monolingual texts, and with `gold` links."""
    given = {key: value for key, value in changes.items() if value is not None}
    if "encoder_layer" in given and "encoder" not in given:
        raise AdikaError("--encoder-layer needs --encoder")
    if "encoder" in given and Path(given["encoder"]).is_dir():  # A saved aligner may be opened from elsewhere.
        given["encoder"] = str(Path(given["encoder"]).resolve())
    system = System.named(name, defaults() | {"task": "alignment", "seed": seed}, **given)
    if system.bigrams and texts < 2:
        raise AdikaError(f"--system {name} needs --source-mono and --target-mono")
    if system.monolingual:
        raise AdikaError("a placebo runs only in the workflow")
    if texts and not system.placebo():
        raise AdikaError(f"--system {name} uses no monolingual text; try --system joint-plus")
    if texts == 1:
        raise AdikaError("give both --source-mono and --target-mono, or neither")
    if gold and not system.aligner.learns_from_gold:
        raise AdikaError(f"--system {name} cannot learn from corrected links; try --system joint-plus")
    return system.aligner


def _pairs(bitext: Bitext) -> Iterator[tuple[str, str]]:
    return zip(*(map(" ".join, text.sentences()) for text in bitext), strict=True)


def require_room(folder: Path) -> None:
    """Saving replaces the folder, so it may hold nothing but an earlier aligner."""
    require_writable(folder)
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    own = read_json(folder / ALIGNER_MANIFEST).get("files", ()) if ALIGNER_MANIFEST in held else ()
    if held.difference(own, [ALIGNER_MANIFEST]):
        raise AdikaError(f"{folder} holds other files; save the aligner in a new folder")


def _same(text: Text, other: Text) -> bool:
    return (
        text.words == other.words
        and np.array_equal(text.offsets, other.offsets)
        and np.array_equal(text.ids, other.ids)
    )


class TrainedAligner(NamedTuple):
    aligner: Aligner
    lexicon: Callable[[], Lexicon]
    bitext: Bitext  # the training pairs
    links: Links
    chances: Callable[[], Array] | None  # of those links; a folder of format 1 has none
    tokenisers: Sequence[Tokeniser]  # none if text is split at blanks

    @staticmethod
    def train(
        aligner: Aligner,
        bitext: Bitext,
        texts: Sequence[Text],
        run: Run,
        gold: Corrected | None = None,
        tokenisers: Sequence[Tokeniser] = (),
    ) -> "TrainedAligner":
        """`texts` is the source's and the target's monolingual text, or empty. All keep their case."""
        lowered, size = [text.lowered() for text in texts], defaults()["decipherment"]["vocabulary"]
        bigrams = [adjacent_bigrams(text, size) for text in lowered if aligner.bigrams]
        names = [usual_forms(own) for own in zip(bitext, texts, strict=False) if aligner.induces]
        trained = aligner.train(
            corpus := Corpus(bitext.lowered(), lowered, bigrams, names, cased=bitext, gold=gold), run
        )
        links, chances = trained.scored or aligner.weighed(corpus.bitext, trained.links.in_order(), run.threads)
        return TrainedAligner(aligner, cache(trained.lexicon), bitext, links, cache(chances), tokenisers)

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
            rows = list(read_examples(folder / EXAMPLES))
            bitext = encode_pairs(rows, folder / EXAMPLES)
            links = parse_lines(folder / EXAMPLES, [row[2] for row in rows], bitext)
            chances = np.load(folder / _CHANCES) if (folder / _CHANCES).exists() else None
            tokenisers = [Tokeniser.load(folder / name) for name in TOKENISERS if (folder / name).exists()]
            return TrainedAligner(
                aligner, lambda: lexicon, bitext, links, None if chances is None else chances.copy, tokenisers
            )
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise AdikaError(f"{folder} is damaged ({error!r})") from None

    def save(self, folder: Path) -> None:
        require_room(folder)
        with replacing(folder.resolve()) as new:
            self.aligner.save(new)
            self.lexicon().save(new)
            rows = zip(_pairs(self.bitext), self.links.lines(), strict=True)
            write_examples(new / EXAMPLES, ([*pair, links] for pair, links in rows))
            if self.chances and self.aligner.recalls:
                np.save(new / _CHANCES, self.chances())
            for tokeniser, name in zip(self.tokenisers, TOKENISERS, strict=False):
                tokeniser.save(new / name)
            manifest = {"format": FORMAT, "models": list(self.aligner.models), "recipe": self.aligner.settings}
            write_manifest(new / ALIGNER_MANIFEST, manifest)

    def _found(
        self, bitext: Bitext, threads: int, rows: Callable[[Scored], Iterable[_Row]], recalls: bool
    ) -> list[_Row]:
        """A row for each pair. If it `recalls`, a training pair has the row that training gave it."""
        own = Scored(self.links, self.chances or partial(np.ones, len(self.links.source)))
        if all(map(_same, bitext, self.bitext)) and (recalls or self.chances):
            return list(rows(own))
        known = dict(zip(_pairs(self.bitext.lowered()), rows(own), strict=True)) if recalls else {}
        found = rows(self.aligner.align(bitext, threads))
        return [known.get(pair, row) for pair, row in zip(_pairs(bitext.lowered()), found, strict=True)]

    def lines(self, bitext: Bitext, threads: int) -> list[str]:
        return self._found(bitext, threads, lambda own: own.links.lines(), self.aligner.recalls)

    def scored(self, bitext: Bitext, threads: int) -> list[list[tuple[int, int, float]]]:
        """Each pair's links, with their probabilities."""
        return self._found(bitext, threads, Scored.sentences, self.aligner.recalls and bool(self.chances))
