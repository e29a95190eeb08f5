"""Tune score against time, by the width of the search, for each direction that `news` and `mg-en` have finished.

Scores are means over directions and tuning runs. Time is the processor's, from raw text to raw text.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from measure import RESULTS, publish

from adika.evaluate.metrics import Metric
from adika.support.files import read_lines
from adika.support.progress import progress
from adika.translate.translator import Job, Passage, Translator

POP_LIMITS = 30, 60, 120, 200, 400


def measured(weights: Path) -> list[list[float]]:
    system = weights.parents[2]
    sources, references = (list(read_lines(system.parent / f"common/tune.{side}")) for side in ("source", "target"))
    translator, passages = (
        Translator(system / "untuned", 1, weights=weights),
        [Passage(own, Path(), 0) for own in sources],
    )
    list(translator.translate(passages, Job()))
    metrics, words, rows = [Metric(name, references) for name in ("bleu", "chrf")], len(" ".join(sources).split()), []
    for limit in POP_LIMITS:
        translator.configuration, start = replace(translator.configuration, pop_limit=limit), time.process_time()
        found = [own.best.text for own in translator.translate(passages, Job())]
        rows.append([1000 * (time.process_time() - start) / words, *(own.corpus_score(found) for own in metrics)])
    return rows


def main() -> None:
    folders = [*sorted(Path("results/news").glob("*/joint-plus")), Path("results/mg-en/joint-plus")]
    runs = {folder.parent.name: own for folder in folders if (own := sorted(folder.glob("runs/*/weights.json")))}
    found = {name: np.mean(list(map(measured, own)), axis=0) for name, own in progress(runs.items(), "directions")}
    found["mean"] = np.mean(list(found.values()), axis=0)
    rows = [
        [name, limit, *(f"{value:.2f}" for value in row)]
        for name, own in found.items()
        for limit, row in zip(POP_LIMITS, own, strict=True)
    ]
    publish("search", ("direction", "pop_limit", "seconds", "bleu", "chrf"), rows)
    axes = (figure := Figure()).subplots()
    for name, own in found.items():
        axes.plot(own[:, 0], (own - own[-1])[:, 1:].mean(axis=1), marker="o", label=name)
    axes.set(xscale="log", xlabel="Seconds for 1,000 words", ylabel="Mean of BLEU and chrF, less the widest search's")
    axes.legend()
    figure.savefig(RESULTS / "search.svg")


if __name__ == "__main__":
    main()
