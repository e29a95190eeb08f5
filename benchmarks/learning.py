"""What `adika learn` gains beside a full run, and its time. Needs `make news`; any arguments choose directions.

Both are given the first half of a test set, and are scored on the second. The full run has as many tuning runs as
`make news` had, and like it is scored by the model that it publishes.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml
from measure import THREADS, publish

import adika
from adika.evaluate.metrics import Metric
from adika.support.files import read_lines, share, write_lines
from adika.workflow.pairs import Plan

SIDES = ("source", "target")
NEWS, AGAIN = Path("results/news"), Path("results/news-halves")


def full_run(direction: str, halves: list[list[tuple[str, str]]]) -> Path:
    config = Plan(yaml.safe_load(Path("config/news.yaml").read_text())).directions[direction].config
    first, second = ({side: str(AGAIN / f"text/{direction}.{half}.{side}") for side in SIDES} for half in (1, 2))
    for part, pairs in zip((first, second), halves, strict=True):
        for name, lines in zip(part.values(), zip(*pairs, strict=True), strict=True):
            write_lines(Path(name), lines)
    runs = len(list((NEWS / direction).glob("joint-plus/runs/*/weights.json")))
    config |= {"experiment": f"{AGAIN.name}-{direction}", "systems": ["joint-plus"], "test": {"second": [second]}}
    config |= {"train": [*config["train"], first], "tuning": config["tuning"] | {"runs": runs}}
    (path := AGAIN / f"{direction}.yaml").write_text(yaml.safe_dump(config))
    model = Path("results", config["experiment"], "joint-plus/model")
    subprocess.run([sys.executable, "-m", "adika", "run", model, "--configfile", path], check=True, stdout=sys.stderr)
    return model


def measured(direction: str, scratch: Path) -> list[float]:
    pairs = list(zip(*(read_lines(NEWS / direction / f"common/mafand.{side}") for side in SIDES), strict=True))
    first, second = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
    metric, sources = Metric("chrf-cased", [target for _, target in second]), [source for source, _ in second]
    full = metric.corpus_score(list(read_lines(full_run(direction, [first, second]).with_name("second.hyp"))))
    model = shutil.copytree(NEWS / direction / "joint-plus/model", scratch / direction, copy_function=share)
    translator = adika.Translator(model, threads=THREADS)
    before, seconds = metric.corpus_score(translator.translate(sources)), []
    for part in (first[:1], first[1:-1], first[-1:]):
        start = time.perf_counter()
        translator.learn(part)
        seconds.append(time.perf_counter() - start)
    return [before, metric.corpus_score(translator.translate(sources)) - before, full - before, seconds[0], seconds[2]]


def main(scratch: Path) -> None:
    directions = sys.argv[1:] or sorted(path.parents[1].name for path in NEWS.glob("*/joint-plus/model"))
    found = {direction: measured(direction, scratch) for direction in directions}
    found["mean"] = np.mean([*found.values()], axis=0).tolist()
    rows = [
        [name, f"{before:.2f}", f"{learned:+.2f}", f"{full:+.2f}", f"{first:.2f}", f"{last:.2f}"]
        for name, (before, learned, full, first, last) in found.items()
    ]
    publish("learning", ("direction", "before", "learn", "full_run", "first_seconds", "last_seconds"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="results") as name:
        main(Path(name))
