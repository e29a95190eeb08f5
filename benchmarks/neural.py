"""What pretrained models add on the test sets, with the first tuning run's weights, after config/neural.yaml has run.

Directions may be named as arguments. A translation that is newer than its weights is not made again.
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from measure import RESULTS, THREADS, publish
from sacrebleu import corpus_bleu, corpus_chrf

from adika.decode.features.rescoring import Rescorer
from adika.formats.reading import SIDES
from adika.support.files import read_json, read_lines, write_lines
from adika.support.progress import progress
from adika.translate.translator import Job, Passage, Translator

# With its rescorers off, joint-plus-neural is joint-plus-taught.
SYSTEMS = {
    "plain": ("joint-plus", True),
    "reverse": ("joint-plus-reverse", True),
    "taught": ("joint-plus-neural", False),
    "neural": ("joint-plus-neural", True),
}
TEST_SETS = {"mg-en": ["gv", "ntrex", "web"]}
HEADER = "direction", "set", *SYSTEMS, "chrf_gain", "length", "oracle_gain"


def translations(folder: Path, name: str, sources: list[str]) -> list[str]:
    (system, rescores), kept = SYSTEMS[name], RESULTS / "neural" / f"{folder.name}.{name}"
    weights = folder / system / "runs/1/weights.json"
    if not kept.exists() or kept.stat().st_mtime < weights.stat().st_mtime:
        translator = Translator(folder / system / "untuned", THREADS, weights=weights)
        features = [own for own in translator.configuration.features if rescores or not isinstance(own, Rescorer)]
        translator.configuration = replace(translator.configuration, features=features)
        outcomes = translator.translate([Passage(line, folder, 1) for line in sources], Job())
        write_lines(kept, (own.best.text for own in progress(outcomes, kept.name, len(sources))))
    return list(read_lines(kept))


def test_lines(folder: Path) -> list[tuple[str, str, str]]:
    """Each one's set, source and reference."""
    return [
        (name, source, reference)
        for name in TEST_SETS.get(folder.name, ["mafand"])
        for source, reference in zip(*(read_lines(folder / f"common/{name}.{side}") for side in SIDES), strict=True)
    ]


def rows(folder: Path) -> list[list[object]]:
    lines = test_lines(folder)
    sets = sorted({own[0] for own in lines})
    runs, found = {name: translations(folder, name, [own[1] for own in lines]) for name in SYSTEMS}, []
    tuned = read_json(folder / "joint-plus-neural/runs/1/weights.json")["rescoring"]
    for part in ["all", *sets * (len(sets) > 1)]:
        chosen = [at for at, own in enumerate(lines) if part in ("all", own[0])]
        references, own = [lines[at][2] for at in chosen], {name: [runs[name][at] for at in chosen] for name in runs}
        bleus = [corpus_bleu(run, [references], force=True).score for run in own.values()]
        chrf = corpus_chrf(own["neural"], [references]).score - corpus_chrf(own["plain"], [references]).score
        length = sum(map(len, own["neural"])) / sum(map(len, references))
        found.append([folder.name, part, *bleus, chrf, length, tuned["oracle"] - tuned["search"]])
    return found


if __name__ == "__main__":
    tuned = "joint-plus-neural/runs/1/weights.json"
    paths = [*sorted(Path("results/news").glob(f"*/{tuned}")), *Path("results").glob(f"mg-en/{tuned}")]
    folders = [path.parents[3] for path in paths if path.parents[3].name in sys.argv[1:] or not sys.argv[1:]]
    table = [row for folder in folders for row in rows(folder)]
    news = [row[2:] for row in table if row[0] != "mg-en"]
    table[len(news) : len(news)] = [["mean", "all", *map(fmean, zip(*news, strict=True))]] * bool(news)
    publish("neural", HEADER, [[*row[:2], *(f"{value:.2f}" for value in row[2:])] for row in table])
