"""An aligner outside the workflow: trained on pairs, saved, and used on new ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from adika.align.chances import Corrected, Scored
from adika.align.files import lines_of, parse_lines
from adika.align.links import Links
from adika.data.bigrams import adjacent_bigrams
from adika.data.bitext import encode_pairs
from adika.lexicon.entries import Lexicon
from adika.store.aligner import Saved, read_aligner, write_aligner
from adika.store.folder import Folder
from adika.support.config import defaults
from adika.support.errors import AdikaError
from adika.support.files import split_words
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text
from adika.text.casing import usual_forms
from adika.text.tokeniser import Tokeniser
from adika.train.aligners.aligner import Aligner, Corpus, Run
from adika.train.recipes import System, aligner_for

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
    chances: Callable[[], Array] | None  # of those links, if they were kept
    tokenisers: Sequence[Tokeniser]  # none if text is split at blanks
    written: Sequence[Sequence[str]]  # each side of the training pairs as it was given, or nothing

    @staticmethod
    def train(
        aligner: Aligner,
        bitext: Bitext,
        texts: Sequence[Text],
        run: Run,
        gold: Corrected | None = None,
        tokenisers: Sequence[Tokeniser] = (),
        written: Sequence[Sequence[str]] = (),
    ) -> "TrainedAligner":
        """`texts` is the source's and the target's monolingual text, or empty. All keep their case."""
        lowered, size = [text.lowered() for text in texts], defaults()["decipherment"]["vocabulary"]
        bigrams = [adjacent_bigrams(text, size) for text in lowered if aligner.bigrams]
        names = [usual_forms(own) for own in zip(bitext, texts, strict=False) if aligner.induces]
        trained = aligner.train(
            corpus := Corpus(bitext.lowered(), lowered, bigrams, names, cased=bitext, gold=gold), run
        )
        links, chances = trained.scored or aligner.weighed(corpus.bitext, trained.links.in_order(), run.threads)
        return TrainedAligner(aligner, cache(trained.lexicon), bitext, links, cache(chances), tokenisers, written)

    @staticmethod
    def load(path: Path) -> "TrainedAligner":
        saved = read_aligner(folder := Folder.aligner(path), lambda recipe: aligner_for(recipe).stored)
        aligner, rows = aligner_for(saved.recipe), list(saved.examples)
        aligner.models, bitext = saved.models, encode_pairs(rows, folder.examples)
        links = parse_lines(folder.examples, [row[2] for row in rows], bitext)
        chances = None if saved.chances is None else saved.chances.copy
        written = list(zip(*(row[3:] for row in rows), strict=True))
        return TrainedAligner(aligner, lambda: saved.lexicon, bitext, links, chances, saved.tokenisers, written)

    def save(self, folder: Path) -> None:
        # Text that is split at blanks is stored as it was written already.
        written = ((" ".join(split_words(own.replace("\n", " "))) for own in side) for side in self.written)
        columns = _pairs(self.bitext), lines_of(self.links), *(written if self.tokenisers else ())
        rows = ([*pair, *rest] for pair, *rest in zip(*columns, strict=True))
        chances = self.chances() if self.chances and self.aligner.recalls else None
        write_aligner(
            folder, Saved(self.aligner.settings, self.aligner.models, self.lexicon(), rows, chances, self.tokenisers)
        )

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
        return self._found(bitext, threads, lambda own: lines_of(own.links), self.aligner.recalls)

    def scored(self, bitext: Bitext, threads: int) -> list[list[tuple[int, int, float]]]:
        """Each pair's links, with their probabilities."""
        return self._found(bitext, threads, Scored.sentences, self.aligner.recalls and bool(self.chances))
