"""Typed dependency bigrams, head first."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.data.bigrams import Paired, count_pairs, write_bigrams
from adika.data.shards import block_paths, tokens_in
from adika.data.tally import write_tally
from adika.data.thinning import thinned_block
from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.support.progress import progress
from adika.syntax.shards import read_parsed
from adika.syntax.trees import LABELS, TAGS, Parse
from adika.text.arrays import Text
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser
from adika.text.vocabulary import Vocabulary

Patterns = Mapping[str, Mapping[str, Any]]


def _among(values: Array, names: Sequence[str], wanted: Sequence[str] | None) -> Array:
    return np.isin(values, [names.index(name) for name in wanted or names])


def arcs_of(text: Text, parse: Parse, patterns: Patterns) -> Paired:
    """Those that fit each type's pattern. An arc over a lost word is left out: that word may be the head."""
    dependents = np.flatnonzero(parse.heads > 0)
    heads = text.offsets[rows_of(text.offsets)[dependents]] + parse.heads[dependents] - 1
    lost = np.cumsum(text.ids == text.number(GAP), dtype=np.int32)
    whole = lost[dependents] == lost[heads]
    dependents, heads = dependents[whole], heads[whole]
    places = {}
    for kind, pattern in patterns.items():
        fits = _among(parse.tags[heads], TAGS, pattern.get("head"))
        fits &= _among(parse.tags[dependents], TAGS, pattern.get("dependent"))
        fits &= _among(parse.labels[dependents], LABELS, pattern.get("labels"))
        first, second = heads[fits], dependents[fits]
        places[kind] = (second, first) if pattern.get("turned") else (first, second)
    return text, places


def count_dependencies(
    shards: Sequence[Path],
    tokeniser: Tokeniser,
    patterns: Patterns,
    vocabulary: int,
    thinning: dict[str, Any],
    out: Path,
    tally: Path,
) -> None:
    blocks, words = block_paths(shards), Vocabulary(tokeniser.lower, [GAP])
    total = tokens_in(blocks)

    def read() -> Iterator[Paired]:
        for block, parse in map(read_parsed, progress(blocks, "counting")):
            yield arcs_of(thinned_block(words.read(block), total, **thinning), parse, patterns)

    out.parent.mkdir(parents=True, exist_ok=True)
    write_bigrams(out, bigrams := count_pairs(read, patterns, vocabulary, out.parent))
    counts = {"tokens parsed": total}
    counts |= {f"{kind} bigrams": int(pairs.sum()) for kind, pairs in bigrams.counts.items()}
    write_tally(tally, {("monolingual", step): count for step, count in counts.items()})
