"""The data behind the report's lexicon search, link matrices and comparison of sentences."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from adika.evaluate.metrics import Metric
from adika.formats.lexicon import read_lexicon
from adika.support.files import read_json, read_lines, write_lines

# What keeps the file to a few megabytes. A system shows this many seen words, and as many unseen ones.
LIMITS = {"words": 30_000, "translations": 5, "least": 0.02, "pairs": 200, "tokens": 40, "sentences": 5000}


def _lexicon(path: Path) -> Iterator[list[Any]]:
    taken: Counter[bool] = Counter()
    for word, group in groupby(read_lexicon(path), key=lambda entry: entry.source):
        best, *others = islice(group, int(LIMITS["translations"]))
        taken[bool(best.seen)] += 1
        if taken[bool(best.seen)] <= LIMITS["words"]:
            shown = [best, *(entry for entry in others if entry.direct >= LIMITS["least"])]
            yield [word, best.seen, [(entry.target, round(entry.direct, 2)) for entry in shown]]


def _chosen(count: int, most: float, seed: int) -> list[int]:
    return sorted(random.Random(seed).sample(range(count), min(count, int(most))))


def _pairs(source: Path, target: Path, links: Sequence[Path], seed: int) -> list[Any]:
    rows = enumerate(zip(*map(read_lines, (source, target, *links)), strict=True), 1)
    short = [
        {"line": line, "source": f, "target": e, "links": own}
        for line, (f, e, *own) in rows
        if f and e and max(f.count(" "), e.count(" ")) < LIMITS["tokens"]
    ]
    return [short[line] for line in _chosen(len(short), LIMITS["pairs"], seed)]


def _sentences(
    sets: Sequence[str], sources: Sequence[Path], references: Sequence[Path], pieces: Sequence[Path], seed: int
) -> list[Any]:
    systems = list(map(read_json, pieces))
    rows: list[dict[str, Any]] = [
        {"set": name, "line": line + 1, "source": f, "reference": e, "pieces": [own[place][line] for own in systems]}
        for place, name in list(enumerate(sets))[1:]
        for line, (f, e) in enumerate(zip(read_lines(sources[place]), read_lines(references[place]), strict=True))
    ]
    rows = [rows[line] for line in _chosen(len(rows), LIMITS["sentences"], seed)]
    chrf = Metric("chrf", [row["reference"] for row in rows])
    totals = [chrf.statistics(["".join(row["pieces"][system]) for row in rows]) for system in range(len(systems))]
    return [row | {"chrf": [round(chrf.score(own[line]), 1) for own in totals]} for line, row in enumerate(rows)]


def gather_views(
    systems: Sequence[str],
    sets: Sequence[str],
    seed: int,
    lexicons: Sequence[Path],
    links: Sequence[Path],
    source: Path,
    target: Path,
    sources: Sequence[Path],
    references: Sequence[Path],
    pieces: Sequence[Path],
    out: Path,
) -> None:
    views = {
        "systems": systems,
        "lexicons": [list(_lexicon(path)) for path in lexicons],
        "pairs": _pairs(source, target, links, seed),
        "sentences": _sentences(sets, sources, references, pieces, seed) if pieces else [],
    }
    write_lines(out, [json.dumps(views, ensure_ascii=False, separators=(",", ":"))])
