"""The table of formats, and how a file's own is told. A zip is here too, since what it holds has a format in turn."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from adika.formats.delimited import DELIMITED
from adika.formats.document import Document
from adika.formats.docx import DOCX, read_docx
from adika.formats.foreign import FOREIGN
from adika.formats.html import HTML
from adika.formats.lift import LIFT
from adika.formats.markdown import MARKDOWN
from adika.formats.po import PO
from adika.formats.reading import FIRST_BYTES, Format, Request, Row, document_rows
from adika.formats.records import JSON_LINES
from adika.formats.sizes import MOST_CORPUS, bounded, opened_zip, require_within, unpacked_size
from adika.formats.subtitles import SRT, VTT
from adika.formats.tmx import TMX
from adika.formats.usfm import USFM
from adika.formats.workbook import WORKBOOK, workbook_rows
from adika.formats.xliff import XLIFF
from adika.support.errors import AdikaError, require_same_length
from adika.support.files import DAMAGED
from adika.text.codes import in_language

_ABOUT = re.compile(r"(readme|licen[cs]e|copying|citation)\b", re.IGNORECASE)
_COMPRESSED = re.compile(r"\.(gz|xz|bz2)$")
# A member that makes a zip a workbook.
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}


def side_by_side(requests: Sequence[Request]) -> Iterator[Row]:
    """The rows of line-aligned files, from each of which one column is wanted."""
    sides = [[row for row in read_rows(own) if row.cells] for own in requests]
    require_same_length(*((own.path, len(side)) for own, side in zip(requests, sides, strict=True)))
    return (rows[0]._replace(cells=[row.cells[0] for row in rows]) for rows in zip(*sides, strict=True))


def _text_rows(request: Request) -> Iterator[Row]:
    return (Row((line,), request.path, number) for number, line in enumerate(request.lines(), 1))


def _members(request: Request, archive: zipfile.ZipFile) -> Iterator[Row]:
    def member(name: str) -> Request:
        return replace(request, path=Path(f"{request.path}/{name}"), opener=partial(archive.open, name))

    names = sorted(own.filename for own in archive.infolist() if not own.is_dir())
    names = [name for name in names if not Path(name).name.startswith(".") and not _ABOUT.match(Path(name).name)]
    endings = [name.rpartition(".")[2] for name in names]
    codes = [in_language(code, endings, request.names) for code in request.names]
    sides = [[name for name, ending in zip(names, endings, strict=True) if ending in own] for own in codes]
    if all(len(own) == 1 for own in sides) and len({own[0] for own in sides}) == len(sides):
        yield from side_by_side([replace(member(name), languages=[""], columns=()) for [name] in sides])
    elif chosen := [name for name in names if _ending(Path(name)) == "tmx"] or names * (len(names) == 1):
        for name in chosen:
            yield from read_rows(member(name))
    else:
        code = next((code for code, own in zip(request.names, sides, strict=True) if len(own) != 1), request.names[0])
        cause = f"one file should end in .{code}, the code for that language" if code else "give its languages"
        raise AdikaError(f"{request.name}: {cause}, or unpack it; it holds {', '.join(names[:10]) or 'nothing'}")


def _zip_rows(request: Request) -> Iterator[Row]:
    """OPUS's two line-aligned files, whose names end in the languages' codes; or TMX files; or any one file."""
    with opened_zip(request, "zip") as archive:
        if _WORKBOOKS & {*archive.namelist()}:
            yield from workbook_rows(request)
        elif "word/document.xml" in archive.namelist():
            yield from document_rows(DOCX.title, read_docx, request)
        else:
            require_within(request, unpacked_size(archive), MOST_CORPUS, "unpack it, and give its files")
            yield from _members(request, archive)


FORMATS = {
    "opus": Format("a zip or a workbook", _zip_rows, ["zip"], re.compile(rb"PK\x03\x04").match),
    "xlsx": WORKBOOK,
    "tmx": TMX,
    "xliff": XLIFF,
    "lift": LIFT,
    "usfm": USFM,
    "html": HTML,
    "docx": DOCX,
    "po": PO,
    "srt": SRT,
    "vtt": VTT,
    "markdown": MARKDOWN,
    "jsonl": JSON_LINES,
    "pairs": DELIMITED,
    "text": Format("plain text", _text_rows),
    **FOREIGN,
}


def _within_limits(read: Callable[[Request], Document], request: Request) -> Document:
    return read(bounded(request))


_READERS = {name: own.rows for name, own in FORMATS.items() if own.rows}
DOCUMENTS = {name: partial(_within_limits, own.document) for name, own in FORMATS.items() if own.document}


def _ending(path: Path) -> str:
    stem, _, ending = _COMPRESSED.sub("", path.name.lower()).rpartition(".")
    return ending if stem else ""


def start_of(request: Request) -> bytes:
    # The reader names a fault in the compressed data, with its line.
    with suppress(*DAMAGED), request.open() as stream:
        return stream.read(FIRST_BYTES)
    return b""


def formats_shown(path: Path, start: bytes) -> tuple[list[str], list[str]]:
    """Those that a file's first bytes show, and those that its name does."""
    start, ending = start.removeprefix(b"\xef\xbb\xbf").lstrip(), _ending(path)
    by_start = [name for name, own in FORMATS.items() if own.starts(start)]
    return by_start, [name for name, own in FORMATS.items() if ending in own.endings]


def format_of(request: Request) -> str:
    """As training text: by the file's start, or else by its name, or else by what is wanted from it.

    Line-aligned text may start as Markdown does, or end in its language's code, as train.pot does in Potawatomi."""
    by_start, by_name = formats_shown(request.path, start_of(request))
    by_name = [own for own in by_name if own not in DOCUMENTS or _ending(request.path) not in request.languages]
    found = [name for name in (*(own for own in by_start if own != "markdown"), *by_name) if name in _READERS]
    return found[0] if found else "pairs" if request.columns or len(request.languages) > 1 else "text"


def read_rows(request: Request, given: str = "") -> Iterator[Row]:
    """The rows of a file in any format. One that is `given` holds for all but a zip."""
    try:
        found = format_of(request := request.rereadable())
        yield from _READERS[given if given and found != "opus" else found](request)
    except DAMAGED as error:
        raise AdikaError(f"{request.name}: the compressed data is damaged ({error})") from None


def running_text(request: Request) -> Iterator[tuple[Path, int, str]]:
    """The lines of one column, whose cells may hold many, each after the place of its row."""
    for cells, path, number, _ in read_rows(request):
        for cell in cells:
            for line in cell.replace("\r\n", "\n").split("\n"):
                yield path, number, line
