"""Links with sure and possible ones told apart, as gold standards come."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from adika.align.chances import Corrected
from adika.data.parts import Part
from adika.data.texts import read_text
from adika.formats.delimited import require_line_feeds
from adika.formats.links import Link, is_naacl, parse_links, parse_naacl, require_inside
from adika.formats.reading import Request
from adika.support.errors import AdikaError, FileError, file_name, require_same_length
from adika.support.files import read_lines, write_lines
from adika.text.arrays import Bitext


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
