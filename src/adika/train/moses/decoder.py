"""Tuning by mert-moses.pl, and translation by moses."""

import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sacrebleu import corpus_bleu

from adika.decode.configuration import Configuration
from adika.decode.features.guard import Guard, keeps
from adika.decode.features.language_model import KENLM
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.decode.options import COPIED, FIRST_TABLE, Sentence
from adika.decode.translation import Translation
from adika.phrases.extract import LONGEST
from adika.store.folder import Folder
from adika.store.ini import read_configuration, write_configuration
from adika.store.model import open_model
from adika.support.files import read_lines, split_words, write_json, write_lines
from adika.text.reserved import escape, unescape
from adika.train.moses.installation import Workshop, workshop
from adika.train.shards import write_shard
from adika.train.tuning.bleu_tokens import bleu_tokeniser
from adika.translate.translator import Translator

CONFIGURATION = "moses.ini"
_SPAN = re.compile(r"\|(\d+)-(\d+)\|")


def _is_allowed(line: str) -> bool:
    source, target, _, links, counts, *_ = [*line.split(" ||| "), "", ""]
    bits = sum(1 << LONGEST * int(e) + int(f) for f, e in re.findall(r"(\d+)-(\d+)", links))
    ours, theirs = (list(map(unescape, split_words(side))) for side in (source, target))
    return keeps(ours, theirs, bits, int(float([*counts.split(), "0", "0", "0"][2])))


def install(moses: Workshop, configuration: Configuration) -> None:
    """Lay a model out in the folder, with the language model in KenLM's binary form, as Moses' users have it.

    Moses has no guard, so its tables lose the pairs that ours would forbid.
    """
    features, guarded = [], Guard in map(type, configuration.features)
    for feature in (own for own in configuration.features if not isinstance(own, Guard)):
        if (path := feature.path) and guarded and isinstance(feature, PhraseDictionaryMemory):
            write_lines(moses.folder / path.name, filter(_is_allowed, read_lines(path)))
        elif path:
            (moses.folder / path.name).symlink_to(path.resolve())
            if isinstance(feature, KENLM):
                moses.run("build_binary", path.name, path := Path(f"{feature.name}.bin"))
        features.append(replace(feature, path=path))
    write_configuration(ini := moses.folder / CONFIGURATION, replace(configuration, features=features))
    ini.write_text(ini.read_text().replace(" path=", f" path={moses.folder}/"))


def _write_sentences(path: Path, sentences: Iterable[Sequence[str]]) -> None:
    write_lines(path, (" ".join(escape(word) for word in sentence) for sentence in sentences))


def run_mert(moses: Workshop, tuning: dict[str, int], seed: int, threads: int) -> Path:
    """Tune the installed model on the files `input` and `reference`. Returns mert-moses.pl's folder."""
    moses.run(
        "mert-moses.pl",
        *(moses.folder / name for name in ("input", "reference")),
        moses.path("moses"),
        moses.folder / CONFIGURATION,
        f"--mertdir={moses.path('mert').parent}",
        # Its count is of decodings, and the first is at the starting weights.
        f"--maximum-iterations={tuning['iterations'] + 1}",
        f"--nbest={tuning['nbest']}",
        f"--random-restarts={tuning['restarts']}",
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
    language: str,
    tuning: dict[str, int],
    seed: int,
    run: int,
    installation: str,
    out: Path,
    threads: int,
) -> None:
    configuration, tokenisers = open_model(Folder.model(model))
    with workshop(installation) as moses:
        install(moses, configuration)
        for name, tokeniser, path in zip(("input", "reference"), tokenisers, (source, reference), strict=True):
            _write_sentences(
                moses.folder / name, (list(map(tokeniser.modelled, tokeniser(line))) for line in read_lines(path))
            )
        own_seed = int(np.random.default_rng([seed, run]).integers(1, 2**31))
        work = run_mert(moses, tuning, own_seed, threads)
        references = [list(read_lines(moses.folder / "reference"))]
        split = bleu_tokeniser(language, references[0]) or "none"
        outputs = takewhile(Path.exists, (work / f"run{number}.out" for number in count(1)))
        scores = [corpus_bleu(list(read_lines(path)), references, tokenize=split, force=True).score for path in outputs]
        write_json(
            out, {"weights": configuration.by_name(read_configuration(work / CONFIGURATION).weights), "bleu": scores}
        )


def _translation(line: str, source: Sequence[str], known: Collection[str]) -> Translation:
    """From output in which each phrase is followed by its source span.

    Moses does not say which table it used, so a word that translates itself is a copy unless `known` in the first.
    """
    words: list[str] = []
    origins: list[list[int]] = []
    for token in split_words(line):
        if span := _SPAN.fullmatch(token):
            start, end, phrase = int(span[1]), int(span[2]) + 1, words[len(origins) :]
            copied = end - start == 1 and phrase == [source[start]] and source[start] not in known
            origins += [[start, end, COPIED if copied else FIRST_TABLE, -1]] * len(phrase)
        else:
            words.append(unescape(token))
    return Translation(words, origins, np.empty(0), np.nan)


class _Engine(NamedTuple):
    """An installed model. It gives each sentence's best translation alone."""

    moses: Workshop
    configuration: Configuration
    threads: int

    def sampled(
        self, sentences: Sequence[Sentence], wanted: int, draws: int
    ) -> list[tuple[list[Translation], list[Translation]]]:
        moses, known = self.moses, set(self.configuration.tables[0].data.spelled)
        _write_sentences(moses.folder / "input", (own.words for own in sentences))
        shutil.rmtree(moses.folder / "filtered", ignore_errors=True)
        moses.run("filter-model-given-input.pl", "filtered", CONFIGURATION, "input")
        flags = (
            "-threads",
            self.threads,
            "-v",
            0,
            "-report-segmentation",
            "-distortion-limit",
            self.configuration.distortion_limit,
        )
        moses.run("moses", "-f", f"filtered/{CONFIGURATION}", *flags, read="input", write="output")
        lines = zip(read_lines(moses.folder / "output"), sentences, strict=True)
        return [([_translation(line, own.words, known)], []) for line, own in lines]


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
    with workshop(installation) as moses:
        translator = Translator(model, threads, weights=weights, engine=partial(_Engine, moses))
        install(moses, translator.configuration)
        write_shard(translator, sources, shard, shards, out)
