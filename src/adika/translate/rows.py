"""A document as rows of one sentence each, and the document again with exactly the rows' translations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from adika.formats.document import Document, Flow, Hold, Item, Mark, Parts, Role, in_place, text_of, width
from adika.formats.reading import Request
from adika.formats.registry import DOCUMENTS
from adika.support.errors import AdikaError
from adika.text.marks import has_letter
from adika.text.sentences import split_sentences
from adika.translate.holds import cut_at, honours
from adika.translate.inline import carried
from adika.translate.retracing import Retracer, Settled, gap_between
from adika.translate.things import Signed
from adika.translate.translator import Translator

# A longer run of tokens with no full stop is cut.
_LONGEST = 250


class Place(NamedTuple):
    """Where a row is. It does not depend on the model, which may be trained again before the document is written."""

    piece: int  # among the stretches that no word may leave
    start: int


class Translated(NamedTuple):
    piece: int
    sentence: Settled
    confirmed: bool


def _plain(request: Request) -> Document:
    """Each line is a passage. Line ends and a byte order mark stay as they are."""
    with request.open() as stream:
        content = stream.read()
    text = "\ufeff" * content.startswith(b"\xef\xbb\xbf") + request.text()
    runs = re.split(r"([\r\n]+|^\ufeff)", text if content.endswith(b"\n") else text[:-1])
    parts: Parts = [own if number % 2 else Flow(0, [own]) for number, own in enumerate(runs)]
    return in_place(parts)


def _cut(request: Request, kind: str) -> tuple[Document, list[list[list[Item]]]]:
    """With the pieces of each flow."""
    document = (_plain if kind == "text" else DOCUMENTS[kind])(replace(request, composes=False))
    flows = (document.refined(own.items) if has_letter(text_of(own.items)) else own.items for own in document.flows)
    return document, [cut_at(own, Hold.PLACE) for own in flows]


def _sentences(translator: Translator, text: str) -> Iterator[tuple[int, int]]:
    """Sentences that the memory knows together are one row, since it may not know them apart."""
    placed, memory = translator.tokenisers[0].placed(text), translator.memory
    lengths = list(map(len, split_sentences([own for own, _, _ in placed])))
    if lengths[1:] and (memory.find(text) or memory.recall(text)):
        lengths = [len(placed)]
    firsts = [at for a, b in pairwise(accumulate(lengths, initial=0)) for at in range(a, b, _LONGEST)]
    for start, end in pairwise([0, *(placed[at][1] for at in firsts[1:]), len(text)]):
        yield end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())


def split_rows(translator: Translator, request: Request, kind: str) -> Iterator[tuple[Place, Signed]]:
    """`kind` is "text", or one of the formats of documents."""
    translator.memory.refresh()
    for number, text in enumerate(text_of(piece) for flow in _cut(request, kind)[1] for piece in flow):
        for start, end in _sentences(translator, text) if has_letter(text) else ():
            yield Place(number, start), Signed.of(text[start:end])


def _joined(text: str, sentences: Sequence[Settled]) -> str:
    parts, last, end = [text[: sentences[0].start]], "", 0
    for start, signed, own, _ in sentences:
        parts += [gap_between(last, own, text[end:start]), own]
        last, end = own or last, start + len(signed.source)
    return "".join([*parts, text[end:]])


def _fixed_things(items: Sequence[Item]) -> list[int]:
    return [id(own) for own in items if isinstance(own, Mark) and own.role == Role.THING and Hold.ORDER in own.hold]


def _filled(retracer: Retracer, items: list[Item], sentences: Sequence[Settled], row: int) -> list[Item]:
    text = text_of(items)
    if any(not text.startswith(own.signed.unsigned(own.signed.source), own.start) for own in sentences):
        raise AdikaError(f"row {row} is no longer where it was in the document; open the document again")
    if all(isinstance(own, str) for own in items):
        return [_joined(text, sentences)]
    found = carried(items, retracer.rendered(text, sentences))
    if not honours(items, found):
        # The text is not ours to change, so the marks are spread over it in their own order.
        offsets = zip(accumulate((len(width(own)) for own in items), initial=0), items, strict=False)
        held = [offset for offset, own in offsets if isinstance(own, Mark) and own.hold]
        spread = carried(items, retracer.rendered(text, sentences, held))
        found = spread if honours(items, spread) else found
    if _fixed_things(items) != _fixed_things(found):
        raise AdikaError(f"from row {row}, the document does not let the numbered signs change places; put them back")
    return found


def write_rows(retracer: Retracer, request: Request, kind: str, rows: Sequence[Translated]) -> bytes:
    """A passage counts as confirmed if all its rows are."""
    document, cut = _cut(request, kind)
    waiting = {piece: list(own) for piece, own in groupby(enumerate(rows, 1), lambda row: row[1].piece)}
    for flow, pieces, first in zip(document.flows, cut, accumulate(map(len, cut), initial=0), strict=False):
        flow.items, states = [], []
        for number, items in enumerate(pieces, first):
            own = waiting.pop(number, [])
            flow.items += _filled(retracer, items, [row.sentence for _, row in own], own[0][0]) if own else items
            states += [row.confirmed for _, row in own]
        flow.confirmed = bool(states) and all(states)
    for (row, _), *_ in waiting.values():
        raise AdikaError(f"row {row} is no longer in the document; open the document again")
    return document.write()
