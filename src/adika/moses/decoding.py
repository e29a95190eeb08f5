"""Tuning by mert-moses.pl, and translation by moses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path

import numpy as np
from sacrebleu import corpus_bleu

from adika.corpus.layout import CONFIGURATION
from adika.corpus.reserved import escape, unescape
from adika.corpus.tokenise import Tokeniser
from adika.moses.installation import Workshop, workshop
from adika.support.files import read_lines, split_words, write_json, write_lines
from adika.translate.decoder import Translation
from adika.translate.folder import open_model, with_weights
from adika.translate.ini import Configuration, read_configuration, write_configuration
from adika.translate.shards import write_shard
from adika.translate.translator import Translator, tokenise_lines

_SPAN = re.compile(r"\|(\d+)-(\d+)\|")


def install(moses: Workshop, configuration: Configuration) -> None:
    """Lay a model out in the folder, with the language model in KenLM's binary form, as Moses' users have it."""
    paths = [table.path for table in configuration.tables] + [configuration.reordering, configuration.language_model]
    for path in filter(None, paths):
        (moses.folder / path.name).symlink_to(path.resolve())
    moses.run("build_binary", configuration.language_model.name, "lm.bin")
    ini = moses.folder / CONFIGURATION
    write_configuration(ini, replace(configuration, language_model=Path("lm.bin")))
    ini.write_text(ini.read_text().replace(" path=", f" path={moses.folder}/"))


def _write_sentences(path: Path, sentences: Iterable[Sequence[str]]) -> None:
    write_lines(path, (" ".join(escape(word.lower()) for word in sentence) for sentence in sentences))


def run_mert(moses: Workshop, iterations: int, nbest: int, restarts: int, seed: int, threads: int) -> Path:
    """Tune the installed model on the files `input` and `reference`. Returns mert-moses.pl's folder."""
    moses.run(
        "mert-moses.pl",
        *(moses.folder / name for name in ("input", "reference")),
        moses.path("moses"),
        moses.folder / CONFIGURATION,
        f"--mertdir={moses.path('mert').parent}",
        f"--maximum-iterations={iterations}",
        f"--nbest={nbest}",
        f"--random-restarts={restarts}",
        f"--mertmertargs=-r {seed}",
        f"--threads={threads}",
        f"--decoder-flags=-threads {threads} -v 0",
        "--return-best-dev",
    )
    return moses.folder / "mert-work"


def tune_with_moses(
    model: Path,
    source: Path,
    reference: Path,
    iterations: int,
    nbest: int,
    restarts: int,
    seed: int,
    run: int,
    installation: str,
    out: Path,
    threads: int,
) -> None:
    configuration, languages = open_model(model)
    with workshop(installation) as moses:
        install(moses, configuration)
        for name, side, path in (("input", "source", source), ("reference", "target", reference)):
            sentences = tokenise_lines(Tokeniser(**languages[side]), list(read_lines(path)), path)
            _write_sentences(moses.folder / name, sentences)
        # Its count is of decodings, and the first is at the starting weights.
        own_seed = int(np.random.default_rng([seed, run]).integers(1, 2**31))
        work = run_mert(moses, iterations + 1, nbest, restarts, own_seed, threads)
        references = [list(read_lines(moses.folder / "reference"))]
        outputs = takewhile(Path.exists, (work / f"run{number}.out" for number in count(1)))
        scores = [
            corpus_bleu(list(read_lines(path)), references, tokenize="none", force=True).score for path in outputs
        ]
        write_json(out, {"weights": read_configuration(work / CONFIGURATION).weights, "bleu": scores})


def _translation(line: str, source: Sequence[str]) -> Translation:
    """From output in which each phrase is followed by its source span. A word that translates itself is a copy."""
    words, copied_from, start = [], [], 0
    for token in split_words(line):
        if not (span := _SPAN.fullmatch(token)):
            words.append(unescape(token))
            copied_from.append(-1)
            continue
        if span[1] == span[2] and words[start:] == [source[int(span[1])]]:
            copied_from[-1] = int(span[1])
        start = len(words)
    return Translation(words, copied_from, np.empty(0), np.nan)


def _decode(moses: Workshop, threads: int, sentences: Sequence[Sequence[str]]) -> Iterator[Translation]:
    _write_sentences(moses.folder / "input", sentences)
    moses.run("filter-model-given-input.pl", "filtered", CONFIGURATION, "input")
    flags = "-threads", threads, "-v", 0, "-report-segmentation"
    moses.run("moses", "-f", f"filtered/{CONFIGURATION}", *flags, read="input", write="output")
    for line, source in zip(read_lines(moses.folder / "output"), sentences, strict=True):
        yield _translation(line, source)


def translate_with_moses(
    model: Path,
    weights: Path,
    sources: Sequence[Path],
    shard: int,
    shards: int,
    installation: str,
    out: Path,
    threads: int,
) -> None:
    configuration, tokenisers = open_model(model)
    with workshop(installation) as moses:
        install(moses, with_weights(configuration, weights))
        write_shard(Translator(model, tokenisers, partial(_decode, moses, threads)), sources, shard, shards, out)
