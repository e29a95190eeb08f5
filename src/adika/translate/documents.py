"""Translating a file or a pipe in each format."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from io import BytesIO
from pathlib import Path

from adika.formats.document import Document, text_of
from adika.formats.html import read_html
from adika.formats.reading import Request
from adika.formats.xliff import read_xliff
from adika.support.files import read_blocks, split_lines
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.marks import has_letter
from adika.translate.drafter import Drafter, Job, Passage
from adika.translate.inline import carried
from adika.translate.terms import Terms
from adika.translate.usfm import read_usfm

READERS: dict[str, Callable[[Request], Document]] = {"usfm": read_usfm, "html": read_html, "xliff": read_xliff}
_AT_ONCE = 2000  # flows


def translate_document(drafter: Drafter, request: Request, kind: str, terms: Terms | None) -> str:
    document = READERS[kind](request)
    flows = [flow for flow in document.flows if has_letter(text_of(flow.items))]
    passages = [Passage(text_of(flow.items), request.path, flow.line) for flow in flows]
    job = Job(terms, whole=False)
    outcomes = (own for start, stop in spans(len(flows), _AT_ONCE) for own in drafter.run(passages[start:stop], job))
    for flow, outcome in zip(flows, progress(outcomes, "translating", len(flows)), strict=True):
        flow.items = carried(flow.items, outcome.best)
    return document.write()


def translate_markup(drafter: Drafter, text: str, kind: str, terms: Terms | None) -> str:
    """The same for a string, which ends in a line feed only if it did."""
    content = text.encode()
    request = Request(Path("text"), drafter.languages or ("", ""), opener=lambda: BytesIO(content))
    return translate_document(drafter, request, kind, terms).removesuffix("" if text.endswith("\n") else "\n")


def translate_file(
    drafter: Drafter, path: Path, kind: str, terms: Terms | None, alternatives: int
) -> Iterator[Iterable[str]]:
    """Lines of output. Those of plain text come piece by piece, so each is answered without waiting for the rest."""
    if kind in READERS:
        request = Request(path, drafter.languages or ("", "")).rereadable()
        yield split_lines(translate_document(drafter, request, kind, terms))
        return
    for first, block in read_blocks(path, composed=False):
        passages = [Passage(line, path, number) for number, line in enumerate(split_lines(block), first)]
        if kind == "jsonl":
            drafts = drafter.drafts(passages, terms, alternatives)
            lines: Iterable[str] = (json.dumps(asdict(own), ensure_ascii=False) for own in drafts)
        else:
            lines = drafter.translate(passages, terms)
        yield progress(lines, "translating", len(passages))
