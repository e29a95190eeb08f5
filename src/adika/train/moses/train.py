"""The language model by lmplz, and the tables by train-model.perl."""

import html
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.align.files import lines_of
from adika.lm.arpa import Ngrams, read_arpa
from adika.lm.build import build_language_model
from adika.phrases.build import PHRASE_TABLE, REORDERING_TABLE, read_material
from adika.support.arrays import find
from adika.support.errors import AdikaError
from adika.support.files import create, read_lines, staged, write_lines
from adika.support.hashing import hash_words
from adika.text.arrays import Text
from adika.text.reserved import escape
from adika.text.tokeniser import Tokeniser
from adika.train.moses.installation import Workshop, workshop


def _write_text(path: Path, text: Text) -> None:
    write_lines(path, map(" ".join, text.sentences()))


def estimate_with_lmplz(
    parallel: Path,
    shards: Sequence[Path],
    tune: Path,
    tokeniser: Tokeniser,
    installation: str,
    out: Path,
    threads: int,
    **settings: Any,
) -> None:
    """lmplz makes each source's model, on threads of its own choice. They are mixed as adika's are."""

    def estimator(texts: Iterable[Text], _: int | None) -> list[Ngrams]:
        with workshop(installation) as moses:
            with create(moses.folder / "text") as stream:
                for text in texts:
                    stream.writelines(f"{' '.join(words)}\n".encode() for words in text.sentences())
            options = ["-S", "1G", "-T", ".", "--discount_fallback"]
            pruning = ["--prune", *settings["prune"]] if any(settings["prune"]) else []
            moses.run("lmplz", "-o", settings["order"], *options, *pruning, read="text", write="lm")
            numbers, pieces = np.argsort(hashes := hash_words(text.words)), read_arpa(moses.folder / "lm")
        return [Ngrams(numbers[find(hashes[numbers], own.words)], own.probability, own.backoff) for own in pieces]

    build_language_model(parallel, shards, tune, tokeniser, **settings, out=out, threads=threads, estimator=estimator)


def _unmarked(lines: Iterable[str]) -> Iterator[str]:
    return (line.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") for line in lines)


def train_model(moses: Workshop, name: str, max_length: int, threads: int, *options: object) -> Path:
    """Steps 4 to 7, on corpus.f, corpus.e and links.given. Returns the folder of the tables."""
    inputs = "-corpus", "corpus", "-f", "f", "-e", "e", "-alignment-file", "links", "-alignment", "given"
    steps = "-first-step", 4, "-last-step", 7, "-max-phrase-length", max_length
    (folder := moses.folder / name / "model").mkdir(parents=True)
    moses.run("train-model.perl", "-root-dir", name, *inputs, *steps, "-cores", threads, *options)
    # It goes on, and succeeds, when a program inside one of its pipes fails.
    if not next(read_lines(folder / PHRASE_TABLE), None):
        raise AdikaError("train-model.perl made an empty phrase table; its messages are above")
    return folder


def _with_weighted_scores(plain: Iterable[str], weighted: Iterable[str]) -> Iterator[str]:
    """The two tables list the same pairs. A weighted φ is discounted by as much as the plain one was."""
    for line, other in zip(plain, weighted, strict=True):
        cells = line.split(" ||| ")
        own, more = ([float(score) for score in row.split(" ||| ")[2].split()] for row in (line, other))
        target_count, _, count = map(float, cells[4].split()[:3])
        kept = own[0] * target_count / count
        cells[2] += f" {more[0] * kept:g} {more[1]:g} {more[2] * kept:g} {more[3]:g}"
        yield " ||| ".join(cells)


def extract_with_moses(
    texts: Sequence[Path],
    tokenisers: Sequence[Tokeniser],
    links: Path,
    max_length: int,
    good_turing: bool,
    thinning: dict[str, Any],
    installation: str,
    out: Path,
    threads: int,
) -> None:
    bitext, given, weights = read_material(texts, tokenisers, links, thinning)
    with workshop(installation) as moses, staged(out) as folder:
        for side, text in zip("fe", bitext, strict=True):
            # The extractor reads its text as XML.
            _write_text(moses.folder / f"corpus.{side}", text.respelled(lambda word: html.escape(escape(word), False)))
        write_lines(moses.folder / "links.given", lines_of(given))
        options = "-reordering", "msd-bidirectional-fe", *["-score-options", "--GoodTuring"] * good_turing
        made = train_model(moses, "plain", max_length, threads, *options)
        phrases = read_lines(made / PHRASE_TABLE)
        if weights is not None:
            write_lines(moses.folder / "weights", map(str, weights.tolist()))
            second = train_model(moses, "weighted", max_length, threads, "-instance-weights-file", "weights")
            phrases = _with_weighted_scores(phrases, read_lines(second / PHRASE_TABLE))
        write_lines(folder / PHRASE_TABLE, _unmarked(phrases))
        write_lines(folder / REORDERING_TABLE, _unmarked(read_lines(next(made.glob("reordering-table.*.gz")))))
        for name in ("lex.f2e", "lex.e2f"):
            write_lines(folder / name, _unmarked(read_lines(made / name)))
