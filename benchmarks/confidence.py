"""How well confidence tells the words of a draft that are in its reference from the rest. Needs `make news`.

With --fit, it first rewrites the weights that come with adika, from the tune sets.
"""

import sys
from pathlib import Path

import numpy as np
from measure import THREADS, publish
from scipy.stats import rankdata

from adika.store.folder import Folder
from adika.store.model import open_model
from adika.support.files import read_lines, write_lines
from adika.support.resources import resource_path
from adika.train.features.recaser import fit
from adika.translate.confidence import SIGNS, WEIGHTS, confidences
from adika.translate.translator import Job, Passage, Translator


def labelled(folder: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The signs of each word that the decoder chose for a set, and whether its line's reference has that word."""
    model = folder / "joint-plus/model"
    sources, references = (list(read_lines(folder / f"common/{name}.{side}")) for side in ("source", "target"))
    passages, target = (
        [Passage(line, folder, at) for at, line in enumerate(sources, 1)],
        open_model(Folder.model(model))[1][1],
    )
    signs, truth = [], []
    for outcome, reference in zip(
        Translator(model, THREADS).translate(passages, Job(weighed=True)), references, strict=True
    ):
        wanted = {*target.fold(reference), *(target.lower(own.written) for own in target.read(reference))}
        for word in (word for word in outcome.best.words if word.place is not None):
            signs.append(outcome.signs[word.place])
            truth.append(target.lower(word.text) in wanted or wanted.issuperset(target.fold(word.text)))
    return np.array(signs), np.array(truth)


def area(scores: np.ndarray, truth: np.ndarray) -> str:
    """Under the ROC curve: the chance that a right word has a higher score than a wrong one."""
    right = truth.sum()
    return f"{(rankdata(scores)[truth].sum() - right * (right + 1) / 2) / right / (len(truth) - right):.3f}"


def fitted(sets: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    return fit(*map(np.concatenate, zip(*sets, strict=True)))


def main() -> None:
    folders = sorted(path.parents[1] for path in Path("results/news").glob("*/joint-plus/model"))
    tune = {folder.name: labelled(folder, "tune") for folder in folders}
    if "--fit" in sys.argv:
        weights = (f"{name}: {own:.3f}" for name, own in zip(SIGNS, fitted([*tune.values()]), strict=True))
        write_lines(resource_path(WEIGHTS), ["# Written by benchmarks/confidence.py --fit.", *weights])
    rows = []
    for folder in folders:
        signs, truth = labelled(folder, "mafand")
        others = fitted([own for name, own in tune.items() if {*name.split("-")} != {*folder.name.split("-")}])
        shipped, words = np.array(confidences(signs)), signs[:, SIGNS.index("mark")] == 0
        posterior = signs[:, SIGNS.index("posterior")]
        areas = area(shipped, truth), area(signs @ others, truth), area(shipped[words], truth[words])
        rows.append([folder.name, *areas, area(posterior, truth)])
    rows.append(["mean", *(f"{own:.3f}" for own in np.array([row[1:] for row in rows], float).mean(axis=0))])
    publish("confidence", ("direction", "shipped", "other_languages", "words", "posterior"), rows)


if __name__ == "__main__":
    main()
