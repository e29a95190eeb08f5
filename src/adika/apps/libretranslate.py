"""LibreTranslate's HTTP interface to some models."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Blueprint, Response, abort, request, send_file, url_for

from adika.apps.access import allow_document, require_key
from adika.apps.detection import Detected, Detector
from adika.apps.offered import Models, Served
from adika.apps.pickup import MINUTES, Pickup, Waiting
from adika.apps.weblate import is_probe, shielded
from adika.formats.document import text_of
from adika.formats.reading import FIRST_BYTES, Pair, Request
from adika.formats.recognition import refusal, shown_format
from adika.formats.registry import DOCUMENTS, FORMATS, start_of
from adika.support.errors import AdikaError
from adika.support.threads import spans
from adika.text.codes import in_language, language_of
from adika.translate.doubts import Doubt
from adika.translate.markup import translate_document, translate_markup
from adika.translate.translator import Job, Passage

_MOST_ALTERNATIVES = 10
_AT_ONCE = 200  # lines of a file, after which other requests have their turn
_Json = dict[str, Any]


def _aliases(code: str) -> list[str]:
    """Editors know a language by two letters, its own or its macrolanguage's, and by a region after a hyphen."""
    first, *rest = re.split("[-_]", code)
    if not (language := language_of(first)):
        return []
    short = language.pt1 or (macro.pt1 if (macro := language.macro()) else "") or first
    return ["-".join([short, *rest]), short]


def _fitting(code: str, served: Iterable[str]) -> list[str]:
    served = list(served)
    return in_language(code, served) or [own for own in served if code in _aliases(own)]


def _languages(models: Models) -> list[_Json]:
    """Under the models' own codes, and then under any alias that stands for just one of them."""
    codes = {code: code for pair in models for code in pair}
    codes |= {alias: own for own in codes for alias in _aliases(own) if _fitting(alias, codes) == [own]}
    return [
        {
            "code": code,
            "name": language.name if (language := language_of(re.split("[-_]", own)[0])) else own,
            "targets": [other for other in codes if (own, codes[other]) in models],
        }
        for code, own in codes.items()
    ]


def _pairs(models: Models, source: object, target: object) -> list[tuple[str, str]]:
    if not (isinstance(source, str) and isinstance(target, str) and source and target):
        raise AdikaError("give the languages' codes as `source` and `target`")
    pairs = [pair for pair in models if pair[1] in _fitting(target, (own for _, own in models))]
    return [pair for pair in pairs if source == "auto" or pair[0] in _fitting(source, (own for own, _ in pairs))]


def _fields() -> Mapping[str, Any]:
    if not isinstance(given := request.get_json() if request.is_json else request.values, Mapping):
        raise AdikaError("expected a JSON object or a form")
    return given


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)


def _texts(given: Mapping[str, Any]) -> list[str]:
    texts: list[Any] = given["q"] if isinstance(given.get("q"), list) else [given.get("q")]
    if not all(map(_is_text, texts)):
        raise AdikaError("give the text as `q`, or a list of texts")
    return texts


def _lines(text: str) -> list[str]:
    return re.split(r"\r?\n", text)


def _translated(served: Served, texts: Sequence[str], kind: object, wanted: int) -> list[list[str]]:
    """Each text's translation, and then any alternatives."""
    if not kind:
        return _as_shown(served, texts, wanted)
    if kind == "html":
        return [[translate_markup(served.translator, text, "html", served.terms)] for text in texts]
    if kind != "text":
        raise AdikaError("`format` must be text or html")
    given = list(map(shielded, texts))
    lines = [_lines(text) for text, _ in given]
    passages = [Passage(line, Path("q"), number) for own in lines for number, line in enumerate(own, 1)]
    outcomes, found = served.translator.translate(passages, Job(served.terms, alternatives=wanted)), []
    for own, (_, restore) in zip(lines, given, strict=True):
        each = [[outcome.best.text, *outcome.alternatives] for outcome in islice(outcomes, len(own))]
        ranks = range(max(map(len, each)))
        found.append([restore("\n".join(line[min(rank, len(line) - 1)] for line in each)) for rank in ranks])
    return found


def _as_shown(served: Served, texts: Sequence[str], wanted: int) -> list[list[str]]:
    """Each in the format that its start shows."""
    kinds = [shown_format(Request(Path("q"), ()), text.encode()[:FIRST_BYTES]) for text in texts]
    for kind in (own for own in kinds if own != "text" and own not in DOCUMENTS):
        raise refusal("q", kind, "give `format` as text")
    given = list(zip(texts, kinds, strict=True))
    plain = iter(_translated(served, [text for text, kind in given if kind == "text"], "text", wanted))
    return [
        next(plain) if kind == "text" else [translate_markup(served.translator, text, kind, served.terms)]
        for text, kind in given
    ]


def _uploaded() -> tuple[Request, str]:
    """The form's file, and its format."""
    if not (file := request.files.get("file")):
        raise AdikaError("give the document as `file`, in a multipart form")
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", file.filename or "")[-1])).lstrip(".") or "file"
    content = file.read()
    given = Request(Path(name), ("", ""), opener=lambda: BytesIO(content), composes=False)
    # Its size would have no limit.
    if (start := start_of(given)) != content[:FIRST_BYTES]:
        raise AdikaError(f"{name} is compressed; unpack it first")
    if (kind := shown_format(given, start)) != "text" and kind not in DOCUMENTS:
        raise refusal(name, kind, "send its text to /translate, with `format` as text")
    return given, kind


class _Routes:
    """One translation uses all the threads, so they take turns by `busy`."""

    def __init__(self, models: Models, busy: Lock) -> None:
        self._models, self._busy, self._detector, self._pickup = models, busy, Detector(models), Pickup()

    def _chosen(self, given: Mapping[str, Any], texts: Callable[[], Iterable[str]]) -> tuple[Served, Detected | None]:
        """The source `auto` is the likeliest of the languages that have a model with this target."""
        source, target = given.get("source"), given.get("target")
        pairs, detected = _pairs(self._models, source, target), None
        if source == "auto" and pairs:
            detected = next(own for own in self._detector.detect(texts()) if own.language in dict(pairs))
            pairs = [pair for pair in pairs if pair[0] == detected.language]
        if len(pairs) != 1:
            known, cause = ", ".join(map(" to ".join, self._models)), "unclear" if pairs else "not served"
            raise AdikaError(f"{source!s:.20} to {target!s:.20} is {cause}; there are {known}")
        return self._models[pairs[0]], detected

    def languages(self) -> list[_Json]:
        return _languages(self._models)

    def detect(self) -> list[_Json]:
        best, *others = self._detector.detect(_texts(_fields()))
        return [own._asdict() for own in (best, *(own for own in others if own.confidence))]

    def translate(self) -> _Json:
        texts = _texts(given := _fields())
        if not re.fullmatch("[0-9]{1,9}", wanted := str(given.get("alternatives") or 0)):
            raise AdikaError("`alternatives` must be a whole number")
        languages = given.get("source"), given.get("target")
        if is_probe(texts, *languages) and not _pairs(self._models, *languages):
            return {"translatedText": given["q"]}
        served, detected = self._chosen(given, lambda: texts)
        with self._busy:
            found = _translated(served, texts, given.get("format"), min(int(wanted), _MOST_ALTERNATIVES))
        answer: dict[str, list[Any]] = {"translatedText": [own[0] for own in found]}
        if int(wanted):
            answer["alternatives"] = [own[1:] for own in found]
        if detected:
            answer["detectedLanguage"] = [detected._asdict()] * len(found)
        return answer if isinstance(given["q"], list) else {key: own for key, [own] in answer.items()}

    def suggest(self) -> _Json:
        """A correction for each line, since each is translated by itself."""
        require_key()
        given = _fields()
        if not all(_is_text(given.get(name)) and given[name].strip() for name in "qs"):
            raise AdikaError("give the text as `q`, and its translation as `s`")
        sources, targets = ([line for line in _lines(given[name]) if line.strip()] for name in "qs")
        if len(sources) != len(targets):
            raise AdikaError(f"`q` and `s` must have as many lines, but have {len(sources)} and {len(targets)}")
        served, _ = self._chosen(given, lambda: sources)
        pairs = [Pair(*own, Path("q"), line) for line, own in enumerate(zip(sources, targets, strict=True), 1)]
        with self._busy:
            served.learner.learn(pairs, as_is=False)
        return {"success": True}

    def _plain(self, served: Served, file: Request) -> Iterator[bytes]:
        lines = list(file.lines())
        for start, stop in spans(len(lines), _AT_ONCE):
            passages = [Passage(lines[at], file.path, at + 1) for at in range(start, stop)]
            with self._busy:
                outcomes = list(served.translator.translate(passages, Job(served.terms)))
            yield from (f"{own.best.text}\n".encode() for own in outcomes)

    def translate_file(self) -> _Json:
        """It takes the key, since a file may hold the server for long."""
        allow_document()
        require_key()
        file, kind = _uploaded()

        def texts() -> Iterable[str]:
            return file.lines() if kind == "text" else (text_of(own.items) for own in DOCUMENTS[kind](file).flows)

        served, _ = self._chosen(request.values, texts)
        file = replace(file, languages=served.translator.languages)
        if kind == "text":
            content = b"".join(self._plain(served, file))
        else:
            with self._busy:
                content = translate_document(served.translator, file, kind, served.terms)
        name = f"{file.path.stem}_{file.languages[1]}{file.path.suffix}"
        token = self._pickup.put(Waiting(name, FORMATS[kind].media, content))
        return {"translatedFileUrl": url_for(".download_file", token=token, name=name, _external=True)}

    def download_file(self, token: str, name: str) -> Response:
        file = self._pickup.get(token)
        if not file or file.name != name:
            abort(404, f"there is no such file; a translation is kept for up to {MINUTES} minutes")
        return send_file(BytesIO(file.content), file.media, as_attachment=True, download_name=name)


def interface(models: Models, busy: Lock) -> Blueprint:
    app, routes = Blueprint("libretranslate", __name__), _Routes(models, busy)
    for route in (routes.languages, routes.detect, routes.translate, routes.suggest, routes.translate_file):
        methods = ["POST", *["GET"] * (route == routes.languages)]
        app.add_url_rule(f"/{route.__name__}/", view_func=route, methods=methods, strict_slashes=False)
    app.add_url_rule("/download_file/<token>/<name>", view_func=routes.download_file)
    app.register_error_handler(Doubt, lambda error: ({"error": error.sign}, 400))
    return app
