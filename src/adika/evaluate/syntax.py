"""What the report shows of trees and bigrams."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from adika.data.bigrams import read_bigrams
from adika.support.files import read_json, read_table
from adika.syntax.trees import Tree, Word
from adika.text.marks import HYPHEN

_COMMONEST = 8
# Pixels
_LETTER, _MARGIN, _LEVEL, _BETWEEN = 8, 18, 17, 110


def _commonest(paths: Sequence[Path]) -> dict[str, list[list[tuple[str, int]]]]:
    """For each type, each language's commonest bigrams with their counts."""
    found: dict[str, list[list[tuple[str, int]]]] = {}
    for words, counts in map(read_bigrams, paths):
        for kind, matrix in counts.items():
            pairs = matrix.tocoo()
            best = np.argsort(-pairs.data, kind="stable")[:_COMMONEST]
            listed = [(f"{words[pairs.row[at]]} {words[pairs.col[at]]}", int(pairs.data[at])) for at in best]
            found.setdefault(kind, []).append(listed)
    return found


def _lay_out(tree: Tree) -> list[dict[str, Any]]:
    """Each word with its centre, its head's centre, and the height of an arc that clears those inside it."""
    widths = np.array([_LETTER * max(len(word.form), 5) + _MARGIN for word in tree])
    centres = (np.cumsum(widths) - widths / 2).tolist()
    spans = {place: sorted((place, word.head - 1)) for place, word in enumerate(tree) if word.head > 0}
    heights: dict[int, int] = {}
    for place, (left, right) in sorted(spans.items(), key=lambda span: span[1][1] - span[1][0]):
        inside = [height for other, height in heights.items() if left <= spans[other][0] and spans[other][1] <= right]
        heights[place] = max(inside, default=0) + _LEVEL
    return [
        word._asdict()
        | {"form": "-" if word.form == HYPHEN else word.form, "x": centres[place], "width": int(widths[place])}
        | {"head_x": centres[max(word.head - 1, 0)], "height": heights.get(place, 0)}
        for place, word in enumerate(tree)
    ]


def _drawing(example: dict[str, Any]) -> dict[str, Any]:
    """The target tree above, the projected tree below, and the links between."""
    target, source = (_lay_out([Word(*word) for word in example[side]]) for side in ("target", "source"))
    top = max(word["height"] for word in target) + 2 * _LEVEL
    return {
        "target": target,
        "source": source,
        "links": [(source[own]["x"], target[other]["x"]) for own, other in example["links"]],
        "top": top,
        "bottom": top + _BETWEEN,
        "width": max(sum(word["width"] for word in side) for side in (target, source)),
        "height": top + _BETWEEN + max(word["height"] for word in source) + 2 * _LEVEL,
    }


def syntax_summary(scores: Sequence[Path], examples: Sequence[Path], bigrams: Sequence[Path]) -> dict[str, Any]:
    table: dict[tuple[str, str], dict[str, str]] = {}
    for row in (row for path in scores for row in read_table(path)):
        table.setdefault((row["set"], row["parser"]), {})[row["metric"]] = row["value"]
    sets = [name for name, _ in table]
    return {
        "scores": sorted(table.items(), key=lambda item: sets.index(item[0][0])),
        "drawings": [_drawing(example) for path in examples for example in read_json(path)],
        "bigrams": _commonest(bigrams),
    }
