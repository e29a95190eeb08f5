"""How long the page waits for its server. Needs `make news`; an argument names another folder of its results.

A test set is opened as a document, with a copy of the model that has learned the tune set as corrections. For each of
its first rows, the reference is typed word by word, and then confirmed. Times include the server's routes.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import THREADS, publish

from adika.apps.offered import Served
from adika.apps.server import application
from adika.formats.reading import Pair
from adika.support.files import read_lines, share
from adika.text.sentences import split_sentences
from adika.translate.translator import Translator

ROWS = 20


def pairs_of(direction: Path, name: str) -> list[tuple[str, ...]]:
    return list(zip(*(read_lines(direction / f"common/{name}.{side}") for side in ("source", "target")), strict=True))


def measured(direction: Path, scratch: Path) -> list[list[float]]:
    """The seconds of each confirmation, of making each row ready as the page does, and of each completion."""
    model = shutil.copytree(direction / "joint-plus/model", scratch / direction.name, copy_function=share)
    served = Served(translator := Translator(model, THREADS), None)
    served.learner.learn([Pair(*own, model, 1) for own in pairs_of(direction, "tune") if all(own)], as_is=True)
    served.warm_up()
    client = application({("a", "b"): served}, 10**6, ["localhost"]).test_client()

    def timed(path: str, **fields: object) -> float:
        start = time.perf_counter()
        answer = client.post(f"/desk/a-b/documents{path}", json=fields)
        assert answer.status_code == 200, answer.text
        return time.perf_counter() - start

    split = translator.tokenisers[0]
    pairs = [own for own in pairs_of(direction, "mafand") if all(own) and len([*split_sentences(split(own[0]))]) == 1]
    document = client.post("/desk/a-b/documents", json={"text": "\n".join(own for own, _ in pairs)}).json["id"]
    timed(f"/{document}/drafts", rows=[0])
    found: list[list[float]] = [[], [], []]
    for number, (_, text) in enumerate(pairs[:ROWS]):
        row, ends = f"/{document}/rows/{number}", [0, 1, *(at + 1 for at, own in enumerate(text) if own == " ")]
        for end in ends:
            found[1 + (end > 0)].append(timed(f"{row}/completion", prefix=text[:end]))
        found[0].append(timed(f"{row}/confirmation", text=text, seen=[None], as_is=True))
    return found


if __name__ == "__main__":
    folder = Path(*sys.argv[1:] or ["results/news"])
    with tempfile.TemporaryDirectory(dir=folder) as name:
        each = [measured(own.parents[1], Path(name)) for own in sorted(folder.glob("*/joint-plus/model"))]
    times = [np.concatenate(own) for own in zip(*each, strict=True)]
    rows = [
        [job, len(own), *(f"{1000 * value:.0f}" for value in np.percentile(own, [50, 95, 100]))]
        for job, own in zip(("confirmation", "entering a row", "completion"), times, strict=True)
    ]
    publish("desk", ("job", "count", "median", "p95", "most"), rows)
