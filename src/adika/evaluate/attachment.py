"""Tagging and attachment scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.evaluate.bootstrap import compare, percentage
from adika.support.arrays import rows_of
from adika.support.files import write_json, write_table
from adika.support.jit import Array
from adika.syntax.conllu import read_trees
from adika.syntax.trees import UNKNOWN, Parse, as_arrays


def parser_statistics(gold: Parse, found: Parse, offsets: Array) -> Iterator[tuple[str, Array]]:
    """[sentences, 2] for each metric: the right tokens, among all for which the gold has that kind of answer."""
    attached = gold.heads == found.heads
    for metric, answers, right in (
        ("upos", gold.tags, gold.tags == found.tags),
        ("uas", gold.heads, attached),
        ("las", gold.labels, attached & (gold.labels == found.labels)),
    ):
        if (known := answers != UNKNOWN).any():
            yield metric, np.add.reduceat(np.stack([right & known, known], axis=1), offsets[:-1], dtype=np.int64)


def branching(starts: Array) -> dict[str, Parse]:
    """The two chains: each word hangs from the next, or from the one before."""
    sentence = rows_of(starts)
    position = np.arange(starts[-1]) - starts[sentence]
    none = np.full(len(position), UNKNOWN)
    following = np.where(position + 1 < np.diff(starts)[sentence], position + 2, 0)
    return {"left-branching": Parse(none, following, none), "right-branching": Parse(none, position, none)}


def score_parsers(
    tests: Sequence[tuple[str, str]],
    bootstrap: dict[str, int],
    golds: Sequence[Path],
    parsed: Sequence[Path],
    out: Path,
    details: Path,
) -> None:
    """`tests` gives the parser and the set of each pair of files. Each set also gets the two chains' UAS."""
    statistics: defaultdict[tuple[str, str], dict[str, Array]] = defaultdict(dict)
    for (parser, name), gold_path, path in zip(tests, golds, parsed, strict=True):
        text, gold = as_arrays(read_trees(gold_path))
        chains = branching(text.offsets)
        for system, parse in {parser: as_arrays(read_trees(path))[1], **chains}.items():
            for metric, counts in parser_statistics(gold, parse, text.offsets):
                if metric == "uas" or system not in chains:
                    statistics[name, metric][system] = counts[None]
    rows = [
        row | {"set": name, "metric": metric}
        for (name, metric), by_parser in statistics.items()
        for row in compare(by_parser, percentage, bootstrap)
    ]
    write_json(details, {"scores": rows})
    table = ((row["system"], row["set"], row["metric"], f"{row['value']:.2f}") for row in rows)
    write_table(out, ("parser", "set", "metric", "value"), table)
