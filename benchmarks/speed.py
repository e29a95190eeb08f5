"""Time, memory and quality of each stage beside each peer that is found. Needs the results of `make run`."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from aligners import eflomal, fast_align, mgiza
from measure import THREADS, Measured, adika, in_turn, measure, publish, run, stage
from sacrebleu import corpus_bleu

from adika.data.shards import block_paths, tokens_in
from adika.data.texts import read_text
from adika.decode.features.distortion import Distortion
from adika.lm.build import store_language_model
from adika.lm.model import score_phrases, word_numbers
from adika.lm.reading import read_model
from adika.store.folder import Folder
from adika.store.ini import read_configuration
from adika.store.loading import load_configuration
from adika.store.model import open_model, publish_model
from adika.support.arrays import offsets_of
from adika.support.config import defaults
from adika.support.files import read_json, read_lines, write_json, write_lines
from adika.support.hashing import hash_words
from adika.text.reserved import escape
from adika.text.tokeniser import Tokeniser
from adika.train.moses.decoder import install, run_mert
from adika.train.moses.installation import Workshop
from adika.train.moses.train import train_model

EXPERIMENT = Path("results/mg-en")
COMMON = EXPERIMENT / "common"
DEFAULTS = defaults()
TEXTS = {
    "train.source": ["train.source"],
    "train.target": ["train.target"],
    "lm.target": ["train.target", "monolingual.target"],
    "tune.source": ["tune.source"],
    "tune.target": ["tune.target"],
    "test.source": ["gv.source", "web.source", "ntrex.source"],
}
STAGES = ("links", "tables", "lm", "decoding", "tuning", "decipherment", "parsing", "start")
MOSES_POP_LIMIT, POP_LIMITS = 400, (100, 200, 300, 400, 450, 500, 600, 800)


class Row(NamedTuple):
    program: str
    measured: Measured
    quality: str = ""  # of its result, with a place for each figure
    figures: Sequence[float] = ()


class Timed(Workshop):
    """Keeps the measure of the last program that it ran."""

    def run(self, program: str, *arguments: object, read: str | None = None, write: str | None = None) -> None:
        self.last = run(self.path(program), *arguments, read=read and self.folder / read, folder=self.folder)


def prepare(folder: Path) -> None:
    tokenisers = open_model(Folder.model(EXPERIMENT / "baseline/model"))[1]
    for name, parts in TEXTS.items():
        split = tokenisers[name.endswith("target")] if name.startswith(("tune", "test")) else str.split
        lines = (split(line.lower()) for part in parts for line in read_lines(COMMON / part))
        write_lines(folder / name, (" ".join(escape(word).replace("<", "&lt;") for word in line) for line in lines))


def model_score(line: str) -> float:
    """Of Moses' output, less the jump to the line's end that its early distortion cost charges for."""
    ends = [int(end) for end in re.findall(r"\|\d+-(\d+)\|", line)] or [0]
    return float(line.split()[0]) + Distortion.start[0] * (max(ends) - ends[-1])


class Bench:
    """Each stage is a method that yields its rows, with adika's first."""

    def __init__(self, text: Path, work: Path, moses: Path | None) -> None:
        self.text, self.work, self.root = text, work, moses
        self.bitext = text / "train.source", text / "train.target"
        self.tokeniser = work / "tokeniser.json"
        Tokeniser({}).save(self.tokeniser)
        self._scores: dict[str, float] = {}  # of links
        self._limits: Sequence[int] = POP_LIMITS  # that are still to be tried
        self.sides = "--source", self.bitext[0], "--target", self.bitext[1]

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def saved(self, text: str) -> Path:
        write_lines(path := self.folder() / "text", text.removesuffix("\n").split("\n"))
        return path

    @cached_property
    def language_model(self) -> Path:
        out = self.work / "lm.arpa.gz"
        store_language_model(read_text(self.text / "lm.target"), **DEFAULTS["language_model"], out=out)
        return out

    @cached_property
    def given_links(self) -> Path:
        return self.saved(adika("align", *self.sides, "--links", "grow-diag-final-and").output)

    def assembled(self, links: Path) -> Path:
        folder = self.folder()
        adika("phrases", *self.sides, "--links", links, "--out", folder, "--good-turing")
        files = {"phrases": folder, "language_model": self.language_model}
        single = {"lexicon": (), "learned": (), "keys": [], "deciphered": {}, "induced": False, "weighted": False}
        settings = {
            "tokenisers": (self.tokeniser,) * 2,
            "order": 5,
            "decoder": DEFAULTS["decoder"] | {"pop_limit": MOSES_POP_LIMIT},
        }
        stage("train.assemble:assemble_model", **files, **single, **settings, out=folder / "model")
        return folder / "model"

    @cached_property
    def model(self) -> Path:
        return self.assembled(self.given_links)

    def moses(self, installed: bool = False) -> Timed:
        assert self.root
        own = Timed(self.root, self.folder())
        if installed:
            install(own, load_configuration(self.model / "moses.ini"))
        return own

    def bleu(self, model: Path) -> float:
        found = adika("decode", "-f", model / "moses.ini", "-i", self.text / "tune.source").output.split("\n")[:-1]
        references = [list(read_lines(self.text / "tune.target"))]
        return corpus_bleu(found, references, tokenize="none", force=True).score

    def links(self) -> Iterator[Row]:
        for system in ("baseline", "joint-plus"):
            adika("align", "-i", self.saved("a b c ||| x y z\na ||| x\nb ||| y"), "--system", system)
        runs = {f"adika {own}": adika("align", *self.sides, "--system", own) for own in ("baseline", "joint-plus")}
        for peer in (fast_align, eflomal, mgiza):
            if shutil.which(peer.__name__) or find_spec(peer.__name__):
                runs[peer.__name__] = peer(*self.bitext, self.folder())
        for name, done in runs.items():
            if done.output not in self._scores:
                self._scores[done.output] = self.bleu(self.assembled(self.saved(done.output)))
            yield Row(name, done, "tune BLEU {:.2f}", [self._scores[done.output]])

    def decipherment(self) -> Iterator[Row]:
        step = measure(Path(__file__).with_name("e_steps.py"), COMMON)
        yield Row("adika, one iteration", step._replace(seconds=float(step.output)))
        if find_spec("eflomal"):
            yield Row("eflomal, a whole run", eflomal(*self.bitext, self.folder()))

    def tables(self) -> Iterator[Row]:
        def size(folder: Path) -> tuple[str, list[float]]:
            return "{:,.0f} pairs", [sum(1 for _ in read_lines(folder / "phrase-table.gz"))]

        self.model  # noqa: B018  (so that the timed run compiles nothing)
        out = self.folder()
        done = adika("phrases", *self.sides, "--links", self.given_links, "--out", out, "--good-turing")
        yield Row("adika", done, *size(out))
        if self.root:
            moses = self.moses()
            for name, path in zip(
                ("corpus.f", "corpus.e", "links.given"), (*self.bitext, self.given_links), strict=True
            ):
                (moses.folder / name).symlink_to(path.resolve())
            options = "-reordering", "msd-bidirectional-fe", "-score-options", "--GoodTuring"
            made = train_model(moses, "made", 7, THREADS, *options)
            yield Row("Moses", moses.last, *size(made))

    def perplexity(self, arpa: str) -> tuple[str, list[float]]:
        model = read_model(self.saved(arpa))
        lines = [["<s>", *words, "</s>"] for words in read_text(self.text / "tune.target").sentences()]
        words = word_numbers(model, hash_words([word for line in lines for word in line]))
        total = score_phrases(model, words, offsets_of(np.array(list(map(len, lines))))).sum()
        total -= len(lines) * score_phrases(model, words[:1], np.arange(2))[0]
        return "perplexity {:.2f}", [np.exp(-total / (len(words) - len(lines)))]

    def lm(self) -> Iterator[Row]:
        adika("lm", read=self.text / "tune.target")
        done = adika("lm", "--order", 5, "--prune", "0,0,1", read=self.text / "lm.target")
        yield Row("adika", done, *self.perplexity(done.output))
        if self.root:
            moses = self.moses()
            moses.run("lmplz", "-o", 5, "--prune", 0, 0, 1, "-S", "2G", "-T", ".", read=str(self.text / "lm.target"))
            yield Row("lmplz", moses.last, *self.perplexity(moses.last.output))

    @cached_property
    def filtered(self) -> Timed:
        """Moses, with only the phrases that the test text has."""
        moses = self.moses(installed=True)
        moses.run("filter-model-given-input.pl", "filtered", "moses.ini", self.text / "test.source")
        return moses

    def decoding(self) -> Iterator[Row]:
        """adika's search is the narrowest that reaches Moses' score."""
        text, quality, peers = self.text / "test.source", "mean model score {:.3f} at pop limit {:.0f}", []
        command = "decode", "-f", self.model / "moses.ini", "--n-best", 1
        adika(*command, read=self.saved(next(read_lines(text))))  # so that no timed run compiles
        if self.root:
            flags = "-threads", THREADS, "-v", 0, "-output-hypo-score", "-report-segmentation", "-early-distortion-cost"
            self.filtered.run("moses", "-f", "filtered/moses.ini", *flags, read=str(text))
            lines = self.filtered.last.output.split("\n")[:-1]
            score = np.mean(list(map(model_score, lines)))
            peers.append(Row("Moses", self.filtered.last, quality, [score, MOSES_POP_LIMIT]))
        for limit in self._limits if peers else [MOSES_POP_LIMIT]:
            done = adika(*command, "--pop-limit", limit, read=text)
            score = np.mean([float(line.rpartition("|||")[2]) for line in done.output.split("\n")[:-1]])
            if all(score >= own.figures[0] for own in peers):
                break
        self._limits = [limit]
        yield from (Row("adika", done, quality, [score, limit]), *peers)

    def tuning(self) -> Iterator[Row]:
        folder, settings = self.folder(), DEFAULTS["tuning"] | {"metric": "bleu"}
        files = {"source": self.text / "tune.source", "reference": self.text / "tune.target"}

        def quality(decodings: int) -> tuple[str, list[float]]:
            publish_model(self.model, folder / "weights", folder / "tuned")
            return "tune BLEU {:.2f} after {:.0f} decodings", [self.bleu(folder / "tuned"), decodings]

        done = stage(
            "train.tuning.tune:tune_model",
            model=self.model,
            **files,
            tuning=settings,
            language="en",
            seed=1,
            run=1,
            out=folder / "weights",
            threads=THREADS,
        )
        yield Row("adika", done, *quality(len(read_json(folder / "weights")["bleu"])))
        if self.root:
            moses = self.moses(installed=True)
            for name, path in zip(("input", "reference"), files.values(), strict=True):
                shutil.copyfile(path, moses.folder / name)
            work = run_mert(moses, settings, 1, THREADS)
            tuned = read_configuration(work / "moses.ini")
            write_json(folder / "weights", {"weights": tuned.by_name(tuned.weights)})
            yield Row("mert-moses.pl", moses.last, *quality(len(list(work.glob("run*[0-9].out")))))

    def parsing(self) -> Iterator[Row]:
        """A process for each thread, as in the workflow."""
        outs = [self.folder() / "shard" for _ in range(THREADS)]
        files = {"parser": COMMON / "syntax/parsers/target", "prepared": tuple(COMMON.glob("shards/target.[0-9]*"))}

        def shard(number: int) -> Measured:
            return stage(
                "syntax.annotate:parse_shard",
                **files,
                budget=2_000_000,
                seed=1,
                shard=number,
                shards=THREADS,
                out=outs[number],
            )

        start = time.perf_counter()
        with ThreadPoolExecutor(THREADS) as pool:
            done = in_turn(list(pool.map(shard, range(THREADS))))._replace(seconds=time.perf_counter() - start)
        yield Row("adika", done, "{:,.0f} tokens a second", [tokens_in(block_paths(outs)) / done.seconds])

    def start(self) -> Iterator[Row]:
        line = self.saved(next(read_lines(COMMON / "tune.source")))
        adika("translate", EXPERIMENT / "joint-plus/model", read=line)
        yield Row("adika translate, one line", adika("translate", EXPERIMENT / "joint-plus/model", read=line))
        yield Row("adika --help", measure("-m", "adika", "--help"))


def summed_up(runs: Sequence[Sequence[Row]]) -> Iterator[list[object]]:
    """Each program's median time and memory, and its mean quality."""
    ours = np.median([rows[0].measured.seconds for rows in runs])
    for own in zip(*runs, strict=True):
        seconds, megabytes = np.median([row.measured[1:] for row in own], axis=0)
        quality = own[0].quality.format(*np.mean([row.figures for row in own], axis=0))
        yield [own[0].program, len(own), f"{seconds:.1f}", f"{seconds / ours:.2f}", f"{megabytes:.0f}", quality]


@click.command(help=__doc__)
@click.argument("stages", type=click.Choice(STAGES), nargs=-1)
@click.option("--moses", envvar="MOSES", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option(
    "--text",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help=f"A folder of tokenised text to use in place of the experiment's: {', '.join(TEXTS)}.",
)
@click.option("--runs", type=click.IntRange(1), default=3, show_default=True)
def main(stages: tuple[str, ...], moses: Path | None, text: Path | None, runs: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    with tempfile.TemporaryDirectory() as work:
        if not text:
            prepare(text := Path(work))
        bench = Bench(text, Path(work), moses)
        for name in stages or STAGES:
            rows = list(summed_up([list(getattr(bench, name)()) for _ in range(runs)]))
            publish(f"speed-{name}", ("program", "runs", "seconds", "time_ratio", "megabytes", "quality"), rows)


if __name__ == "__main__":
    main()
