"""Precision, recall, F1 and AER of word links."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.evaluate.bootstrap import compare
from adika.evaluate.tables import set_spans, write_scores
from adika.formats.links import Link, parse_links
from adika.support.files import read_json, read_lines
from adika.support.jit import Array

Sentences = Sequence[Sequence[Link]]


def link_statistics(found: Sentences, gold: Sentences) -> Array:
    """[sentences, 4]: |A|, |S|, |A ∩ S| and |A ∩ P|, where the possible links P include the sure ones S."""
    rows = []
    for own, wanted in zip(found, gold, strict=True):
        links, sure = {link[:2] for link in own}, {link[:2] for link in wanted if link.sure}
        rows.append((len(links), len(sure), len(links & sure), len(links & {link[:2] for link in wanted})))
    return np.array(rows, np.int64).reshape(-1, 4)


def link_scores(totals: Array) -> dict[str, float]:
    """Percentages, as Och and Ney define them: precision on the possible links, and recall on the sure."""
    links, sure, in_sure, in_possible = totals.tolist()
    precision, recall = 100 * in_possible / (links or 1), 100 * in_sure / (sure or 1)
    return {
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / (precision + recall or 1),
        "aer": 100 - 100 * (in_sure + in_possible) / (links + sure or 1),
    }


def _metric(name: str) -> Callable[[Array], float]:
    return lambda totals: link_scores(totals)[name]


def score_alignments(
    systems: Sequence[str],
    baseline: str,
    sets: Sequence[str],
    golds: Sequence[Path],
    links: Sequence[Path],
    histories: Sequence[Path],
    bootstrap: dict[str, int],
    out: Path,
    details: Path,
) -> None:
    """The training text starts with the sets' lines. `details` also gets F1 at each iteration."""
    parts = [[parse_links(path, *line) for line in enumerate(read_lines(path), 1)] for path in golds]
    gold, spans = [line for part in parts for line in part], set_spans(sets, parts)

    def statistics(path: Path, lines: Sequence[str]) -> Array:
        return link_statistics([parse_links(path, *line) for line in enumerate(lines[: len(gold)], 1)], gold)

    def rows(by_system: dict[str, Array], metric: str, **keys: Any) -> list[dict[str, Any]]:
        return [
            row | {"set": name, "metric": metric} | keys
            for name, span in spans.items()
            for row in compare(
                {system: own[None, span] for system, own in by_system.items()}, _metric(metric), bootstrap
            )
        ]

    final = {system: statistics(path, list(read_lines(path))) for system, path in zip(systems, links, strict=True)}
    iterations: dict[tuple[int, str], dict[str, Array]] = {}
    for system, path in zip(systems, histories, strict=True):
        for number, aligner, lines in read_json(path):
            iterations.setdefault((number, aligner), {})[system] = statistics(path, lines)
    curves = [
        row
        for (number, aligner), by_system in sorted(iterations.items())
        for row in rows(by_system, "f1", iteration=number, aligner=aligner)
    ]
    scores = [row for metric in ("f1", "precision", "recall") for row in rows(final, metric)]
    write_scores(out, details, scores, baseline, **bootstrap, curves=curves)
