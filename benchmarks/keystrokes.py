"""The keystrokes that completion saves. Needs `make news`; an argument names another folder of its results.

A simulated typist writes the reference of each of some test sentences. One key takes a word of the suggestion
with its blank, or all of it, as on the page, if that is right. Else it types a character. Typing all costs a key each.
"""

import re
import sys
from pathlib import Path

from measure import publish

from adika.support.files import read_lines
from adika.support.progress import progress
from adika.translate.translator import Passage, Translator

SENTENCES = 60  # of a direction, evenly spaced


def keystrokes(translator: Translator, passage: Passage, reference: str) -> int:
    typed, keys, whole = 0, 0, ""
    while typed < len(reference):
        # The page keeps a suggestion for as long as it fits.
        if not (whole and whole.startswith(reference[:typed])):
            whole = translator.complete(passage, reference[:typed], None)
        offered = whole[typed:]
        word = re.match(r"\s*\S*\s*", offered)[0]
        taken = next((own for own in (offered, word) if own and reference.startswith(own, typed)), " ")
        typed, keys = typed + len(taken), keys + 1
    return keys


def saved(direction: Path) -> float:
    translator = Translator(direction / "joint-plus/model", 1)
    pairs = list(zip(*(read_lines(direction / f"common/mafand.{side}") for side in ("source", "target")), strict=True))
    chosen = pairs[:: len(pairs) // SENTENCES][:SENTENCES]
    keys = sum(keystrokes(translator, Passage(a, direction, 1), b) for a, b in progress(chosen, direction.name))
    return 100 * (1 - keys / sum(len(reference) for _, reference in chosen))


if __name__ == "__main__":
    folder = Path(*sys.argv[1:] or ["results/news"])
    found = {own.parents[1].name: saved(own.parents[1]) for own in sorted(folder.glob("*/joint-plus/model"))}
    publish("keystrokes", ("direction", "sentences", "saved"), [[a, SENTENCES, f"{b:.1f}"] for a, b in found.items()])
