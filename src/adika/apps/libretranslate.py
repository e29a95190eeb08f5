"""LibreTranslate's HTTP interface to some models."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from flask import Blueprint, abort, request

from adika.apps.offered import Models, Served
from adika.formats.reading import FIRST_BYTES, Request
from adika.formats.recognition import refusal, shown_format
from adika.formats.registry import DOCUMENTS
from adika.support.errors import AdikaError
from adika.text.codes import in_language, language_of
from adika.translate.markup import translate_markup
from adika.translate.translator import Job, Passage

_MOST_ALTERNATIVES = 10


def _languages(models: Models) -> list[dict[str, Any]]:
    def name(code: str) -> str:
        return language.name if (language := language_of(re.split("[-_]", code)[0])) else code

    codes = dict.fromkeys(code for pair in models for code in pair)
    return [{"code": own, "name": name(own), "targets": [b for a, b in models if a == own]} for own in codes]


def _chosen(models: Models, source: object, target: object) -> tuple[str, str]:
    if not (isinstance(source, str) and isinstance(target, str) and source and target):
        raise AdikaError("give the languages' codes as `source` and `target`")
    pairs = [pair for pair in models if pair[1] in in_language(target, (own for _, own in models))]
    if source != "auto":
        pairs = [pair for pair in pairs if pair[0] in in_language(source, (own for own, _ in pairs))]
    if len(pairs) != 1:
        known = ", ".join(f"{a} to {b}" for a, b in models)
        raise AdikaError(f"{source[:20]} to {target[:20]} is {'unclear' if pairs else 'not served'}; there are {known}")
    return pairs[0]


def _translated(served: Served, texts: Sequence[str], kind: object, wanted: int) -> list[list[str]]:
    """Each text's translation, and then any alternatives."""
    if not kind:
        return _as_shown(served, texts, wanted)
    if kind == "html":
        return [[translate_markup(served.translator, text, "html", served.terms)] for text in texts]
    if kind != "text":
        raise AdikaError("`format` must be text or html")
    lines = [re.split(r"\r?\n", text) for text in texts]
    passages = [Passage(line, Path("q"), number) for own in lines for number, line in enumerate(own, 1)]
    outcomes, found = served.translator.translate(passages, Job(served.terms, alternatives=wanted)), []
    for own in lines:
        each = [[outcome.best.text, *outcome.alternatives] for outcome in islice(outcomes, len(own))]
        ranks = range(max(map(len, each)))
        found.append(["\n".join(line[min(rank, len(line) - 1)] for line in each) for rank in ranks])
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


def _answer(models: Models, given: Mapping[str, Any]) -> dict[str, Any]:
    several = isinstance(given.get("q"), list)
    texts: list[Any] = given["q"] if several else [given.get("q")]
    if not all(isinstance(text, str) and not re.search("[\0\ud800-\udfff]", text) for text in texts):
        raise AdikaError("give the text as `q`, or a list of texts")
    if not re.fullmatch("[0-9]{1,9}", wanted := str(given.get("alternatives") or 0)):
        raise AdikaError("`alternatives` must be a whole number")
    pair = _chosen(models, given.get("source"), given.get("target"))
    found = _translated(models[pair], texts, given.get("format"), min(int(wanted), _MOST_ALTERNATIVES))
    answer: dict[str, list[Any]] = {"translatedText": [own[0] for own in found]}
    if int(wanted):
        answer["alternatives"] = [own[1:] for own in found]
    if given["source"] == "auto":
        # Nothing is detected: one model alone has this target.
        answer["detectedLanguage"] = [{"language": pair[0], "confidence": 0}] * len(found)
    return answer if several else {key: own for key, [own] in answer.items()}


def interface(models: Models, busy: Lock) -> Blueprint:
    app = Blueprint("libretranslate", __name__)

    def translate() -> dict[str, Any]:
        try:
            given = request.get_json() if request.is_json else request.values
        except RecursionError:
            abort(400)
        if not isinstance(given, Mapping):
            raise AdikaError("expected a JSON object or a form")
        # One translation uses all the threads.
        with busy:
            return _answer(models, given)

    app.add_url_rule("/translate", "translate", translate, methods=["POST"])
    app.add_url_rule("/languages", "languages", lambda: _languages(models), methods=["GET", "POST"])
    return app
