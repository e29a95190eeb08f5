"""Reading text, and writing results so that a killed stage leaves none."""

import csv
import gzip
import json
import lzma
import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from xopen import xopen
from zlib_ng import zlib_ng

from adika.support.disk import writing_in
from adika.support.errors import FileError
from adika.support.remembered import remembered

_BLOCK_BYTES = 1 << 22
_LINE_MEGABYTES = 16
_BLANKS = re.compile(r"[^ \t\r\f\v]+")
BACKUP = re.compile(r"\.~(\d+)~$")
DAMAGED = EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile


def read_blocks(path: Path, member: IO[bytes] | None = None, composed: bool = True) -> Iterator[tuple[int, str]]:
    """Yield (number of the first line, text of whole lines, each ending in a line feed). It is NFC if `composed`.

    Only a line feed ends a line. From a pipe, a block is what has arrived, so a caller can answer it at once.
    A `member` of an archive is read in place of `path`, which then only names it.
    """
    line = 1
    try:
        with member or xopen(str(path), "rb", threads=0) as opened:
            stream = cast(BufferedIOBase, opened)
            read = stream.read if path.is_file() else stream.read1
            while block := read(_BLOCK_BYTES):
                if not block.endswith(b"\n"):
                    room = (_LINE_MEGABYTES << 20) - (len(block) - block.rfind(b"\n") - 1)
                    rest = stream.readline(room + 1).removesuffix(b"\n")
                    if len(rest) > room:
                        cause = f"over the limit of {_LINE_MEGABYTES} MB a line; put each sentence on its own line"
                        raise FileError(path, line + block.count(b"\n"), cause)
                    block += rest + b"\n"
                text = block.decode("utf-8-sig" if line == 1 else "utf-8")
                if (nul := block.find(0)) >= 0:
                    cause = "a NUL byte, so this is UTF-16 or no text at all; save the file as UTF-8 text"
                    raise FileError(path, line + block.count(b"\n", 0, nul), cause)
                yield line, unicodedata.normalize("NFC", text) if composed else text
                line += block.count(b"\n")
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise FileError(path, line, "not UTF-8 text; save the file as UTF-8") from None
    except DAMAGED as error:
        raise FileError(path, line, f"the compressed data is damaged ({error})") from None


def split_lines(block: str) -> list[str]:
    return block.replace("\r\n", "\n").split("\n")[:-1]


def read_lines(path: Path, member: IO[bytes] | None = None, composed: bool = True) -> Iterator[str]:
    for _, block in read_blocks(path, member, composed):
        yield from split_lines(block)


def find_words(line: str) -> Iterator[re.Match[str]]:
    return _BLANKS.finditer(line)


def split_words(line: str) -> list[str]:
    """Split at ASCII blanks alone, so that a no-break space never shifts the positions that links count."""
    return line.split() if line.isprintable() else _BLANKS.findall(line)


@contextmanager
def scratch(path: Path) -> Iterator[Path]:
    """A hidden folder beside `path`, which is removed afterwards. So is one that a kill left there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{zlib.crc32(os.fsencode(path.name)):08x}-"
    for left_by_a_kill in path.parent.glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=path.parent) as folder, writing_in(path.parent):
        yield Path(folder)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path for a file or folder of adika's own, which moves to `path` only if the block succeeds."""
    with scratch(path) as folder:
        partial = folder / path.name
        yield partial
        if partial.is_dir() and path.is_dir():
            shutil.rmtree(path)
        partial.replace(path)


@contextmanager
def create(path: Path) -> Iterator[BinaryIO]:
    """Open a staged file for writing, compressed if its name says so."""
    with staged(path) as partial, xopen(partial, "wb", compresslevel=1, threads=0) as stream:
        yield stream


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with create(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def write_json(path: Path, value: Any) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def read_json(path: Path) -> Any:
    try:
        return json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"not JSON ({error.msg})") from None


def table_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Tab-separated values. Cells are tokens or numbers, which hold no tab, so none is quoted."""
    return ("\t".join(map(str, row)) for row in (header, *rows))


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_lines(path, table_lines(header, rows))


def read_table(path: Path) -> Iterator[dict[str, str]]:
    return csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)


def share(source: str | Path, destination: str | Path) -> None:
    """Give a large, finished file a second name, or a copy on a file system without hard links."""
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy(source, destination)


@remembered
def checksum(path: Path) -> str:
    """The file's size and CRC-32."""
    total = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            total = zlib_ng.crc32(block, total)
    return f"{path.stat().st_size}-{total:08x}"


def files_under(folder: Path) -> list[Path]:
    """At any depth and in name order, but for hidden ones and backups."""
    parts = {path: path.relative_to(folder).parts for path in folder.rglob("*")}
    paths = (path for path in parts if not any(own[0] == "." or BACKUP.search(own) for own in parts[path]))
    return sorted(filter(Path.is_file, paths), key=str)
