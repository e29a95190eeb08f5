"""Translating a file or a pipe in each format."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from io import BytesIO
from pathlib import Path

from adika.formats.document import text_of
from adika.formats.reading import Request
from adika.formats.registry import DOCUMENTS
from adika.support.files import read_blocks, split_lines
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.marks import has_letter
from adika.translate.inline import carried
from adika.translate.terms import Terms
from adika.translate.translator import Job, Passage, Translator

_AT_ONCE = 2000  # flows


def translate_document(translator: Translator, request: Request, kind: str, terms: Terms | None) -> str:
    document = DOCUMENTS[kind](request)
    flows = [flow for flow in document.flows if has_letter(text_of(flow.items))]
    passages = [Passage(text_of(flow.items), request.path, flow.line) for flow in flows]
    outcomes = (
        own
        for start, stop in spans(len(flows), _AT_ONCE)
        for own in translator.translate(passages[start:stop], Job(terms))
    )
    for flow, outcome in zip(flows, progress(outcomes, "translating", len(flows)), strict=True):
        flow.items = carried(flow.items, outcome.best)
    return document.write()


def translate_markup(translator: Translator, text: str, kind: str, terms: Terms | None) -> str:
    """The same for a string, which ends in a line feed only if it did."""
    content = text.encode()
    request = Request(Path("text"), translator.languages or ("", ""), opener=lambda: BytesIO(content))
    return translate_document(translator, request, kind, terms).removesuffix("" if text.endswith("\n") else "\n")


def translate_file(
    translator: Translator, path: Path, kind: str, terms: Terms | None, alternatives: int
) -> Iterator[Iterable[str]]:
    """Lines of output. Those of plain text come piece by piece, so each is answered without waiting for the rest."""
    if kind in DOCUMENTS:
        request = Request(path, translator.languages or ("", "")).rereadable()
        yield split_lines(translate_document(translator, request, kind, terms))
        return
    for first, block in read_blocks(path, composed=False):
        passages = [Passage(line, path, number) for number, line in enumerate(split_lines(block), first)]
        if kind == "jsonl":
            drafts = translator.drafts(passages, terms, alternatives)
            lines: Iterable[str] = (json.dumps(asdict(own), ensure_ascii=False) for own in drafts)
        else:
            lines = (own.best.text for own in translator.translate(passages, Job(terms)))
        yield progress(lines, "translating", len(passages))
