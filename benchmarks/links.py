"""F1 of joint-plus's links and its peers' on XL-WA. Needs the extra `encoder`, and eflomal.

A language's classifier is fitted to the other two, and a peer's settings are chosen on the dev pairs.
"""

import itertools
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from aligners import directions, run_eflomal
from measure import publish
from scipy.special import softmax
from xl_wa import DATASETS, ENCODER, THREADS, Language, fitted, language

from adika.align.classifier import Classifier
from adika.align.encoder import Encoder
from adika.align.symmetrise import METHODS, symmetrise
from adika.apps.aligner import TrainedAligner, choose_aligner
from adika.data.texts import read_text
from adika.data.thinning import thinned_text
from adika.evaluate.links import link_scores, link_statistics
from adika.formats.links import Link
from adika.support.files import write_lines
from adika.text.arrays import Bitext, Text
from adika.train.aligners.aligner import Run

MONOLINGUAL = [Path(f"results/es-en-small/common/monolingual.{side}") for side in ("target", "source")]
PREFIXES, EFLOMAL_RUNS = (3, 4, 5), 3
# The language whose letters are enciphered. The encoder takes three times as long over such text.
ENCIPHERED = "et"
Found = Iterable[Iterable[tuple[int, int]]]


def f1(own: Language, found: Found) -> tuple[float, float]:
    """On the dev pairs and on the test pairs."""
    links = ([Link(int(i), int(j), True, 0) for i, j in pair] for pair in found)
    dev, test = (link_statistics(list(itertools.islice(links, len(gold))), gold) for gold in (own.dev, own.test))
    return link_scores(dev.sum(axis=0))["f1"], link_scores(test.sum(axis=0))["f1"]


def adika(own: Language, texts: Sequence[Text] = (), gold: bool = False, **changes: object) -> tuple[float, float]:
    aligner = choose_aligner("joint-plus", len(texts), 1, **changes)
    trained = TrainedAligner.train(aligner, own.bitext, texts, Run(THREADS), own.corrected() if gold else None)
    return f1(own, trained.links.sentences())


def accalign(own: Language, encoder: Encoder) -> Found:
    """As Wang et al. (2022) draw links, with no fine-tuning: two subwords each have a tenth of the other's softmax."""
    count = len(own.dev) + len(own.test)
    for f, e in zip(*(encoder.encode(list(text.sentences())[:count]) for text in own.bitext), strict=True):
        products = f.vectors @ e.vectors.T
        rows, columns = np.nonzero(np.minimum(softmax(products, axis=0), softmax(products, axis=1)) > 0.1)
        yield set(zip(f.words[rows], e.words[columns], strict=True))


def eflomal(folder: Path) -> tuple[str, dict[str, tuple[float, float]]]:
    """Its best prefix and way of joining, and its mean scores with those. It takes no seed, so its runs differ."""
    scores: dict[str, dict[str, tuple[float, float]]] = {}
    for code, letters in itertools.product(DATASETS, PREFIXES):
        bitext, files = language(code).bitext, (folder / "source", folder / "target")
        for text, path in zip(bitext.lowered(), files, strict=True):
            write_lines(path, map(" ".join, text.sentences()))
        runs = []
        for _ in range(EFLOMAL_RUNS):
            run_eflomal(*files, folder, letters)
            runs.append(directions(bitext, folder))
        for method in METHODS:
            dev, test = np.mean([f1(language(code), symmetrise(*both, method).sentences()) for both in runs], axis=0)
            scores.setdefault(f"eflomal, {letters} letters, {method}", {})[code] = dev, test
    return max(scores.items(), key=lambda own: fmean(dev for dev, _ in own[1].values()))


def enciphered(own: Language) -> Language:
    small = sorted({letter for word in own.bitext.target.words for letter in word.lower()})
    small = [letter for letter in small if letter.islower() and len(letter.upper()) == 1]
    key = dict(zip(small, np.random.default_rng(1).permutation(small).tolist(), strict=True))
    table = str.maketrans(key | {letter.upper(): other.upper() for letter, other in key.items()})
    return own._replace(
        bitext=Bitext(own.bitext.source, own.bitext.target.respelled(lambda word: word.translate(table)))
    )


def rows(folder: Path) -> Iterator[tuple[str, str, tuple[float, float]]]:
    name, scores = eflomal(folder)
    yield from ((name, *own) for own in scores.items())
    encoder = Encoder(ENCODER, None, THREADS)
    for code in DATASETS:
        own = language(code)
        yield "encoder alone", code, f1(own, accalign(own, encoder))
        with patch.object(Classifier, "shipped", return_value=fitted([other for other in DATASETS if other != code])):
            yield "soft links", code, adika(own, classifier=False)
            yield "joint-plus", code, adika(own)
            yield "gold", code, adika(own, gold=True)
            yield "encoder", code, adika(own, encoder=ENCODER)
            if code == ENCIPHERED:
                yield "enciphered", code, adika(enciphered(own))
                yield "enciphered, encoder", code, adika(enciphered(own), encoder=ENCODER)
            if code == "es" and all(map(Path.exists, MONOLINGUAL)):
                texts = list(map(read_text, MONOLINGUAL))
                yield "monolingual", code, adika(own, texts)
                yield "placebo", code, adika(own, [thinned_text(text, 1, shuffled=True) for text in texts])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        table = [[system, code, *(f"{score:.2f}" for score in scores)] for system, code, scores in rows(Path(place))]
    publish("links", ("system", "language", "dev", "test"), table)
