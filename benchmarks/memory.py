"""What the translation memory gives. Needs `make news` and config/books.yaml; an argument names other results.

For `news` it translates the test sets. Training leaves out all pairs that share ten words in a row with those, so few
have a near match. So it also drafts three further books of the Bible with the models of `books`, as a translator would.
Thresholds were chosen on the tune sets of `news`, and on Mark, Numbers and 1 Chronicles.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml
from measure import THREADS, publish

from adika.data.parts import Part
from adika.evaluate.metrics import Metric
from adika.store.examples import read_examples
from adika.support.files import read_lines
from adika.translate.fuzzy import Pairs
from adika.translate.translator import Job, Passage, Translator
from adika.workflow.pairs import Plan

NEAR, BOOKS = 0.7, ("2ch", "deu", "joh")
SIDES = ("source", "target")


def test_pairs(direction: Path) -> list[tuple[str, ...]]:
    if direction.parent.name == "news":
        return list(zip(*(read_lines(direction / f"common/mafand.{side}") for side in SIDES), strict=True))
    experiment = Plan(yaml.safe_load(Path("config/books.yaml").read_text())).directions[direction.name]
    [given] = experiment.config["test"]["ruth"]
    parts = [given | {side: given[side].replace("rut", book) for side in SIDES} for book in BOOKS]
    return [
        tuple(" ".join(side.split()) for side in pair)
        for own in experiment.parts(parts)
        for pair in Part(**own).pairs()
    ]


def translated(translator: Translator, lines: list[str]) -> Iterator[str]:
    return (own.best.text for own in translator.translate([Passage(line, Path(), 1) for line in lines], Job()))


def as_written(translator: Translator) -> tuple[int, int]:
    """How many training sentences have one translation, and how many of them come back so."""
    found = defaultdict(set)
    for own in (own for own in read_examples(translator.folder.examples) if own.written_source):
        found[own.written_source].add(own.written_target)
    single = {source: targets for source, targets in found.items() if len(targets) == 1}
    return len(single), sum(
        own in targets for own, targets in zip(translated(translator, [*single]), single.values(), strict=True)
    )


def measured(model: Path) -> list[object]:
    translator, direction = Translator(model, THREADS), model.parents[1]
    sources, references = map(list, zip(*test_pairs(direction), strict=True))
    counts, near = (
        as_written(translator),
        [own and own.score > NEAR - 1e-9 for own in map(translator.memory.nearest, sources)],
    )
    outcomes = list(translator.translate([Passage(line, Path(), 1) for line in sources], Job()))
    after = [own.best.text for own in outcomes]
    # No other line can differ.
    used = [at for at, own in enumerate(outcomes) if any(word.origin == "memory" for word in own.best.words)]
    translator.memory._trained = Pairs.of((), translator.tokenisers)
    again = dict(zip(used, translated(translator, [sources[at] for at in used]), strict=True))
    before, row = [again.get(at, own) for at, own in enumerate(after)], [direction.parent.name, direction.name, *counts]
    for wanted in (True, False):
        lines = [at for at, own in enumerate(near) if bool(own) == wanted]
        metric = Metric("chrf-cased", [references[at] for at in lines]) if lines else None
        scores = [metric.corpus_score([own[at] for at in lines]) if metric else 0 for own in (before, after)]
        row += [len(lines), *(f"{own:.2f}" for own in scores)]
    return row


if __name__ == "__main__":
    results = Path(*sys.argv[1:] or ["results"])
    models = [*sorted(results.glob("news/*/joint-plus/model")), *sorted(results.glob("books/*/*/model"))]
    header = ["experiment", "direction", "single", "as_written"]
    header += [f"{kind}{ending}" for kind in ("near", "rest") for ending in ("", "_before", "_after")]
    publish("memory", header, list(map(measured, models)))
