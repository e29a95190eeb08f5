"""Time, memory and disk of the workflow on large text. The generated text is kept in data/generated/.

`bigrams` prepares 120M and 1.2B generated words, and counts their adjacent bigrams. `allsides` only prepares that.
`model` makes lug-en's `joint-plus` with 300M generated words more. `lmplz` sets `adika lm` beside that program.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil
import yaml
from generating import write_prose
from measure import THREADS, publish, run

from adika.support.threads import ordered_map

GENERATED, FILE = Path("data/generated"), 20_000_000
HEADER = "words", "minutes", "millions_a_second", "gigabytes", "disk"


def generated(words: int) -> dict[str, str]:
    """A config's part."""
    paths = [GENERATED / f"{number:03}.txt" for number in range(words // FILE)]
    missing = [(path, FILE, seed) for seed, path in enumerate(paths, 1) if not path.exists()]
    list(ordered_map(lambda own: write_prose(*own), missing, THREADS))
    (folder := GENERATED / str(words)).mkdir(exist_ok=True)
    for path in (path for path in paths if not (folder / path.name).exists()):
        (folder / path.name).hardlink_to(path)
    return {"files": str(folder)}


def memory_of(process: psutil.Process) -> int:
    """Of it and all that it started, with mapped files."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for own in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += own.memory_info().rss
    return total


def workflow(words: int, texts: list[dict[str, str]], target: str) -> list[str]:
    """Make a file of lug-en, with these as its target text. Only for a model is the tokeniser timed too."""
    news = yaml.safe_load(Path("config/news.yaml").read_text())
    config = news["pairs"]["lug-en"] | {
        "experiment": "large",
        "systems": ["joint-plus", "joint"],
        "clean": news["clean"],
    }
    config |= {"monolingual": config["monolingual"] | {"target": texts}, "tuning": {"runs": 1}}
    shutil.rmtree("results/large", ignore_errors=True)
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump(config, file)
        command = [sys.executable, "-m", "snakemake", "--cores", str(THREADS), "--configfile", file.name, "--"]
        first = (
            ["data/mafand", "data/masakhanews"] if "model" in target else ["results/large/common/splitter.target.json"]
        )
        run(*command, *first)
        used, start, memory, disk = shutil.disk_usage(".").used, time.perf_counter(), 0, 0
        process = psutil.Popen([*command, f"results/large/{target}"], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            memory, disk = max(memory, memory_of(process)), max(disk, shutil.disk_usage(".").used - used)
            time.sleep(0.25)
    if process.returncode:
        sys.exit(f"failed: {target}")
    seconds = time.perf_counter() - start
    return [str(words), *(f"{own:.2f}" for own in (seconds / 60, words / seconds / 1e6, memory / 1e9, disk / 1e9))]


def beside_lmplz(program: str) -> list[list[str]]:
    """Both make a 5-gram model of 100M words, pruned as the workflow's is. lmplz gets the memory that adika took."""
    with tempfile.TemporaryDirectory(dir=GENERATED) as name:
        with (text := Path(name, "text")).open("wb") as stream:
            stream.writelines(path.read_bytes() for path in sorted(Path(generated(100_000_000)["files"]).iterdir()))
        into = "bash", "-o", "pipefail", "-c", f'"$@" > {name}/arpa && head -6 {name}/arpa', "-"
        ours = run(*into, sys.executable, "-m", "adika", "lm", "--prune", "0,0,1", "--threads", THREADS, read=text)
        limit = f"{ours.megabytes:.0f}M"
        theirs = run(*into, program, "-o", 5, "--prune", 0, 0, 1, "-S", limit, "-T", name, read=text)
    if ours.output != theirs.output:
        sys.exit(f"the numbers of n-grams differ:\n{ours.output}{theirs.output}")
    found = {"adika": ours, "lmplz": theirs}.items()
    return [
        [name, f"{own.seconds:.0f}", f"{own.seconds / ours.seconds:.1f}", f"{own.megabytes:.0f}"] for name, own in found
    ]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["allsides", "bigrams", "model", "lmplz"]))
def main(parts: tuple[str, ...]) -> None:
    parts = parts or ("allsides", "bigrams", "model", "lmplz")
    news = yaml.safe_load(Path("config/news.yaml").read_text())["pairs"]["lug-en"]["monolingual"]["target"]
    if "allsides" in parts:
        publish("large-allsides", HEADER, [workflow(36_000_000, news[1:], "common/monolingual.target")])
    if "bigrams" in parts:
        sizes, target = (120_000_000, 1_200_000_000), "common/bigrams/adjacent.target.npz"
        publish("large-bigrams", HEADER, [workflow(words, [generated(words)], target) for words in sizes])
    if "model" in parts:
        texts = [news[0], generated(300_000_000)]
        publish("large-model", HEADER, [workflow(300_000_000, texts, "joint-plus/model")])
    if "lmplz" in parts and (program := shutil.which("lmplz")):
        publish("large-lmplz", ("program", "seconds", "ratio", "megabytes"), beside_lmplz(program))


if __name__ == "__main__":
    main()
