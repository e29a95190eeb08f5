"""The format of what is to be translated, where none was given. A pipe of plain text is never waited for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader, BytesIO
from typing import cast

from xopen import xopen

from adika.formats.reading import FIRST_BYTES, Request
from adika.formats.registry import DOCUMENTS, FORMATS, formats_shown, start_of
from adika.formats.sizes import content_of
from adika.support.errors import AdikaError
from adika.support.files import DAMAGED, read_blocks

# What starts so is not plain text, and may take more than its first bytes to tell.
_MORE_TO_COME = re.compile(rb"(\xef\xbb\xbf)?\s*<\?xml\s|PK\x03\x04|\xd0\xcf\x11\xe0").match
_SHARED = {"opus", "xlsx", "xml"}  # other formats start as these do


def shown_format(request: Request, start: bytes) -> str:
    """By a document's start, or else by the name, or else by any start. The source's code is no format's ending."""
    by_start, by_name = formats_shown(request.path, start)
    by_name = [] if request.path.suffix[1:] in request.languages[:1] else by_name
    # A file that is named as another format may well start as Markdown does.
    documents = [name for name in by_start if name in DOCUMENTS and not (name == "markdown" and by_name)]
    return [*documents, *by_name, *sorted(by_start, key=_SHARED.__contains__), "text"][0]


def refusal(name: str, kind: str, as_lines: str) -> AdikaError:
    """`as_lines` says how to overrule it."""
    cause = "and not plain lines" if kind in DOCUMENTS else "which adika cannot translate without ruining it"
    return AdikaError(f"{name} is {FORMATS[kind].title}, {cause}. To take it as lines of text all the same, {as_lines}")


def recognised(request: Request) -> tuple[str, Request]:
    """Its format, and a request that reads it from its start, though a pipe of plain text only once."""
    if request.path.is_file():
        return shown_format(request, start_of(request)), request
    try:
        stream = cast(BufferedReader, xopen(str(request.path), "rb", threads=0))
        if shown_format(request, start := stream.peek(FIRST_BYTES)) == "text" and not _MORE_TO_COME(start):
            return "text", replace(request, opener=lambda: stream)
        with stream:
            content = content_of(request, stream)
    except DAMAGED as error:
        raise AdikaError(f"{request.name}: the compressed data is damaged ({error})") from None
    return shown_format(request, content[:FIRST_BYTES]), replace(request, opener=lambda: BytesIO(content))


def plain_blocks(request: Request, as_lines: str) -> Iterator[tuple[int, str]]:
    """As `read_blocks` gives them. A slow pipe may show its format only after a few lines, and is refused there."""
    start = b""
    for first, block in read_blocks(request.path, request.opener() if request.opener else None, composed=False):
        if len(start) < FIRST_BYTES:
            start = (start + block[:FIRST_BYTES].encode())[:FIRST_BYTES]
            if (kind := shown_format(request, start)) != "text":
                raise refusal(request.name, kind, as_lines)
        yield first, block
