"""Links with sure and possible ones told apart, as gold standards come."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from adika.align.chances import Corrected
from adika.data.bitext import Bitext
from adika.data.parts import Part
from adika.formats.delimited import require_line_feeds
from adika.formats.reading import Request
from adika.support.errors import AdikaError, FileError, file_name, require_same_length
from adika.support.files import read_lines, split_words, write_lines
from adika.text.encoded import read_text

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")
_NAACL = re.compile(r"([0-9]{1,9}) ([0-9]{1,9}) ([0-9]{1,9})(?: ([SP]))?(?: [0-9]*\.?[0-9]+)?", re.IGNORECASE)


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


def parse_links(path: Path, number: int, line: str) -> list[Link]:
    links = []
    for word in split_words(line):
        if not (match := _LINK.fullmatch(word)):
            raise FileError(path, number, f"expected a link such as 3-4, 3?4 or 3p4, found {word!r}")
        links.append(Link(int(match[1]), int(match[3]), match[2] == "-", number))
    return links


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
        raise FileError(path, link.line, f"{cause}, counting from 0")


def read_corrected(path: Path, bitext: Bitext) -> Corrected:
    """Lines of links for the first pairs, with a blank one for a pair that has none; or NAACL's numbered ones."""
    lines, sizes = list(read_lines(path)), [text.lengths for text in bitext]
    require_line_feeds(Request(path, ()), lines)
    if is_naacl(lines):
        found = parse_naacl(path, lines)
    else:
        found = {number: parse_links(path, number, line) for number, line in enumerate(lines, 1)}
    if not (found := {number: links for number, links in found.items() if links}):
        raise AdikaError(f"{file_name(path)} has no links")
    for number, links in found.items():
        if not 0 < number <= len(bitext.source):
            raise FileError(path, links[0].line, f"there is no pair {number}; the text has {len(bitext.source):,}")
        require_inside(path, links, *(own[number - 1] for own in sizes))
    return Corrected({number - 1: [link[:2] for link in links] for number, links in found.items()})


def _part_links(part: Part) -> Iterator[tuple[Path, list[Link]]]:
    if part.columns:
        turned = part.columns[0] == "target"
        for cells, path, number, _ in part.rows():
            yield path, [link.reversed() if turned else link for link in parse_links(path, number, cells[2])]
        return
    paths, sources = part.paths(part.links), part.paths(part.source)
    if len(paths) != len(sources):
        raise AdikaError(f"{part.links} matches {len(paths)} files, but {part.source} matches {len(sources)}")
    for path, source in zip(paths, sources, strict=True):
        lines = list(read_lines(path))
        require_same_length((path, len(lines)), (source, len(part.read(source))))
        yield from ((path, parse_links(path, number, line)) for number, line in enumerate(lines, 1))


def prepare_gold(parts: Sequence[dict[str, Any]], source: Path, target: Path, out: Path) -> None:
    """Write a prepared set's gold links, source first."""
    found = [line for part in (Part(**own) for own in parts) for line in islice(_part_links(part), part.lines)]
    for (path, links), height, width in zip(found, read_text(source).lengths, read_text(target).lengths, strict=True):
        require_inside(path, links, height, width)
    write_lines(out, (" ".join(map(str, links)) for _, links in found))
