"""A word's translations in a model folder or a saved aligner, with the evidence for each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from adika.corpus.examples import read_examples
from adika.corpus.layout import ALIGNER_MANIFEST, EXAMPLES, FORMAT, INDUCED, LEXICON, MANIFEST, TOKENISERS
from adika.support.errors import AdikaError
from adika.support.files import read_blocks, split_lines
from adika.support.manifest import read_manifest
from adika.writing.marks import normalise, readable
from adika.writing.tokeniser import Tokeniser

_SIGNALS = ("spelling", "use", "forms")


@dataclass(frozen=True)
class Example:
    """A sentence that has the word, as tokens. `target` is empty if the sentence is from the monolingual text."""

    source: str
    target: str


@dataclass(frozen=True)
class Translation:
    """`evidence` maps each kind that speaks for the translation to its strength. docs/own-pair.md lists the kinds."""

    target: str
    probability: float
    evidence: dict[str, float]
    examples: list[Example]


def open_lexicon(folder: Path) -> Path:
    name = ALIGNER_MANIFEST if (folder / ALIGNER_MANIFEST).exists() else MANIFEST
    read_manifest(
        folder / name, "a model folder or a saved aligner", FORMAT, only=(LEXICON, INDUCED, EXAMPLES, *TOKENISERS)
    )
    return _lexicon_in(folder)


def _lexicon_in(folder: Path) -> Path:
    if not (folder / LEXICON).is_file():
        raise AdikaError(f"{folder} has no {LEXICON}; run its experiment again to add one")
    return folder / LEXICON


def _rows(path: Path, word: str) -> Iterator[list[str]]:
    for first, block in read_blocks(path) if path.exists() else ():
        if f"{word}\t" in block:
            lines = split_lines(block)[first == 1 :]
            yield from (line.split("\t") for line in lines if line.startswith(f"{word}\t"))


def _example(*sides: str) -> Example:
    return Example(*(readable(side) for side in sides))


def _shortest(examples: Sequence[Example], count: int) -> list[Example]:
    return heapq.nsmallest(count, dict.fromkeys(examples), key=lambda example: len(example.source))


def look_up(folder: Path, word: str, examples: int) -> list[Translation]:
    """Best first. Case makes no difference."""
    lower, lower_target = (
        Tokeniser.load(own).lower if (own := folder / name).exists() else str.lower for name in TOKENISERS
    )
    spellings = lower(word.strip()), lower(normalise(word).strip())
    rows = next((rows for own in spellings if (rows := list(_rows(_lexicon_in(folder), own)))), None)
    if not rows:
        return []
    word = rows[0][0]
    linked: defaultdict[str, list[Example]] = defaultdict(list)
    together: Counter[str] = Counter()
    untranslated = []
    for source, target, links in read_examples(folder / EXAMPLES):
        if word in lower(source) and word in (words := lower(source).split(" ")):
            others = lower_target(target).split(" ")
            together.update(set(others))
            untranslated += [] if target else [_example(source, "")]
            for i, j in (map(int, link.split("-")) for link in links.split()):
                if words[i] == word:
                    linked[others[j]].append(_example(source, target))
    signals = {row[1]: row[5:] for row in _rows(folder / INDUCED, word)}
    found: list[Translation] = []
    for _, target, probability, *_ in rows:
        evidence: dict[str, float] = {"links": len(linked[target])} if linked[target] else {}
        evidence |= {"sentences": together[target]} if together[target] and not evidence else {}
        if target in signals:
            strengths = dict(zip(_SIGNALS, map(float, signals[target]), strict=True))
            evidence |= {
                name: value for name, value in strengths.items() if value > 0 or value == max(strengths.values())
            }
        shown = _shortest(linked[target] or untranslated * (not found), examples)
        found.append(Translation(target, float(probability), evidence or {"decipherment": float(probability)}, shown))
    return found
