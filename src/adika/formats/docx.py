"""Word's documents (Office Open XML). The paragraphs that change are written again, and all else is copied."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from copy import copy, deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any

from lxml import etree

from adika.formats.document import Document, Flow
from adika.formats.docx_runs import items_of, rewrite
from adika.formats.reading import Request, one_language
from adika.formats.sizes import MOST_OFFICE, MOST_TEXT, opened_zip, require_within, unpacked_size
from adika.formats.xml import name_of, well_formed
from adika.support.errors import AdikaError, FileError

_PART = re.compile(r"word/[^/]+\.xml")
# The roots of the parts that have text, in the order of their flows
_STORIES = ["document", "footnotes", "endnotes", "hdr", "ftr", "comments"]


def _parsed(request: Request, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    with well_formed(path := Path(f"{request.name}/{member.filename}")), archive.open(member) as stream:
        root = etree.fromstring(stream.read(member.file_size + 1), etree.XMLParser(resolve_entities=False))
    if root.getroottree().docinfo.doctype:
        raise FileError(path, 1, "it declares a document type, which Word does not allow")
    return root


def _stories(request: Request) -> dict[str, Any]:
    """By their members' names. Each member is checked, so that a fault shows before any work."""
    with opened_zip(request, "Word document without a password") as archive:
        parts = [own for own in archive.infolist() if _PART.fullmatch(own.filename)]
        require_within(request, unpacked_size(archive), MOST_OFFICE)
        require_within(request, sum(own.file_size for own in parts), MOST_TEXT)
        if damaged := archive.testzip():
            raise AdikaError(f"{request.name} is damaged, in its part {damaged}")
        roots = [(own.filename, _parsed(request, archive, own)) for own in parts]
    found = {name: root for kind in _STORIES for name, root in roots if name_of(root) == kind}
    if "document" not in map(name_of, found.values()):
        raise AdikaError(f"{request.name} is no Word document, since it lacks word/document.xml")
    return found


def _twins(root: Any) -> Iterator[tuple[Any, Any]]:
    """Word stores a text box twice, the second time for older programs."""
    for choice in root.iter("{*}AlternateContent"):
        ours, theirs = (choice.findall(f"{{*}}{own}//{{*}}txbxContent") for own in ("Choice", "Fallback"))
        if [list(own.itertext("{*}t")) for own in ours] == [list(own.itertext("{*}t")) for own in theirs]:
            yield from zip(ours, theirs, strict=True)


def _packed(request: Request, changed: dict[str, Any]) -> bytes:
    with opened_zip(request, "Word document") as old, zipfile.ZipFile(packed := BytesIO(), "w") as new:
        for member in old.infolist():
            with old.open(member) as source, new.open(copy(member), "w") as target:
                if (root := changed.get(member.filename)) is None:
                    shutil.copyfileobj(source, target)
                else:
                    target.write(etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True))
    return packed.getvalue()


def read_docx(request: Request) -> Document:
    """A paragraph's number stands for its line. Text whose deletion is tracked is not translated."""
    stories = _stories(request)
    twins = [own for root in stories.values() for own in _twins(root)]
    copies = {theirs for _, theirs in twins}
    paragraphs = [
        (name, paragraph)
        for name, root in stories.items()
        for paragraph in root.iter(root.tag.removesuffix(name_of(root)) + "p")
        if not any(own in copies or name_of(own) in ("del", "moveFrom") for own in paragraph.iterancestors())
    ]
    flows = [Flow(number, items_of(own)) for number, (_, own) in enumerate(paragraphs, 1)]

    def write() -> bytes:
        changed = {}
        for (name, paragraph), flow in zip(paragraphs, flows, strict=True):
            if flow.changed:
                rewrite(paragraph, flow.items)
                changed[name] = stories[name]
        for ours, theirs in reversed(twins):
            theirs[:] = map(deepcopy, ours)
        return _packed(request, changed)

    return Document(flows, write)


_START = re.compile(rb"(?s)(?=PK\x03\x04).*PK\x03\x04.{26}word/")
_MEDIA = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
DOCX = one_language("a Word document", "docx docm dotx dotm", _START.match, read_docx, _MEDIA)
