"""XLIFF 1.2 and 2, the XML in which translators' editors exchange their work."""

from collections.abc import Iterator
from typing import Any

from adika.corpus.codes import in_language
from adika.corpus.reading import Request, Row
from adika.corpus.xml import read_xml, segment_text


def segments(root: Any) -> Iterator[Any]:
    """The elements that hold a source and its target, unless they are marked as not to be translated."""
    for segment in root.iter("{*}trans-unit", "{*}segment"):
        marks = (own.get("translate") for own in (segment, *segment.iterancestors()))
        if next(filter(None, marks), "yes") != "no" and segment.find("{*}source") is not None:
            yield segment


def _is_turned(root: Any, request: Request) -> bool:
    """Whether the language that is wanted first is the file's target."""
    first = next(root.iter("{*}file"), root)
    codes = [root.get("srcLang") or first.get("source-language"), root.get("trgLang") or first.get("target-language")]
    return in_language(request.names[0], filter(None, codes), request.names) == codes[1:] != codes[:1]


def xliff_rows(request: Request) -> Iterator[Row]:
    """A row for each segment that has been translated."""
    root, waiting = read_xml(request, "xliff"), 0
    step = -1 if _is_turned(root, request) else 1
    for segment in segments(root):
        cells = [" ".join(segment_text(*segment.findall(f"{{*}}{side}")).split()) for side in ("source", "target")]
        if all(cells) or len(request.names) == 1:
            yield Row(
                list(map(request.composed, cells[::step][: len(request.names)])), request.path, segment.sourceline
            )
        else:
            waiting += 1
    if waiting:
        request.say(f"{request.name}: {waiting:,} segments with no translation are passed over")
