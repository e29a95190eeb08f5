"""Word links as text: `i-j`, source first and from 0, and the lines of NAACL 2003's shared task."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import FileError
from adika.support.files import split_words

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")
_NAACL = re.compile(r"([0-9]{1,9}) ([0-9]{1,9}) ([0-9]{1,9})(?: ([SP]))?(?: [0-9]*\.?[0-9]+)?", re.IGNORECASE)
is_sure = re.compile(r"[ \t]*+(?:[0-9]{1,9}-[0-9]{1,9}(?:[ \t]++|$))*+").fullmatch  # a line of sure links


class Link(NamedTuple):
    source: int
    target: int
    sure: bool
    line: int  # where the file has it

    def __str__(self) -> str:
        return f"{self.source}{'-' if self.sure else '?'}{self.target}"

    def reversed(self) -> "Link":
        return self._replace(source=self.target, target=self.source)

    def lowered(self) -> "Link":
        return self._replace(source=self.source - 1, target=self.target - 1)


def parse_links(path: Path, number: int, line: str, possible: bool = True) -> list[Link]:
    """`possible` allows those that are not sure."""
    links = []
    for word in split_words(line):
        if not (match := _LINK.fullmatch(word)) or not (possible or match[2] == "-"):
            raise FileError(path, number, f"expected a link such as 3-4{', 3?4 or 3p4' * possible}, found {word!r}")
        links.append(Link(int(match[1]), int(match[3]), match[2] == "-", number))
    return links


def links_in(line: str, path: Path = Path(), number: int = 1) -> list[tuple[int, int]]:
    """The ends of sure links."""
    return [link[:2] for link in parse_links(path, number, line, possible=False)]


def links_line(links: Iterable[tuple[int, int]]) -> str:
    return " ".join([f"{i}-{j}" for i, j in links])


def is_naacl(lines: Sequence[str]) -> bool:
    return next((words[0].isdecimal() for words in map(split_words, lines) if words), False)


def parse_naacl(path: Path, lines: Sequence[str]) -> dict[int, list[Link]]:
    """Read `sentence source target [S|P] [confidence]` lines. All count from 1, and position 0 is NULL."""
    sentences: dict[int, list[Link]] = {}
    for number, words in enumerate(map(split_words, lines), 1):
        if not words:
            continue
        if not (match := _NAACL.fullmatch(" ".join(words))):
            raise FileError(path, number, "expected NAACL 2003's sentence, two positions, and perhaps S or P")
        link = Link(int(match[2]), int(match[3]), match[4] not in ("P", "p"), number).lowered()
        sentences.setdefault(int(match[1]), []).extend([link] if min(link[:2]) >= 0 else [])
    return sentences


def outside(links: Sequence[Link], height: int, width: int) -> Link | None:
    return next((link for link in links if not (0 <= link.source < height and 0 <= link.target < width)), None)


def require_inside(path: Path, links: Sequence[Link], height: int, width: int) -> None:
    if link := outside(links, height, width):
        cause = f"the link {link} is outside a pair of {height} source and {width} target tokens"
        raise FileError(path, link.line, f"{cause}; links are source first and count from 0")
