"""The desk's page, and the HTTP interface that it uses. Offsets in its answers count code points."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Blueprint, Response, abort, request, send_file

from adika.apps.access import DOCUMENT_BYTES, allow_document, require_key
from adika.apps.desk import UNFIT, ConflictError, Desk
from adika.apps.offered import Models
from adika.formats.registry import DOCUMENTS, FORMATS
from adika.store.desk import MissingError, Row, opened
from adika.support.errors import AdikaError
from adika.text.codes import language_of
from adika.translate.doubts import Doubt

_LONGEST = 20_000  # characters of a row
_AT_ONCE, _TRANSLATIONS, _EXAMPLES, _NAME = 100, 10, 1, 40
_Json = dict[str, Any]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST and not UNFIT.search(value)


_TEXT = f"one line of at most {_LONGEST:,} characters", _is_text
_OPTIONAL = f"null, or {_TEXT[0]}", lambda own: own is None or _is_text(own)
_LIST = "a list", lambda own: isinstance(own, list)
_NUMBERS = (
    f"a list of up to {_AT_ONCE} numbers",
    lambda own: isinstance(own, list) and len(own) <= _AT_ONCE and all(isinstance(each, int) for each in own),
)


def _field(name: str, kind: tuple[str, Callable[[Any], bool]]) -> Any:
    given = request.get_json()
    if not (isinstance(given, dict) and name in given and kind[1](given[name])):
        raise AdikaError(f"`{name}` must be {kind[0]}")
    return given[name]


def _shown(row: Row, details: bool = True) -> _Json:
    found = {name: getattr(row, name) for name in ("number", "source", "signs", "text", "learned", "draft", "fresh")}
    return found | ({"details": json.loads(row.details)} if details and row.details else {})


def _language(code: str) -> _Json:
    language = language_of(re.split("[-_]", code)[0])
    return {"code": code, "name": language.name if language else code}


def _documents(routes: Blueprint) -> None:
    @routes.post("/documents")
    def add(desk: Desk) -> _Json:
        """A form with a `file`, or JSON with a `text`."""
        if file := request.files.get("file"):
            return {"id": desk.add(UNFIT.sub(" ", re.split(r"[/\\]", file.filename or "")[-1]) or "file", file.read())}
        text = _field("text", ("a text", lambda own: isinstance(own, str)))
        start = " ".join(re.sub(r"[/\\.:]", " ", UNFIT.sub(" ", text.lstrip()[: _NAME + 1])).split())
        name = start.rpartition(" ")[0] if len(text) > _NAME and " " in start else start
        return {"id": desk.add(f"{name or 'text'}.txt", text.encode(errors="replace"), "text")}

    @routes.get("/documents")
    def listed(desk: Desk) -> list[_Json]:
        with opened(desk.folder) as drawer:
            return drawer.documents()

    @routes.get("/documents/<document>")
    def read(desk: Desk, document: str) -> _Json:
        with opened(desk.folder) as drawer:
            return {"name": drawer.about(document)[0], "rows": [_shown(own, False) for own in drawer.rows(document)]}

    @routes.delete("/documents/<document>")
    def delete(desk: Desk, document: str) -> _Json:
        with opened(desk.folder, writing=True) as drawer:
            drawer.delete(document)
        return {}

    @routes.get("/documents/<document>/file")
    def download(desk: Desk, document: str) -> Response:
        name, kind, content = desk.written(document)
        return send_file(BytesIO(content), FORMATS[kind].media, as_attachment=True, download_name=name)


def _rows(routes: Blueprint) -> None:
    row = "/documents/<document>/rows/<int:number>"

    @routes.post("/documents/<document>/drafts")
    def drafts(desk: Desk, document: str) -> list[_Json]:
        return list(map(_shown, desk.drafted(document, _field("rows", _NUMBERS))))

    @routes.put(row)
    def save(desk: Desk, document: str, number: int) -> _Json:
        return _shown(desk.save(document, number, _field("text", _OPTIONAL), _field("seen", _LIST)), False)

    @routes.post(f"{row}/completion")
    def complete(desk: Desk, document: str, number: int) -> _Json:
        return {"text": desk.complete(document, number, _field("prefix", _TEXT))}

    @routes.post(f"{row}/confirmation")
    def confirm(desk: Desk, document: str, number: int) -> list[_Json]:
        given = _field("text", _TEXT), _field("seen", _LIST), request.get_json().get("as_is") is True
        return list(map(_shown, desk.confirm(document, number, *given)))

    @routes.delete(f"{row}/confirmation")
    def unconfirm(desk: Desk, document: str, number: int) -> _Json:
        return _shown(desk.unconfirm(document, number))


def _words(routes: Blueprint) -> None:
    @routes.post("/lookup")
    def lookup(desk: Desk) -> list[_Json]:
        return list(map(asdict, desk.look_up(_field("text", _TEXT), _EXAMPLES)[:_TRANSLATIONS]))

    @routes.route("/terms", methods=["GET", "PUT"])
    def terms(desk: Desk) -> list[_Json]:
        """A `target` of null removes the term."""
        if request.method == "PUT":
            desk.set_term(_field("source", _TEXT), _field("target", _OPTIONAL))
        with opened(desk.folder) as drawer:
            return [{"source": source, "target": target} for source, target in drawer.terms()]


def desk_interface(models: Models, busy: Lock) -> Blueprint:
    desks = {"-".join(pair): Desk(served, busy) for pair, served in models.items()}
    page = Blueprint("desk", __name__, static_folder=Path(__file__).with_name("static"))
    routes = Blueprint("model", __name__, url_prefix="/desk/<desk>")

    @page.get("/")
    def index() -> Response:
        return page.send_static_file("index.html")

    @page.get("/desk")
    def offered() -> _Json:
        require_key()
        return {
            "models": [
                {"id": "-".join(own), "source": _language(own[0]), "target": _language(own[1])} for own in models
            ],
            "endings": ["txt", *(FORMATS[own].endings[0] for own in DOCUMENTS)],
            "most_bytes": DOCUMENT_BYTES,
        }

    @routes.before_request
    def admit() -> None:
        allow_document()
        require_key()
        found = request.view_args or {}
        found["desk"] = desks.get(found["desk"]) or abort(404, "this server has no such model")

    for add in (_documents, _rows, _words):
        add(routes)
    routes.register_error_handler(MissingError, lambda error: ({"error": str(error)}, 404))
    routes.register_error_handler(ConflictError, lambda error: ({"error": str(error), "row": _shown(error.row)}, 409))
    routes.register_error_handler(Doubt, lambda error: ({"error": error.sign}, 422))
    page.register_blueprint(routes)
    return page
