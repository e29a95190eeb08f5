"""Translating a file or a pipe in each format."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from io import BytesIO
from pathlib import Path

from adika.formats.document import Flow, Hold, Item, text_of
from adika.formats.reading import Request
from adika.formats.recognition import plain_blocks, recognised, refusal
from adika.formats.registry import DOCUMENTS
from adika.support.errors import AdikaError
from adika.support.files import read_blocks, split_lines
from adika.support.progress import progress
from adika.support.threads import spans
from adika.text.marks import has_letter
from adika.translate.holds import cut_at, honours, with_spoiled_held
from adika.translate.inline import carried
from adika.translate.terms import Terms
from adika.translate.translator import Job, Passage, Translator

_AT_ONCE = 2000  # flows


def _translate_flows(translator: Translator, flows: Sequence[Flow], holds: Hold, path: Path, job: Job) -> None:
    """Each is cut at the marks with these holds, and its pieces are translated by themselves."""
    cut = [[Flow(flow.line, own) for own in cut_at(flow.items, holds)] for flow in flows]
    pieces = [piece for own in cut for piece in own if has_letter(text_of(piece.items))]
    passages = [Passage(text_of(own.items), path, own.line) for own in pieces]
    batches = (passages[start:stop] for start, stop in spans(len(passages), _AT_ONCE))
    outcomes = (outcome for own in batches for outcome in translator.translate(own, job))
    for piece, outcome in zip(pieces, progress(outcomes, "translating", len(pieces)), strict=True):
        piece.items = carried(piece.items, outcome.best)
    for flow, own in zip(flows, cut, strict=True):
        flow.items = [item for piece in own for item in piece.items]


def translate_document(translator: Translator, request: Request, kind: str, terms: Terms | None) -> bytes:
    document = DOCUMENTS[kind](replace(request, composes=False))
    for flow in document.flows:
        flow.items = list(flow.items)  # one with no words is its own translation
    flows = [flow for flow in document.flows if has_letter(text_of(flow.items))]
    translator.memory.refresh()
    corrected, others, sources = list[Flow](), list[Flow](), list[list[Item]]()
    for flow in flows:
        if translator.memory.find(text_of(flow.items)):
            corrected.append(flow)
        else:
            flow.items = document.refined(flow.items)
            others.append(flow)
        sources.append(flow.items)
    # A correction is found only in the whole of its text.
    _translate_flows(translator, corrected, Hold.NONE, request.path, Job(terms))
    _translate_flows(translator, others, Hold.PLACE, request.path, Job(terms))
    # One that fails a hold is cut at the pairs that it spoiled, and failing that at all marks with a hold.
    again = list(zip(flows, sources, strict=True))
    for holds in (Hold.PLACE, ~Hold.NONE):
        failed = [(flow, source) for flow, source in again if not honours(source, flow.items)]
        again = [(flow, document.refined(with_spoiled_held(source, flow.items))) for flow, source in failed]
        for flow, source in again:
            flow.items = source
        _translate_flows(translator, [flow for flow, _ in again], holds, request.path, Job(terms))
    return document.write()


def translate_markup(translator: Translator, text: str, kind: str, terms: Terms | None) -> str:
    """The same for a string, which ends in a line feed only if it did."""
    content = text.encode()
    request = Request(Path("text"), translator.languages or ("", ""), opener=lambda: BytesIO(content))
    found = translate_document(translator, request, kind, terms).decode()
    return found if text.endswith("\n") else found.removesuffix("\n").removesuffix("\r" * (not text.endswith("\r")))


def translate_file(
    translator: Translator, path: Path, kind: str, terms: Terms | None, alternatives: int, to_terminal: bool = False
) -> Iterator[Iterable[bytes]]:
    """The output. Plain text comes piece by piece, so each is answered without waiting for the rest.

    With no `kind`, it is the one that the file shows."""
    request = Request(path, translator.languages or ("", ""))
    blocks = read_blocks(path, composed=False)
    if kind in ("", "jsonl"):
        shown, request = recognised(request)
        as_lines = "give --format text" + " in place of jsonl" * bool(kind)
        if shown != "text" and (kind or shown not in DOCUMENTS):
            raise refusal(request.name, shown, as_lines)
        kind, blocks = kind or shown, plain_blocks(request, as_lines)
    if kind == "docx" and to_terminal:
        raise AdikaError(f"{request.name} is a Word document, which a terminal cannot show; give -o FILE.docx")
    if kind in DOCUMENTS:
        yield [translate_document(translator, request, kind, terms)]
        return
    for first, block in blocks:
        passages = [Passage(line, path, number) for number, line in enumerate(split_lines(block), first)]
        if kind == "jsonl":
            drafts = translator.drafts(passages, terms, alternatives)
            lines: Iterable[str] = (json.dumps(asdict(own), ensure_ascii=False) for own in drafts)
        else:
            lines = (own.best.text for own in translator.translate(passages, Job(terms)))
        yield (f"{line}\n".encode() for line in progress(lines, "translating", len(passages)))
