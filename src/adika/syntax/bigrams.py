"""Typed dependency bigrams, head first."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.data.bigrams import Bigrams, count_pairs, write_bigrams
from adika.data.tally import write_tally
from adika.data.thinning import thinned_text
from adika.support.arrays import rows_of
from adika.support.jit import Array
from adika.syntax.shards import read_shards
from adika.syntax.trees import LABELS, TAGS, Parse
from adika.text.arrays import Text
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser

Patterns = Mapping[str, Mapping[str, Any]]


def _among(values: Array, names: Sequence[str], wanted: Sequence[str] | None) -> Array:
    return np.isin(values, [names.index(name) for name in wanted or names])


def dependency_bigrams(text: Text, parse: Parse, patterns: Patterns, vocabulary: int) -> Bigrams:
    """Count the arcs that fit each type's pattern. An arc over a lost word is left out: that word may be the head."""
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
    return count_pairs(text, places, vocabulary)


def count_dependencies(
    shards: Sequence[Path],
    tokeniser: Tokeniser,
    patterns: Patterns,
    vocabulary: int,
    thinning: dict[str, Any],
    out: Path,
    tally: Path,
) -> None:
    text, parse = read_shards(shards)
    bigrams = dependency_bigrams(thinned_text(text.respelled(tokeniser.lower), **thinning), parse, patterns, vocabulary)
    write_bigrams(out, bigrams)
    counts = {"tokens parsed": len(text.ids)}
    counts |= {f"{kind} bigrams": int(pairs.sum()) for kind, pairs in bigrams.counts.items()}
    write_tally(tally, {("monolingual", step): count for step, count in counts.items()})
