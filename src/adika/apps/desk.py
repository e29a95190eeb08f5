"""A translator's work on the documents of one model. A person's text changes only at that person's word."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from threading import Lock

from adika.apps.details import Translation
from adika.apps.lookup import look_up
from adika.apps.offered import Served
from adika.formats.reading import FIRST_BYTES, Pair, Request
from adika.formats.recognition import shown_format
from adika.formats.registry import DOCUMENTS, FORMATS
from adika.formats.sizes import bounded
from adika.store.corrections import number_of, withdraw
from adika.store.desk import Confirmation, Row, opened
from adika.support.errors import AdikaError
from adika.support.threads import spans
from adika.translate.details import Draft, DraftWord
from adika.translate.retracing import Retracer, Settled
from adika.translate.rows import Translated, split_rows, write_rows
from adika.translate.things import Signed
from adika.translate.translator import Passage

MOST_ROWS = 50_000
_AT_ONCE = 50  # rows
# No row has these, since they end a line or cannot be written in XML. The page's editor has the same list.
UNFIT = re.compile("[\0-\x08\n-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class ConflictError(AdikaError):
    """The row has a text that the writer has not seen."""

    def __init__(self, row: Row) -> None:
        super().__init__(f"row {row.number + 1} was changed in another tab or window")
        self.row = row


def _signed(row: Row) -> Signed:
    return Signed(row.source, row.signs)


def _settled(row: Row) -> Translated:
    draft = None
    if row.details:
        found = json.loads(row.details)
        draft = Draft(row.source, "", [], found["source_offsets"], [DraftWord(**own) for own in found["words"]], [])
    text = (row.draft or "") if row.text is None else row.text
    return Translated(row.piece, Settled(row.start, _signed(row), text.strip(), draft), row.confirmed)


class Desk:
    """`busy` is held while the translator is used. Saving never waits for it."""

    def __init__(self, served: Served, busy: Lock) -> None:
        self._served, self._busy, self._translator = served, busy, served.translator
        self.folder, self._retracer = served.translator.folder, Retracer(served.translator)

    def _request(self, name: str, content: bytes) -> Request:
        return Request(Path(name), self._translator.languages, opener=lambda: BytesIO(content))

    def add(self, name: str, content: bytes, kind: str = "") -> str:
        """With no `kind`, it is the one that the file shows. Returns the document's id."""
        with bounded(self._request(name, content)).open() as stream:
            unpacked = stream.read()
        name = name if unpacked == content else Path(name).stem
        request = self._request(name, unpacked)
        if (kind := kind or shown_format(request, unpacked[:FIRST_BYTES])) != "text" and kind not in DOCUMENTS:
            known = ", ".join(FORMATS[own].title for own in DOCUMENTS)
            raise AdikaError(f"{name} is {FORMATS[kind].title}. Paste its text, or save it as one of these: {known}")
        with self._busy:
            rows = [(*place, *own) for place, own in islice(split_rows(self._translator, request, kind), MOST_ROWS + 1)]
        if len(rows) > MOST_ROWS:
            raise AdikaError(f"{name} is over the limit of {MOST_ROWS:,} sentences; divide it")
        if not rows:
            raise AdikaError(f"{name} has no text that awaits a translation")
        with opened(self.folder, writing=True) as drawer:
            return drawer.add(name, kind, unpacked, rows)

    def _rows(self, document: str, numbers: Sequence[int]) -> list[Row]:
        with opened(self.folder) as drawer:
            return [drawer.row(document, number) for number in numbers]

    def _passage(self, row: Row) -> Passage:
        return Passage(_signed(row).unsigned(row.source), Path("the document"), row.number + 1)

    def drafted(self, document: str, numbers: Sequence[int]) -> list[Row]:
        """These rows, each with a draft. One that a person has edited keeps the draft that it was made from."""
        with self._busy:
            rows = self._rows(document, numbers)
            if not (due := [own for own in rows if own.draft is None or (own.text is None and not own.fresh)]):
                return rows
            drafts = list(self._translator.drafts(list(map(self._passage, due)), self._served.terms, 0))
            with opened(self.folder, writing=True) as drawer:
                for row, draft in zip(due, drafts, strict=True):
                    correction = self._translator.memory.find(draft.source) if row.signs else None
                    draft = _signed(row).draft(draft, correction.codes if correction else None)
                    details = asdict(replace(draft, source="", source_tokens=[], translation=""))
                    text = UNFIT.sub(" ", draft.translation)
                    drawer.set_draft(document, row.number, text, json.dumps(details, ensure_ascii=False))
        return self._rows(document, numbers)

    def complete(self, document: str, number: int, prefix: str) -> str:
        [row] = self._rows(document, [number])
        with self._busy:
            whole = self._translator.complete(self._passage(row), _signed(row).unsigned(prefix), self._served.terms)
        return UNFIT.sub(" ", _signed(row).completion(prefix, whole, row.draft or ""))

    def look_up(self, text: str, examples: int) -> list[Translation]:
        with self._busy:
            return look_up(self.folder, text, examples, False, self._served)

    def save(self, document: str, number: int, text: str | None, seen: Collection[str | None]) -> Row:
        """None lets the draft stand. The text that it replaces must be among those that the writer has `seen`."""
        with opened(self.folder, writing=True) as drawer:
            if (row := drawer.row(document, number)).text not in (text, *seen):
                raise ConflictError(row)
            drawer.set_text(document, number, text)
        return row._replace(text=text)

    def confirm(self, document: str, number: int, text: str, seen: Collection[str | None], as_is: bool) -> list[Row]:
        """Learn it. Returns the row, and the next one that is not confirmed, with its new draft."""
        with self._busy:
            [row] = self._rows(document, [number])
            untouched = row.text is None and text == row.draft
            row = row if untouched else self.save(document, number, text, seen)
            source, target, codes = _signed(row).pair(text)
            if not self._translator.tokenisers[1](target):
                raise AdikaError("there is no translation to confirm")
            if not row.confirmed:
                before = number_of(self.folder, source, target)
                self._served.learner.learn([Pair(source, target, Path("the document"), number + 1, codes)], as_is)
                after = number_of(self.folder, source, target)
                with opened(self.folder, writing=True) as drawer:
                    if drawer.row(document, number).text is None:
                        drawer.set_text(document, number, text)
                    ours = after != before or drawer.relies_on(after)
                    drawer.confirm(document, number, Confirmation(text, untouched, after if ours else None))
                    drawer.outdate(document, number + 1)
        with opened(self.folder) as drawer:
            row, *below = drawer.rows(document, number, _AT_ONCE)
        return [row, *self.drafted(document, [own.number for own in below if not own.confirmed][:1])]

    def unconfirm(self, document: str, number: int) -> Row:
        """Take back the row's latest confirmation, and its correction unless another row has made the same one."""
        with self._busy, opened(self.folder, writing=True) as drawer:
            row = drawer.row(document, number)
            if own := drawer.unconfirm(document, number):
                if own.correction and not drawer.relies_on(own.correction):
                    withdraw(self.folder, own.correction, *_signed(row).pair(own.text)[:2])
                if own.untouched and row.text == own.text:
                    drawer.set_text(document, number, None)
                drawer.outdate(document, number)
            return drawer.row(document, number)

    def set_term(self, source: str, target: str | None) -> None:
        if not self._translator.tokenisers[0](source):
            raise AdikaError("give the term's source")
        with self._busy, opened(self.folder, writing=True) as drawer:
            drawer.set_term(" ".join(source.split()), target and " ".join(target.split()))

    def written(self, document: str) -> tuple[str, str, bytes]:
        """Its name, its format and its translation. Rows that have no text yet are drafted, and no others."""
        with opened(self.folder) as drawer:
            (name, kind), content = drawer.about(document), drawer.content(document)
            due = [own.number for own in drawer.rows(document) if own.text is None and own.draft is None]
        for start, stop in spans(len(due), _AT_ONCE):
            self.drafted(document, due[start:stop])
        with opened(self.folder) as drawer:
            rows = list(map(_settled, drawer.rows(document)))
        with self._busy:
            return name, kind, write_rows(self._retracer, self._request(name, content), kind, rows)
