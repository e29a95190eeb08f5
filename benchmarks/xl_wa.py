"""XL-WA's Spanish, Estonian and Russian (Martelli et al. 2023), and fitting the link classifier to their dev links.

Run by itself, it rewrites the classifier that adika comes with. That needs the extra `encoder`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.align.chances import Corrected
from adika.align.classifier import PLAIN_MAPS, SHIPPED, Classifier, fit
from adika.align.reliance import ENCODER_MAPS
from adika.apps.aligner import choose_aligner
from adika.data.bitext import encode_pairs
from adika.data.download import download
from adika.formats.links import Link, parse_links
from adika.support.config import defaults
from adika.support.files import read_lines
from adika.support.resources import read_resource, resource_path
from adika.support.stored import write_stored
from adika.text.arrays import Bitext
from adika.train.aligners.aligner import Corpus, Run

DATASETS = {"es": "xl-wa-es", "et": "xl-wa-et-ru", "ru": "xl-wa-et-ru"}
ENCODER = "sentence-transformers/LaBSE"
THREADS = 2


class Language(NamedTuple):
    """English is the source. The text has the dev pairs, then the test pairs, then those of train.tsv."""

    bitext: Bitext
    dev: list[list[Link]]
    test: list[list[Link]]

    def corrected(self) -> Corrected:
        return Corrected({line: [link[:2] for link in links] for line, links in enumerate(self.dev)})


@cache
def language(code: str) -> Language:
    if not (folder := Path("data", name := DATASETS[code])).exists():
        download(
            name, **read_resource("resources/datasets.yaml")[name]["origin"], mirrors=defaults()["mirrors"], out=folder
        )
    files = [folder / f"data/{code}/{part}.tsv" for part in ("dev", "test", "train")]
    rows = [[line.split("\t") for line in read_lines(path)] for path in files]
    # The links of train.tsv are a program's, and are not read.
    dev, test = ([parse_links(path, 0, row[2]) for row in own] for path, own in zip(files[:2], rows, strict=False))
    return Language(encode_pairs([row for own in rows for row in own], folder), dev, test)


@cache
def lessons(code: str, encoder: str | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """The dev pairs' cues with all the ways to cut words, with one and with none, since a large bitext gets fewer."""
    own, aligner = language(code), choose_aligner("joint-plus", 0, 1, encoder=encoder)
    soft, _ = aligner.soft_links(Corpus(own.bitext.lowered(), cased=own.bitext), Run(THREADS))
    gold, habits = own.corrected(), soft.habits()
    return [
        soft._replace(pieces=soft.pieces[:count]).evidence(*habits).lessons(gold.lines, gold.cells(soft.bitext))
        for count in (None, None, 1, 0)
    ]


def fitted(codes: Sequence[str]) -> Classifier:
    networks = []
    for encoder, maps in ((None, PLAIN_MAPS), (ENCODER, PLAIN_MAPS + ENCODER_MAPS)):
        cues, truth = map(np.concatenate, zip(*(own for code in codes for own in lessons(code, encoder)), strict=True))
        networks.append(fit(cues, truth, maps, np.random.default_rng(1)))
    return Classifier(*networks)


if __name__ == "__main__":
    write_stored(resource_path(SHIPPED), fitted(list(DATASETS)))
