"""Tagging and attachment scores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adika.support.arrays import rows_of
from adika.support.files import write_table
from adika.syntax.conllu import read_trees
from adika.syntax.trees import UNKNOWN, Parse, as_arrays


def parser_scores(gold: Parse, found: Parse) -> Iterator[tuple[str, float]]:
    """Percentages over all the tokens, punctuation too, for which the gold has that kind of answer."""
    attached = gold.heads == found.heads
    for metric, known, right in (
        ("upos", gold.tags, gold.tags == found.tags),
        ("uas", gold.heads, attached),
        ("las", gold.labels, attached & (gold.labels == found.labels)),
    ):
        if (known != UNKNOWN).any():
            yield metric, 100 * float(right[known != UNKNOWN].mean())


def branching(offsets: Sequence[int]) -> dict[str, Parse]:
    """The two chains: each word hangs from the next, or from the one before."""
    starts = np.asarray(offsets)
    sentence = rows_of(starts)
    position = np.arange(starts[-1]) - starts[sentence]
    none = np.full(len(position), UNKNOWN)
    following = np.where(position + 1 < np.diff(starts)[sentence], position + 2, 0)
    return {"left-branching": Parse(none, following, none), "right-branching": Parse(none, position, none)}


def score_parsers(tests: Sequence[tuple[str, str]], golds: Sequence[Path], parsed: Sequence[Path], out: Path) -> None:
    """`tests` gives the parser and the set of each pair of files. Each set also gets the two baselines' UAS."""
    rows = []
    baselines: dict[tuple[str, str, str], float] = {}
    for (parser, name), gold_path, path in zip(tests, golds, parsed, strict=True):
        text, gold = as_arrays(read_trees(gold_path))
        rows += [(parser, name, *score) for score in parser_scores(gold, as_arrays(read_trees(path))[1])]
        for chain, parse in branching(text.offsets.tolist()).items():
            baselines |= {
                (chain, name, metric): value for metric, value in parser_scores(gold, parse) if metric == "uas"
            }
    rows += [(*key, value) for key, value in baselines.items()]
    write_table(out, ("parser", "set", "metric", "value"), ((*row[:3], f"{row[3]:.2f}") for row in rows))
