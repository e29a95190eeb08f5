"""Time, memory and quality of each stage beside each peer that is found. Needs the results of `make run`."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np
from aligners import eflomal, fast_align, mgiza
from measure import THREADS, Measured, adika, in_turn, measure, publish, run, stage
from sacrebleu import corpus_bleu

from adika.data.texts import read_text
from adika.lm.model import score_phrases, word_numbers
from adika.lm.reading import read_model
from adika.store.folder import Folder
from adika.store.ini import read_configuration
from adika.store.model import open_model, publish_model
from adika.support.arrays import offsets_of
from adika.support.config import defaults
from adika.support.files import read_json, read_lines, write_json, write_lines
from adika.support.hashing import hash_words
from adika.syntax.shards import read_shards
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
# The program, what was measured, and the quality of its result.
Row = tuple[str, Measured, str]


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


class Bench:
    """Each stage is a method that yields its rows, with adika's first."""

    def __init__(self, text: Path, work: Path, moses: Path | None) -> None:
        self.text, self.work, self.root = text, work, moses
        self.bitext = text / "train.source", text / "train.target"
        self.tokeniser = work / "tokeniser.json"
        Tokeniser({}).save(self.tokeniser)
        self.sides = "--source", self.bitext[0], "--target", self.bitext[1]

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def saved(self, text: str) -> Path:
        write_lines(path := self.folder() / "text", text.removesuffix("\n").split("\n"))
        return path

    @cached_property
    def language_model(self) -> Path:
        out = self.work / "lm.arpa.gz"
        stage(
            "lm.estimate:build_language_model",
            texts=self.text / "lm.target",
            tokeniser=self.tokeniser,
            out=out,
            threads=THREADS,
            **DEFAULTS["language_model"],
        )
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
            "decoder": DEFAULTS["decoder"] | {"pop_limit": 400},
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
            install(own, open_model(Folder.model(self.model))[0])
        return own

    def bleu(self, model: Path) -> str:
        found = adika("decode", "-f", model / "moses.ini", "-i", self.text / "tune.source").output.split("\n")[:-1]
        references = [list(read_lines(self.text / "tune.target"))]
        return f"tune BLEU {corpus_bleu(found, references, tokenize='none', force=True).score:.2f}"

    def links(self) -> Iterator[Row]:
        for system in ("baseline", "joint-plus"):
            adika("align", "-i", self.saved("a b c ||| x y z\na ||| x\nb ||| y"), "--system", system)
        runs = {f"adika {own}": adika("align", *self.sides, "--system", own) for own in ("baseline", "joint-plus")}
        for peer in (fast_align, eflomal, mgiza):
            if shutil.which(peer.__name__) or find_spec(peer.__name__):
                runs[peer.__name__] = peer(*self.bitext, self.folder())
        for name, done in runs.items():
            yield name, done, self.bleu(self.assembled(self.saved(done.output)))

    def decipherment(self) -> Iterator[Row]:
        step = measure(Path(__file__).with_name("e_steps.py"), COMMON)
        yield "adika, one iteration", step._replace(seconds=float(step.output)), ""
        if find_spec("eflomal"):
            yield "eflomal, a whole run", eflomal(*self.bitext, self.folder()), ""

    def tables(self) -> Iterator[Row]:
        def size(folder: Path) -> str:
            return f"{sum(1 for _ in read_lines(folder / 'phrase-table.gz')):,} pairs"

        self.model  # noqa: B018  (so that the timed run compiles nothing)
        out = self.folder()
        yield (
            "adika",
            adika("phrases", *self.sides, "--links", self.given_links, "--out", out, "--good-turing"),
            size(out),
        )
        if self.root:
            moses = self.moses()
            for name, path in zip(
                ("corpus.f", "corpus.e", "links.given"), (*self.bitext, self.given_links), strict=True
            ):
                (moses.folder / name).symlink_to(path.resolve())
            options = "-reordering", "msd-bidirectional-fe", "-score-options", "--GoodTuring"
            made = train_model(moses, "made", 7, THREADS, *options)
            yield "Moses", moses.last, size(made)

    def perplexity(self, arpa: str) -> str:
        model = read_model(self.saved(arpa))
        lines = [["<s>", *words, "</s>"] for words in read_text(self.text / "tune.target").sentences()]
        words = word_numbers(model, hash_words([word for line in lines for word in line]))
        total = score_phrases(model, words, offsets_of(np.array(list(map(len, lines))))).sum()
        total -= len(lines) * model.unigrams["score"][model.markers[1]]
        return f"perplexity {np.exp(-total / (len(words) - len(lines))):.2f}"

    def lm(self) -> Iterator[Row]:
        adika("lm", read=self.text / "tune.target")
        done = adika("lm", "--order", 5, "--prune", "0,0,1", read=self.text / "lm.target")
        yield "adika", done, self.perplexity(done.output)
        if self.root:
            moses = self.moses()
            moses.run("lmplz", "-o", 5, "--prune", 0, 0, 1, "-S", "2G", "-T", ".", read=str(self.text / "lm.target"))
            yield "lmplz", moses.last, self.perplexity(moses.last.output)

    def decoding(self) -> Iterator[Row]:
        text = self.text / "test.source"
        self.bleu(self.model)
        done = adika("decode", "-f", self.model / "moses.ini", "--n-best", 1, read=text)
        scores = [float(line.rpartition("|||")[2]) for line in done.output.split("\n")[:-1]]
        yield "adika", done, f"mean model score {np.mean(scores):.3f}"
        if self.root:
            moses = self.moses(installed=True)
            moses.run("filter-model-given-input.pl", "filtered", "moses.ini", text)
            flags = "-threads", THREADS, "-v", 0, "-output-hypo-score"
            moses.run("moses", "-f", "filtered/moses.ini", *flags, read=str(text))
            scores = [float(line.split()[0]) for line in moses.last.output.split("\n")[:-1]]
            yield "Moses", moses.last, f"mean model score {np.mean(scores):.3f}"

    def tuning(self) -> Iterator[Row]:
        folder, settings = self.folder(), DEFAULTS["tuning"] | {"metric": "bleu"}
        files = {"source": self.text / "tune.source", "reference": self.text / "tune.target"}

        def quality() -> str:
            publish_model(self.model, folder / "weights", folder / "tuned")
            return self.bleu(folder / "tuned")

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
        yield "adika", done, f"{quality()} after {len(read_json(folder / 'weights')['bleu'])} decodings"
        if self.root:
            moses = self.moses(installed=True)
            for name, path in zip(("input", "reference"), files.values(), strict=True):
                shutil.copyfile(path, moses.folder / name)
            work = run_mert(moses, settings, 1, THREADS)
            tuned = read_configuration(work / "moses.ini")
            write_json(folder / "weights", {"weights": tuned.by_name(tuned.weights)})
            yield "mert-moses.pl", moses.last, f"{quality()} after {len(list(work.glob('run*[0-9].out')))} decodings"

    def parsing(self) -> Iterator[Row]:
        """A process for each thread, as in the workflow."""
        outs = [self.folder() / "shard.npz" for _ in range(THREADS)]
        files = {"parser": COMMON / "syntax/parsers/target", "text": COMMON / "monolingual.target"}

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
        yield "adika", done, f"{len(read_shards(outs)[0].ids) / done.seconds:,.0f} tokens a second"

    def start(self) -> Iterator[Row]:
        line = self.saved(next(read_lines(COMMON / "tune.source")))
        adika("translate", EXPERIMENT / "joint-plus/model", read=line)
        yield "adika translate, one line", adika("translate", EXPERIMENT / "joint-plus/model", read=line), ""
        yield "adika --help", measure("-m", "adika", "--help"), ""


@click.command(help=__doc__)
@click.argument("stages", type=click.Choice(STAGES), nargs=-1)
@click.option("--moses", envvar="MOSES", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option(
    "--text",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help=f"A folder of tokenised text to use in place of the experiment's: {', '.join(TEXTS)}.",
)
def main(stages: tuple[str, ...], moses: Path | None, text: Path | None) -> None:
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    with tempfile.TemporaryDirectory() as work:
        if not text:
            prepare(text := Path(work))
        bench = Bench(text, Path(work), moses)
        for name in stages or STAGES:
            found = list(getattr(bench, name)())
            rows = [
                [
                    program,
                    f"{own.seconds:.1f}",
                    f"{own.seconds / found[0][1].seconds:.2f}",
                    f"{own.megabytes:.0f}",
                    quality,
                ]
                for program, own, quality in found
            ]
            publish(f"speed-{name}", ("program", "seconds", "time_ratio", "megabytes", "quality"), rows)


if __name__ == "__main__":
    main()
