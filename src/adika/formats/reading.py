"""What a format is, what its reader is given, and what that yields."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from xopen import xopen

from adika.formats.document import OBJECT, Codes, Document, text_of
from adika.support.errors import AdikaError, file_name
from adika.support.files import read_blocks, split_lines

FIRST_BYTES = 1 << 16


SIDES = ("source", "target")
ROLES = {*SIDES, "links"}


class Row(NamedTuple):
    """The wanted cells of one row. A line that holds no data, such as a header, has none."""

    cells: Sequence[str]
    path: Path
    line: int
    codes: Codes | None = None


@dataclass(frozen=True)
class Request:
    """A file, and the columns that are wanted from it."""

    path: Path
    languages: Sequence[str]  # a code for each side that is wanted, or "" where none was given
    columns: Sequence[str] = ()  # names, codes, numbers from 1 or ROLES, which overrule the languages
    words: bool = False  # whether it is a word list
    say: Callable[[str], object] = lambda _: None  # is told of each line that is passed over
    mend: Callable[[list[str]], list[str]] = lambda lines: lines
    opener: Callable[[], IO[bytes]] | None = None  # for what is no file on disk, which `path` then only names
    composes: bool = True  # letters are joined with their accents (NFC), which moves offsets

    @property
    def name(self) -> str:
        return file_name(self.path)

    @property
    def names(self) -> Sequence[str]:
        return self.columns or self.languages

    def open(self) -> IO[bytes]:
        return xopen(self.opener() if self.opener else self.path, "rb", threads=0)

    def _blocks(self) -> Iterator[str]:
        return (own for _, own in read_blocks(self.path, self.open() if self.opener else None, self.composes))

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.mend(split_lines(block)) for block in self._blocks())

    def text(self) -> str:
        """With the line ends that it has, and one after its last line."""
        return "".join(f"{line}\n" for line in self.mend("".join(self._blocks()).split("\n")[:-1]))

    def rereadable(self) -> "Request":
        """A pipe can be read only once, and its format is told from its start."""
        if self.opener or self.path.is_file():
            return self
        with xopen(str(self.path), "rb", threads=0) as stream:
            content = stream.read()
        return replace(self, opener=lambda: BytesIO(content))

    def composed(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self.composes else text


class Pair(NamedTuple):
    source: str
    target: str
    path: Path
    line: int
    codes: Codes | None = None


class Format(NamedTuple):
    title: str  # as in "this file is ..."
    rows: Callable[[Request], Iterator[Row]] | None  # as training text; without it, that is read as plain lines
    endings: Sequence[str] = ()
    starts: Callable[[bytes], object] = lambda _: False  # whether a file that starts so has this format
    document: Callable[[Request], Document] | None = None  # to be translated, and written again
    media: str = "text/plain"  # of what is so written, as a server names it. Text is in UTF-8.


def document_rows(title: str, read: Callable[[Request], Document], request: Request) -> Iterator[Row]:
    """A row for each paragraph, heading or other flow that has text."""
    if len(request.names) > 1:
        raise AdikaError(f"{request.name} is {title}, which has one language; give it as monolingual text")
    texts = ((flow.line, text_of(flow.items).replace(OBJECT, " ")) for flow in read(request).flows)
    return (Row([request.composed(" ".join(text.split()))], request.path, line) for line, text in texts if text.strip())


def one_language(
    title: str, endings: str, starts: Callable[[bytes], object], read: Callable[[Request], Document], media: str
) -> Format:
    """A document whose flows are also its rows."""
    return Format(title, partial(document_rows, title, read), endings.split(), starts, read, media)


def xml_with(root: str) -> Callable[[bytes], object]:
    return re.compile(rb"(?s)(?:<!--.*?-->\s*|<(?!!--)[?!][^>]*>\s*)*+<(?:\w+:)?%b[\s>]" % root.encode()).match


def _on_one_line(cell: str) -> str:
    return cell.replace("\r\n", " ").replace("\n", " ")


def pair_of(row: Row, columns: Sequence[object]) -> Pair:
    """A row with no data is an empty pair."""
    source, target = map(_on_one_line, row.cells[:2] or ("", ""))
    turned = tuple(columns[:2]) == ("target", "source")
    return Pair(target, source, row.path, row.line) if turned else Pair(source, target, *row[1:])
