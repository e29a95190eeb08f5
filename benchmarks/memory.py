"""What the translation memory gives. Needs `make news` and config/books.yaml; an argument names other results.

For `news` it translates the test sets. Training leaves out all pairs that share ten words in a row with those, so few
have a near match. So it also drafts three further books of the Bible with the models of `books`, as a translator would.
Thresholds were chosen on the tune sets of `news`, and on Mark, Numbers and 1 Chronicles.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import yaml
from measure import THREADS, publish, without_memory

from adika.data.parts import Part
from adika.evaluate.metrics import Metric
from adika.store.examples import read_examples
from adika.support.files import split_words
from adika.translate.rendering import Rendered
from adika.translate.translator import Job, Passage, Translator
from adika.workflow.experiment import Experiment
from adika.workflow.pairs import Plan

NEAR, BOOKS = 0.7, ("2ch", "deu", "joh")
SIDES = ("source", "target")


def pairs_of(experiment: Experiment, parts: Sequence[dict]) -> list[list[str]]:
    pairs = (pair for own in experiment.parts(parts) for pair in Part(**own).pairs())
    return [[" ".join(split_words(side)) for side in pair] for pair in pairs]


def test_parts(experiment: Experiment) -> list[dict]:
    if "mafand" in (sets := experiment.config["test"]):
        return sets["mafand"]
    [given] = sets["ruth"]
    return [given | {side: given[side].replace("rut", book) for side in SIDES} for book in BOOKS]


def translated(translator: Translator, lines: Sequence[str]) -> list[Rendered]:
    return [own.best for own in translator.translate([Passage(line, Path(), 1) for line in lines], Job())]


def as_written(translator: Translator, pairs: Sequence[Sequence[str]]) -> list[int]:
    """The training lines that have one translation; those of them that preparing kept; and those that come back."""
    found = defaultdict(set)
    for source, target in pairs:
        found[source].add(target)
    single = {source: own.pop() for source, own in found.items() if len(own) == 1}
    kept = sorted(single.keys() & {own.written_source for own in read_examples(translator.folder.examples)})
    same = sum(own.text == single[line] for line, own in zip(kept, translated(translator, kept), strict=True))
    return [len(single), len(kept), same]


def measured(model: Path, scratch: Path) -> list[object]:
    name, direction = model.parts[-4:-2]
    experiment = Plan(yaml.safe_load(Path(f"config/{name}.yaml").read_text())).directions[direction]
    translator, (sources, references) = (
        Translator(model, THREADS),
        zip(*pairs_of(experiment, test_parts(experiment)), strict=True),
    )
    row = [name, direction, *as_written(translator, pairs_of(experiment, experiment.config["train"]))]
    after = translated(translator, sources)
    # No other line can differ.
    used = [at for at, own in enumerate(after) if any(word.origin == "memory" for word in own.words)]
    bare = Translator(without_memory(model, scratch / f"{name}-{direction}"), THREADS)
    again = dict(zip(used, translated(bare, [sources[at] for at in used]), strict=True))
    assert not any(word.origin == "memory" for own in again.values() for word in own.words)
    before = [again.get(at, own) for at, own in enumerate(after)]
    near = [bool(own and own.score > NEAR - 1e-9) for own in map(translator.memory.nearest, sources)]
    for wanted in (True, False):
        lines = [at for at, own in enumerate(near) if own == wanted]
        metric = Metric("chrf-cased", [references[at] for at in lines]) if lines else None
        scores = [metric.corpus_score([own[at].text for at in lines]) if metric else 0 for own in (before, after)]
        row += [len(lines), *(f"{own:.2f}" for own in scores)]
    return row


if __name__ == "__main__":
    results = Path(*sys.argv[1:] or ["results"])
    models = [*sorted(results.glob("news/*/joint-plus/model")), *sorted(results.glob("books/*/*/model"))]
    header = ["experiment", "direction", "single", "kept", "as_written"]
    header += [f"{kind}{ending}" for kind in ("near", "rest") for ending in ("", "_before", "_after")]
    with tempfile.TemporaryDirectory(dir=results) as folder:
        publish("memory", header, [measured(own, Path(folder)) for own in models])
