"""The stages that pick each system's median run and score all runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from adika.evaluate.bootstrap import compare
from adika.evaluate.faithfulness import faithfulness
from adika.evaluate.metrics import METRICS, Metric
from adika.evaluate.tables import ALL, HEADER, Row, cells, set_spans, write_scores
from adika.store.model import publish_model
from adika.support.config import Settings
from adika.support.errors import AdikaError, file_name, require_same_length
from adika.support.files import read_lines
from adika.support.progress import note, progress, warn
from adika.train.joining import copy_files
from adika.train.tuning.bleu_tokens import bleu_tokeniser

# Characters a word, on average. Text with more is in a script that does not put blanks between words.
_LONGEST_WORDS = 15


def _scored(hypotheses: Sequence[Path], references: Sequence[Path], tokeniser: str | None) -> Settings:
    scores, signatures = {}, []
    for hypothesis, reference in zip(hypotheses, references, strict=False):
        if wanted := list(read_lines(reference)):
            metrics = {name: Metric(name, wanted, tokeniser) for name in ("bleu-cased", "chrf-cased")}
            found = {name: float(own.corpus_score(list(read_lines(hypothesis)))) for name, own in metrics.items()}
            scores[reference.stem] = {"lines": len(wanted)} | found
            signatures = [own.signature for own in metrics.values()]
    return {"scores": scores, "signatures": signatures}


def choose_run(
    models: Sequence[Path],
    reference: Path,
    weights: Sequence[Path],
    hypotheses: Sequence[Path],
    pieces: Sequence[Path],
    further: Sequence[Path],
    outs: Sequence[Path],
    out_pieces: Path,
    published: Path,
    languages: list[str],
    references: Sequence[Path] = (),
    data: Sequence[Settings] = (),
) -> None:
    """Publish the run of median tune BLEU, the lower of two. The inputs go by run, and a run's first set is tune.

    The model records its `data`, and its scores against each set's `references`.
    """
    runs = [hypotheses[start : start + len(outs)] for start in range(0, len(hypotheses), len(outs))]
    lines = list(read_lines(reference))
    bleu = Metric("bleu", lines, tokeniser := bleu_tokeniser(languages[1], lines))
    scores = [bleu.corpus_score(list(read_lines(run[0]))) for run in runs]
    median = np.argsort(scores, kind="stable")[(len(runs) - 1) // 2]
    each = len(further) // len(runs)
    about = {"data": list(data)} | _scored(runs[median], references, tokeniser)
    publish_model(models[median], weights[median], published.parent, further[each * median :][:each], languages, about)
    published.touch()
    copy_files([*runs[median], pieces[median]], [*outs, out_pieces])


def score_runs(
    runs: Mapping[str, Sequence[Sequence[str]]],
    references: Sequence[str],
    spans: Mapping[str, slice],
    language: str,
    bootstrap: dict[str, int],
) -> tuple[list[Row], dict[str, str]]:
    """Rows for each span of lines, and the metrics' signatures."""
    rows: list[Row] = []
    signatures, tokeniser = {}, bleu_tokeniser(language, references)
    text = " ".join(references)
    if not tokeniser and len(text) > _LONGEST_WORDS * len(text.split()):
        warn("The reference has few blanks, and sacrebleu has no tokeniser for its language: go by chrF, not BLEU.")
    for name in METRICS:
        metric = Metric(name, references, tokeniser)
        signatures[name] = metric.signature
        statistics = {system: np.stack([metric.statistics(run) for run in own]) for system, own in runs.items()}
        for part, span in progress(spans.items(), name):
            chosen = {system: own[:, span] for system, own in statistics.items()}
            for row in compare(chosen, metric.scores, bootstrap, vectorised=True):
                # Student's interval for two runs can reach past the scale.
                rows.append(
                    row | {"set": part, "metric": name, "low": max(row["low"], 0), "high": min(row["high"], 100)}
                )
    return rows, signatures


def score_systems(
    systems: Sequence[str],
    baseline: str,
    sets: Sequence[str],
    sources: Sequence[Path],
    references: Sequence[Path],
    hypotheses: Sequence[Path],
    bootstrap: dict[str, int],
    out: Path,
    details: Path,
    language: str = "",
) -> None:
    """`hypotheses` is by system, then run, then set. `details` also gets gains, runs, signatures and faithfulness."""
    files = np.array(hypotheses, object).reshape(len(systems), -1, len(sets))
    runs = {
        system: [[line for path in run for line in read_lines(path)] for run in own]
        for system, own in zip(systems, files, strict=True)
    }
    lines = [list(read_lines(path)) for path in references]
    joined = [line for reference in lines for line in reference]
    rows, signatures = score_runs(runs, joined, spans := set_spans(sets, lines), language, bootstrap)
    given, tests = [line for path in sources for line in read_lines(path)], spans[ALL]
    kept = {name: faithfulness(given[tests], joined[tests], [run[tests] for run in own]) for name, own in runs.items()}
    write_scores(out, details, rows, baseline, **bootstrap, signatures=signatures, faithfulness=kept)


def score_files(
    reference: Path, systems: Sequence[Sequence[Path]], language: str, bootstrap: dict[str, int]
) -> list[list[str]]:
    """A table, with its header, that compares each system's runs with the first system's."""
    references = list(read_lines(reference))
    if not references:
        raise AdikaError(f"{file_name(reference)} has no lines")
    runs: dict[str, list[list[str]]] = {}
    for paths in systems:
        name = " ".join(str(paths[0]).split())
        while name in runs:
            name += " (again)"
        runs[name] = [list(read_lines(path)) for path in paths]
        require_same_length((reference, len(references)), *zip(paths, map(len, runs[name]), strict=True))
    rows, signatures = score_runs(runs, references, {ALL: slice(None)}, language, bootstrap)
    for name, signature in signatures.items():
        note(f"{name}: {signature}")
    return [list(HEADER), *cells(rows, next(iter(runs)))]
