"""JSON: an object on each line, or one in the whole file. It may be nested, as {"translation": {"en": ...}} is."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from adika.formats.columns import places_by_name, places_by_order
from adika.formats.corrections import is_correction, superseded
from adika.formats.reading import FIRST_BYTES, Format, Request, Row
from adika.support.errors import FileError


def _fields(record: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in record.items():
        yield from _fields(value, (*above, key)) if isinstance(value, dict) else [((*above, key), value)]


def _record(request: Request, number: int, line: str) -> dict[tuple[str, ...], Any]:
    try:
        if isinstance(record := json.loads(line, parse_int=str, parse_float=str), dict):
            return dict(_fields(record))
        cause = "no object"
    except (json.JSONDecodeError, RecursionError) as error:
        cause = f"not JSON ({getattr(error, 'msg', 'nested too deep')})"
        number += getattr(error, "lineno", 1) - 1
    advice = 'JSON lines have one whole object on each line, as {"en": "..."}, or else one in the whole file'
    raise FileError(request.path, number, f"{cause}; {advice}")


def _wanted(request: Request, keys: Sequence[tuple[str, ...]], number: int) -> list[tuple[str, ...]]:
    """A nested key goes by its own name, or by its path with dots where that is asked for."""
    if not request.columns:
        keys = [key for key in keys if key[:-1] == ("translation",)] or keys
    header = [".".join(key) if ".".join(key) in request.columns else key[-1] for key in keys]
    places = places_by_name(request, header, number) or places_by_order(request, header, number)
    request.say(f"{request.name}: JSON lines; reading {' and '.join(repr(header[place]) for place in places)}")
    return [keys[place] for place in places]


def _text(request: Request, number: int, record: dict[tuple[str, ...], Any], key: tuple[str, ...]) -> str:
    if key not in record:
        cause = "is missing"
    elif not isinstance(text := "" if record[key] is None else record[key], str):
        cause = "is no string"
    elif re.search("[\0\ud800-\udfff]", text):
        cause = "holds a NUL or half of a surrogate pair"
    else:
        return request.composed(text)
    raise FileError(request.path, number, f"{'.'.join(key)!r} {cause}")


def record_rows(request: Request) -> Iterator[Row]:
    """The first object says which keys are read."""
    keys: list[tuple[str, ...]] = []
    lines = request.lines()
    first = list(islice(lines, 1))
    lines, passed = chain(first, lines), set[int]()
    if first and is_correction(first[0]) and (passed := superseded(request.lines(), request.path)):
        request.say(f"{request.name}: corrections that were replaced or taken back are passed over: {len(passed):,}")
    for number, line in enumerate(lines, 1):
        if not keys and line.strip() == "{":
            # Such files come by the thousand, so nothing is said of each.
            line, request = "\n".join([line, *lines]), replace(request, say=Request.say)
        if number in passed:
            yield Row((), request.path, number)
        elif line.strip():
            record = _record(request, number, line)
            keys = keys or _wanted(request, list(record), number)
            yield Row([_text(request, number, record, key) for key in keys], request.path, number)
        else:
            yield Row([""] * len(request.names), request.path, number)


def _starts_with_record(start: bytes) -> bool:
    line, ended, _ = start.partition(b"\n")
    if re.match(rb'\{\s*"[^"]*"\s*:', line):
        cut_short = not ended and len(line) > FIRST_BYTES / 2
        with suppress(ValueError, RecursionError):
            return cut_short or bool(json.loads(line))
    return False


JSON_LINES = Format("JSON", record_rows, ["jsonl", "ndjson", "json"], _starts_with_record)
