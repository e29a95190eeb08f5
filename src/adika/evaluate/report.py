"""The report: one HTML file that needs no other."""

import base64
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.evaluate.changes import SCORES
from adika.evaluate.closing import closing
from adika.evaluate.explore import LIMITS
from adika.evaluate.faithfulness import MEASURES
from adika.evaluate.main_table import as_latex, main_table
from adika.evaluate.metrics import led_by
from adika.evaluate.page import render_page
from adika.evaluate.plots import comparison_plot, iteration_plot, likelihood_plot
from adika.evaluate.pretrained import CAVEAT, pretrained_summary
from adika.evaluate.sections import Section
from adika.evaluate.syntax import syntax_summary
from adika.evaluate.tables import ALL, TITLES, by_key
from adika.evaluate.verdicts import verdict, verdicts
from adika.support.files import read_json, read_lines, read_table, write_lines, write_table

_SAMPLES = 4
# The first shows what systems owe to their links' direction, and not to their data. The second is the peer to beat.
_CONTROLS = "one-direction", "eflomal"


def _samples(columns: Mapping[str, Path], rng: np.random.Generator) -> list[tuple[int, dict[str, str]]]:
    """Lines drawn at random, not picked, with their numbers."""
    lines = list(zip(*map(read_lines, columns.values()), strict=True))
    drawn = sorted(rng.permutation(len(lines))[:_SAMPLES].tolist())
    return [(line + 1, dict(zip(columns, lines[line], strict=True))) for line in drawn]


def _study(summary: Path) -> dict[str, Any]:
    return read_json(summary) | {"plot": summary.with_name("plot.svg").read_text(encoding="utf-8")}


def stage_costs(folder: Path, systems: Sequence[str]) -> list[dict[str, Any]]:
    """Sum Snakemake's benchmark files, RULE/[SYSTEM/]JOB.tsv, by rule, in the order that the rules ran."""
    jobs: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for path in sorted(folder.rglob("*.tsv"), key=lambda path: path.stat().st_mtime):
        rule, *system, _ = path.relative_to(folder).parts
        if set(system) <= set(systems):
            jobs[rule] += read_table(path)
    return [
        {
            "rule": rule,
            "jobs": len(rows),
            "seconds": sum(float(row["s"]) for row in rows),
            "megabytes": max((float(row["max_rss"]) for row in rows if row["max_rss"][0].isdigit()), default=0),
        }
        for rule, rows in jobs.items()
    ]


def write_report(
    shown: Mapping[str, Any],
    systems: Sequence[str],
    sets: Sequence[str],
    placebos: Mapping[str, str | None],
    pretrained: Sequence[str],
    headline: str,
    seed: int,
    template: Sequence[Path],
    scores: Path,
    words: Path,
    studies: Sequence[Path],
    tallies: Sequence[Path],
    likelihoods: Sequence[Path],
    rounds: Sequence[Path],
    sources: Sequence[Path],
    references: Sequence[Path],
    hypotheses: Sequence[Path],
    parsers: Sequence[Path],
    examples: Sequence[Path],
    bigrams: Sequence[Path],
    check: Path,
    views: Path,
    changes: Sequence[Path],
    models: Sequence[Path],
    weights: Sequence[Path],
    out: Path,
    summary: Path,
) -> None:
    """`hypotheses` is by system, then set. The first template includes the rest.

    `pretrained` are the systems that are given pretrained models, and `models` and `weights` are theirs.
    """
    details, lexicons = read_json(scores), read_json(words)
    table = by_key(details["scores"] + lexicons["scores"])
    metrics = led_by(headline) if hypotheses else list(dict.fromkeys(row["metric"] for row in details["scores"]))
    leading = {system: table[system, ALL, metrics[0]] for system in systems}
    said = list(verdicts(leading, details["baseline"], placebos))
    others = {name: row for name, row in leading.items() if name != details["baseline"]}
    for control in (name for name in _CONTROLS if name in others):
        said += verdicts(others, control, placebos)
    said += [verdict(leading[name], own) for name, own in placebos.items() if own and own != details["baseline"]]
    since = [Section(*own) for path in changes for own in read_json(path)]
    rng = np.random.default_rng(seed)
    samples = {}
    for place, name in list(enumerate(sets))[1:] if hypotheses else ():
        columns = {"(source)": sources[place], "(reference)": references[place]}
        samples[name] = _samples(columns | dict(zip(systems, hypotheses[place :: len(sets)], strict=True)), rng)
    main = main_table(table, systems, sets[1:], metrics, details["baseline"], pretrained)
    write_table(tsv := out.with_name("table.tsv"), main[0], main[1:])
    write_lines(latex := out.with_name("table.tex"), as_latex(main))
    page = render_page(
        template[0],
        **shown,
        systems=systems,
        sets=[ALL, *sets[1:], sets[0]],
        details=details,
        table=table,
        metrics={metric: TITLES[metric] for metric in metrics},
        verdicts=said,
        measures=MEASURES,
        changes=since,
        comparison=comparison_plot(list(leading.values()), details["baseline"]),
        iterations=iteration_plot(details["curves"], systems) if "curves" in details else None,
        likelihood=likelihood_plot(dict(zip(systems, map(read_table, likelihoods), strict=True))),
        words=lexicons,
        studies={path.parent.name: _study(path) for path in studies},
        rounds={path.parent.name: list(read_table(path)) for path in rounds},
        samples=samples,
        check=list(read_lines(check)),
        views=base64.b64encode(views.read_bytes()).decode(),
        limits=LIMITS,
        exports={path.name: path.read_text(encoding="utf-8") for path in (latex, tsv)},
        main=main,
        pretrained=pretrained,
        caveat=CAVEAT,
        rescoring=pretrained_summary(pretrained, models, weights),
        syntax=syntax_summary(parsers, examples, bigrams),
        tallies=[(path.name.removesuffix(".tally.tsv"), row) for path in tallies for row in read_table(path)],
        stages=stage_costs(out.with_name("benchmarks"), systems),
    )
    write_lines(out, [page])
    apart = [f"With pretrained models: {', '.join(pretrained)}. {CAVEAT}"] * bool(pretrained)
    write_lines(summary, closing(details, metrics, apart, [own for own in since if own.title == SCORES], out))
