"""How large a document or an archive may be, once it is unpacked."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import IO

from adika.formats.reading import Request
from adika.support.errors import AdikaError
from adika.support.files import DAMAGED

ZIP = b"PK\x03\x04"  # its first bytes
MEGABYTE = 1_000_000
# Each in megabytes
MOST_TEXT = 50  # of a document, with its markup
MOST_OFFICE = 500  # a Word document or a workbook, with its pictures
MOST_CORPUS = 2000  # a zip of training text


def require_within(request: Request, size: int, most: int, remedy: str = "split it") -> None:
    if size > most * MEGABYTE:
        raise AdikaError(f"{request.name} is over the limit of {most:,} MB, unpacked; {remedy}")


def content_of(request: Request, stream: IO[bytes]) -> bytes:
    """All of a document, unless there is too much."""
    start = stream.read(len(ZIP))
    most = MOST_OFFICE if start == ZIP else MOST_TEXT
    content = start + stream.read(most * MEGABYTE)
    require_within(request, len(content), most)
    return content


def bounded(request: Request) -> Request:
    """A request for a document that is known to be within its limit, and can be read again."""
    try:
        with request.open() as stream:
            content = content_of(request, stream)
        # Each opening would unpack it further.
        with (unpacked := replace(request, opener=lambda: BytesIO(content))).open() as stream:
            if stream.read(len(ZIP)) != content[: len(ZIP)]:
                raise AdikaError(f"{request.name} is compressed more than once; unpack it")
    except DAMAGED as error:
        raise AdikaError(f"{request.name}: the compressed data is damaged ({error})") from None
    return unpacked


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """By its directory. zipfile gives no more of a member than is stated there."""
    return sum(own.file_size for own in archive.infolist())


@contextmanager
def opened_zip(request: Request, kind: str) -> Iterator[zipfile.ZipFile]:
    try:
        with request.open() as stream, zipfile.ZipFile(stream) as archive:
            yield archive
    except (*DAMAGED, ValueError) as error:  # the last for a broken offset or name
        raise AdikaError(f"{request.name} is damaged, or is no {kind} ({error})") from None
    except RuntimeError as error:  # zipfile's, for a password or a method that it lacks
        raise AdikaError(f"{request.name} cannot be opened here, so unpack it first ({error})") from None
