"""What the reader of a format is given, and what it yields."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from xopen import xopen

from adika.formats.document import Codes
from adika.support.errors import file_name
from adika.support.files import read_lines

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

    def lines(self) -> list[str]:
        return self.mend(list(read_lines(self.path, self.open() if self.opener else None, self.composes)))

    def rereadable(self) -> "Request":
        """A pipe can be read only once, and its format is told from its start."""
        if self.opener or self.path.is_file():
            return self
        with xopen(str(self.path), "rb", threads=0) as stream:
            content = stream.read()
        return replace(self, opener=lambda: BytesIO(content))

    def composed(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self.composes else text
