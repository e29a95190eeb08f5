"""A document or an archive is refused by its unpacked size."""

import gzip
import zipfile
from io import BytesIO

import pytest
from scrambling import request_for
from test_docx import docx, paragraph

from adika.formats.registry import DOCUMENTS, read_rows
from adika.support.errors import AdikaError


def claiming(name, megabytes, content=b""):
    """A zip with a further member, whose size in the directory is this."""
    with zipfile.ZipFile(packed := BytesIO(content), "a") as archive:
        archive.writestr(name, "")
        archive.getinfo(name).file_size = megabytes * 10**6
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (claiming("word/media/a.png", 501, docx(paragraph("Saka"))), "500"),
        (claiming("word/styles.xml", 51, docx(paragraph("Saka"))), "50"),
        (claiming("xl/workbook.xml", 501), "500"),
        (claiming("a.txt", 2001), "2,000"),
    ],
    ids=range(4),
)
def test_an_archive_is_refused_before_it_is_unpacked(content, limit):
    with pytest.raises(AdikaError, match=f"in is over the limit of {limit} MB, unpacked"):
        list(read_rows(request_for(content, ["mg"])))


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_compressed_document_is_refused_by_what_it_holds(monkeypatch, kind):
    monkeypatch.setattr("adika.formats.sizes.MEGABYTE", 1000)
    with pytest.raises(AdikaError, match="over the limit of 50 MB"):
        DOCUMENTS[kind](request_for(gzip.compress(b"a\n" * 25_001)))
    with pytest.raises(AdikaError, match="the compressed data is damaged"):
        DOCUMENTS[kind](request_for(gzip.compress(b"a\n")[:-9]))
    with pytest.raises(AdikaError, match="more than once"):
        DOCUMENTS[kind](request_for(gzip.compress(gzip.compress(b"a\n" * 25_001))))
