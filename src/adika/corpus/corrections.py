"""The corrected sentences that a model folder keeps, as JSON lines."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from adika.corpus.layout import CORRECTIONS, MANIFEST
from adika.support.errors import FileError
from adika.support.files import read_lines, staged, write_lines

Link = tuple[int, int]


class Correction(NamedTuple):
    source: str
    target: str
    tokens: tuple[list[str], list[str]]  # of each side, in their own case
    links: list[Link]


def links_in(text: str) -> list[Link]:
    """From their `i-j` form."""
    return [(int(i), int(j)) for i, j in (link.split("-") for link in text.split())]


def _correction(line: str) -> Correction | None:
    match json.loads(line):
        case {"source": str(source), "target": str(target), "tokens": [str(ours), str(theirs)], "links": str(ends)}:
            tokens, links = (ours.split(" "), theirs.split(" ")), links_in(ends)
            if all(map(all, tokens)) and all(i < len(tokens[0]) and j < len(tokens[1]) for i, j in links):
                return Correction(source, target, tokens, links)
    return None


def read_corrections(path: Path) -> Iterator[Correction]:
    for number, line in enumerate(read_lines(path) if path.exists() else (), 1):
        try:
            found = _correction(line)
        except (ValueError, RecursionError):
            found = None
        if found:
            yield found
        elif line.strip():
            raise FileError(path, number, "not as `adika learn` wrote it; remove the line, and learn its pair again")


def write_corrections(path: Path, corrections: Iterable[Correction]) -> None:
    def line(own: Correction) -> str:
        record = {"source": own.source, "target": own.target, "tokens": list(map(" ".join, own.tokens))}
        return json.dumps(record | {"links": " ".join([f"{i}-{j}" for i, j in own.links])}, ensure_ascii=False)

    write_lines(path, map(line, corrections))


def kept_corrections(model: Path) -> Path:
    return model.with_name(CORRECTIONS)


def keep_corrections(results: Path) -> None:
    """Snakemake deletes a model that it is to make again, so each one's corrections are first copied out of it."""
    for model in (path.parent for level in ("*", "*/*") for path in results.glob(f"{level}/model/{MANIFEST}")):
        if (model / CORRECTIONS).exists():
            with staged(kept_corrections(model)) as partial:
                shutil.copyfile(model / CORRECTIONS, partial)
        else:
            kept_corrections(model).unlink(missing_ok=True)
