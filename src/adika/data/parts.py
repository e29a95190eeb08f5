"""Reading the files that a config names, with the quirks of their data set undone."""

import glob
import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import regex

from adika.data.scripture import RANGE, ebible_verses, paired_verses, usfm_files
from adika.formats.reading import Pair, Request, Row, pair_of
from adika.formats.recognition import shown_format
from adika.formats.registry import DOCUMENTS, FORMATS, formats_shown, read_rows, running_text, side_by_side, start_of
from adika.support.errors import AdikaError
from adika.support.files import BACKUP, files_under, read_lines

_DOCUMENTS = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}
_compiled = cache(regex.compile)


def document_kind(request: Request) -> str:
    """The format of a file whose sentences have yet to be paired, as those of lines and verses need not be."""
    start = start_of(request) if request.path.is_file() else b""
    kind = shown_format(request, start)
    # Line-aligned text may start as Markdown does.
    lines = kind == "markdown" and kind not in formats_shown(request.path, start)[1]
    return kind if kind in DOCUMENTS and kind != "usfm" and not lines else ""


def require_lines(requests: Iterable[Request]) -> None:
    for request in requests:
        if kind := document_kind(request):
            cause = f"{request.name} is {FORMATS[kind].title}, so its lines do not match its translation's"
            raise AdikaError(f"{cause}. Use `adika pair`, or in a config give this part `format: documents`")


@dataclass(frozen=True)
class Part:
    """Some files of one data set. The fields are those of a config's part and of the manifest's `reading`.

    `say` is told of each header, and of whatever else is passed over, and `warn` of what may be a fault.
    """

    folder: str
    name: str
    source: str = ""
    target: str = ""
    files: str = ""
    links: str = ""
    columns: Sequence[str | int] = ()
    column: str | int = ""
    format: str = ""
    languages: Sequence[str] = ()
    watched: Sequence[str] = ()
    documents: str = "all"
    lines: int | None = None
    escaped: bool = False
    wrapped: bool = False
    turned: bool = False
    rewrite: Sequence[dict[str, Any]] = ()
    say: Callable[[str], object] = Request.say
    warn: Callable[[str], object] = Request.say

    def paths(self, pattern: str) -> list[Path]:
        """The chosen documents, in file-name order. A file or folder of just that name needs no escaping."""
        if (path := Path(self.folder, pattern)).exists():
            paths = files_under(path) if path.is_dir() else [path]
        else:
            names = sorted(glob.glob(pattern, root_dir=self.folder, recursive=True))  # noqa: PTH207
            paths = [own for name in names if (own := Path(self.folder, name)).is_file() and not BACKUP.search(name)]
        if not paths:
            raise AdikaError(f"no file matches {path}")
        return paths[_DOCUMENTS[self.documents]]

    def read(self, path: Path) -> list[str]:
        return self._mended(path, list(read_lines(path)))

    def _mended(self, path: Path, lines: list[str]) -> list[str]:
        if self.escaped:
            lines = [html.unescape(line) for line in lines]
        for rule in self.rewrite:
            if "files" not in rule or path.match(rule["files"]):
                pattern = _compiled(rule["pattern"])
                lines = [pattern.sub(rule["to"], line) if pattern.search(line) else line for line in lines]
        return lines

    def _request(self, path: Path, languages: Sequence[str], columns: Sequence[str | int] = ()) -> Request:
        names = list(map(str, columns))
        return Request(path, languages, names, self.format == "words", self.say, partial(self._mended, path))

    def pairs(self) -> Iterator[tuple[str, str]]:
        return (pair[:2] for pair in self.placed_pairs())

    def placed_pairs(self) -> Iterator[Pair]:
        if self.turned:
            given = replace(self, turned=False, languages=self.languages[::-1]).placed_pairs()
            return (Pair(own.target, own.source, own.path, own.line) for own in given)
        rows = self.rows() if self.files else self._in_two_files()
        return islice((pair_of(row, self.columns) for row in rows), self.lines)

    def rows(self) -> Iterator[Row]:
        """The rows of `files` that hold data, with their cells in the order of `columns`."""
        for path in self.paths(self.files):
            request = self._request(path, self.languages or ("", ""), self.columns)
            yield from (row for row in read_rows(request, "" if request.words else self.format) if row.cells)

    def _in_two_files(self) -> Iterator[Row]:
        sources, targets = self.paths(self.source), self.paths(self.target)
        sides = zip((sources, targets), self.languages or ("", ""), strict=True)
        requests = [[self._request(path, [language]) for path in paths] for paths, language in sides]
        if all(books := list(map(usfm_files, requests))):
            yield from paired_verses(books, self.warn)
            return
        require_lines(chain(*requests))
        if len(sources) != len(targets):
            raise AdikaError(
                f"{Path(self.folder, self.source)} matches {len(sources)} files, "
                f"but {Path(self.folder, self.target)} matches {len(targets)}"
            )
        for own in zip(*requests, strict=True):
            yield from ebible_verses(list(side_by_side(own)), self.format == "ebible", self.say)

    def monolingual_lines(self) -> Iterator[str]:
        """The lines of all documents. In wrapped text a blank line ends each document."""
        return (line for _, _, line in self.placed_lines())

    def placed_lines(self) -> Iterator[tuple[Path, int, str]]:
        """The same, each after its file and the line where its row starts."""
        paths = self.paths(self.files)
        # A folder of scripture has its settings beside its books.
        if any(path.suffix.lower() in (".sfm", ".usfm") for path in paths):
            paths = [own.path for own in usfm_files([self._request(path, [""]) for path in paths])]
        return islice((own for path in paths for own in self._document(path) if own[2] != RANGE), self.lines)

    def _document(self, path: Path) -> Iterator[tuple[Path, int, str]]:
        # A config's `column` is the side's language by default, which plain text need not name.
        named = self.column and self.column not in self.languages
        request = self._request(path, [""], [self.column]) if named else self._request(path, [str(self.column)])
        yield from running_text(request)
        yield from [(path, 0, "")] * self.wrapped
