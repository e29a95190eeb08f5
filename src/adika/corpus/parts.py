"""Reading the files that a config names, with the quirks of their data set undone."""

import glob
import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from adika.corpus.formats import Pair, aligned_pairs, format_of, opus_pairs, separated_pairs, tmx_pairs, unquoter
from adika.support.errors import AdikaError, FileError
from adika.support.files import files_under, read_lines

_DOCUMENTS = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}


@dataclass(frozen=True)
class Part:
    """Some files of one data set. The fields are those of a config's part and of the manifest's `reading`."""

    folder: str
    name: str
    source: str = ""
    target: str = ""
    files: str = ""
    links: str = ""
    columns: Sequence[str] = ()
    format: str = ""
    languages: Sequence[str] = ()
    watched: Sequence[str] = ()
    documents: str = "all"
    lines: int | None = None
    escaped: bool = False
    wrapped: bool = False
    rewrite: Sequence[dict[str, Any]] = ()

    def paths(self, pattern: str) -> list[Path]:
        """The chosen documents, in file-name order. A file or folder of just that name needs no escaping."""
        if (path := Path(self.folder, pattern)).exists():
            paths = files_under(path) if path.is_dir() else [path]
        else:
            names = sorted(glob.glob(pattern, root_dir=self.folder, recursive=True))  # noqa: PTH207
            paths = [own for name in names if (own := Path(self.folder, name)).is_file()]
        if not paths:
            raise AdikaError(f"no file matches {path}")
        return paths[_DOCUMENTS[self.documents]]

    def read(self, path: Path) -> list[str]:
        lines = list(read_lines(path))
        if self.escaped:
            lines = [html.unescape(line) for line in lines]
        for rule in self.rewrite:
            if path.match(rule.get("files", "*")):
                pattern = regex.compile(rule["pattern"])
                lines = [pattern.sub(rule["to"], line) for line in lines]
        return lines

    def pairs(self) -> Iterator[tuple[str, str]]:
        return (pair[:2] for pair in self.placed_pairs())

    def placed_pairs(self) -> Iterator[Pair]:
        return islice(self._in_one_file() if self.files else self._in_two_files(), self.lines)

    def rows(self) -> Iterator[tuple[Path, int, dict[str, str]]]:
        """Each line of tab-separated `files`, by the names in `columns`, with its file and number."""
        for path in self.paths(self.files):
            unquoted = unquoter(lines := self.read(path))
            for number, line in enumerate(lines, 1):
                cells = line.split("\t") if line.strip() else [""] * len(self.columns)
                if len(cells) < len(self.columns) or "".join(cells[len(self.columns) :]).strip():
                    cause = f"expected {len(self.columns)} columns with tabs between, found {len(cells)}"
                    raise FileError(path, number, cause)
                yield path, number, dict(zip(self.columns, map(unquoted, cells), strict=False))

    def _in_one_file(self) -> Iterator[Pair]:
        if self.columns:
            yield from (Pair(row["source"], row["target"], path, line) for path, line, row in self.rows())
            return
        for path in self.paths(self.files):
            if reader := {"tmx": tmx_pairs, "opus": opus_pairs}.get(self.format or format_of(path)):
                yield from reader(path, self.languages)
            else:
                yield from separated_pairs(path, self.read(path), words=self.format == "words")

    def _in_two_files(self) -> Iterator[Pair]:
        sources, targets = self.paths(self.source), self.paths(self.target)
        if len(sources) != len(targets):
            raise AdikaError(
                f"{Path(self.folder, self.source)} matches {len(sources)} files, "
                f"but {Path(self.folder, self.target)} matches {len(targets)}"
            )
        for paths in zip(sources, targets, strict=True):
            yield from aligned_pairs(paths, list(map(self.read, paths)))

    def monolingual_lines(self) -> Iterator[str]:
        """The lines of all documents. In wrapped text a blank line ends each document."""
        ending = [""] if self.wrapped else []
        return islice((line for path in self.paths(self.files) for line in self.read(path) + ending), self.lines)
