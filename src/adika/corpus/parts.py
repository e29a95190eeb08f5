"""Reading the files that a config names, with the quirks of their data set undone."""

import glob
import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import regex

from adika.support.errors import AdikaError, FileError, require_same_length
from adika.support.files import read_lines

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
    documents: str = "all"
    lines: int | None = None
    escaped: bool = False
    wrapped: bool = False
    rewrite: Sequence[dict[str, Any]] = ()

    def paths(self, pattern: str) -> list[Path]:
        """The chosen documents, in file-name order."""
        names = sorted(glob.glob(pattern, root_dir=self.folder, recursive=True))  # noqa: PTH207
        paths = [path for name in names if (path := Path(self.folder, name)).is_file()]
        if not paths:
            raise AdikaError(f"no file matches {Path(self.folder, pattern)}")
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
        return islice(self._all_pairs(), self.lines)

    def rows(self) -> Iterator[tuple[Path, int, dict[str, str]]]:
        """Each line of tab-separated `files`, by the names in `columns`, with its file and number."""
        for path in self.paths(self.files):
            for number, line in enumerate(self.read(path), 1):
                cells = line.split("\t") if line.strip() else [""] * len(self.columns)
                if len(cells) < len(self.columns) or "".join(cells[len(self.columns) :]).strip():
                    cause = f"expected {len(self.columns)} columns with tabs between, found {len(cells)}"
                    raise FileError(path, number, cause)
                yield path, number, dict(zip(self.columns, cells, strict=False))

    def _all_pairs(self) -> Iterator[tuple[str, str]]:
        if self.columns:
            yield from ((row["source"], row["target"]) for _, _, row in self.rows())
            return
        sources, targets = self.paths(self.source), self.paths(self.target)
        if len(sources) != len(targets):
            raise AdikaError(
                f"{Path(self.folder, self.source)} matches {len(sources)} files, "
                f"but {Path(self.folder, self.target)} matches {len(targets)}"
            )
        for source, target in zip(sources, targets, strict=True):
            source_lines, target_lines = self.read(source), self.read(target)
            require_same_length((source, len(source_lines)), (target, len(target_lines)))
            yield from zip(source_lines, target_lines, strict=True)

    def monolingual_lines(self) -> Iterator[str]:
        """The lines of all documents. In wrapped text a blank line ends each document."""
        ending = [""] if self.wrapped else []
        return islice((line for path in self.paths(self.files) for line in self.read(path) + ending), self.lines)
