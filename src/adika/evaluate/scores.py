"""The stages that pick each system's median run and score all runs."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from adika.evaluate.bootstrap import interval, p_value, resample
from adika.evaluate.metrics import METRICS, Metric
from adika.support.files import read_lines, staged, write_json, write_table
from adika.support.progress import progress
from adika.translate.folder import copy_with_weights

TUNE, ALL = "tune", "all"


def choose_run(
    model: Path,
    reference: Path,
    weights: Sequence[Path],
    hypotheses: Sequence[Path],
    outs: Sequence[Path],
    out_model: Path,
) -> None:
    """Publish the run of median tune BLEU, the lower of two. `hypotheses` is by run, then set, with tune first."""
    runs = [hypotheses[start : start + len(outs)] for start in range(0, len(hypotheses), len(outs))]
    bleu = Metric("bleu", list(read_lines(reference)))
    scores = [bleu.corpus_score(list(read_lines(run[0]))) for run in runs]
    median = np.argsort(scores, kind="stable")[(len(runs) - 1) // 2]
    copy_with_weights(model, weights[median], out_model)
    for hypothesis, out in zip(runs[median], outs, strict=True):
        with staged(out) as partial:
            shutil.copyfile(hypothesis, partial)


def score_systems(
    systems: Sequence[str],
    baseline: str,
    sets: Sequence[str],
    references: Sequence[Path],
    hypotheses: Sequence[Path],
    resamples: int,
    seed: int,
    out: Path,
    details: Path,
) -> None:
    """`hypotheses` is by system, then run, then set. `details` also gets gains, runs and signatures."""
    files = np.array(hypotheses, object).reshape(len(systems), -1, len(sets))
    lines = [list(read_lines(path)) for path in references]
    edges = np.cumsum([0, *map(len, lines)])
    # Tune comes first, so the test sets are all that follows it.
    spans = {name: slice(*edges[place : place + 2]) for place, name in enumerate(sets)} | {ALL: slice(edges[1], None)}
    rows, signatures = [], {}
    for name in METRICS:
        metric = Metric(name, [line for reference in lines for line in reference])
        signatures[name] = metric.signature
        statistics = {
            system: np.stack([metric.statistics([line for path in run for line in read_lines(path)]) for run in runs])
            for system, runs in zip(systems, files, strict=True)
        }
        for part, span in progress(spans.items(), name):
            estimates = resample(
                {system: statistics[system][:, span] for system in systems}, metric.score, resamples, seed
            )
            for system, estimate in estimates.items():
                low, high = interval(estimate.samples)
                row = {
                    "system": system,
                    "set": part,
                    "metric": name,
                    "value": estimate.value,
                    "low": low,
                    "high": high,
                    "runs": estimate.runs,
                }
                if system != baseline:
                    base = estimates[baseline]
                    row["gain"], row["p"] = estimate.value - base.value, p_value(estimate, base)
                    row["gain_low"], row["gain_high"] = interval(estimate.samples - base.samples)
                rows.append(row)
    write_json(details, {"baseline": baseline, "resamples": resamples, "signatures": signatures, "scores": rows})
    table = (
        [
            row["system"],
            row["set"],
            row["metric"],
            *(f"{row[key]:.2f}" for key in ("value", "low", "high")),
            f"{row['p']:.4f}" if "p" in row else "",
        ]
        for row in sorted(rows, key=lambda row: systems.index(row["system"]))
    )
    write_table(out, ("system", "set", "metric", "value", "low", "high", "p"), table)
