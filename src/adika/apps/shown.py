"""Aligned pairs as records, and as a page."""

import json
from collections.abc import Iterable, Iterator, Sequence

from adika.apps.details import Alignment
from adika.apps.segments import Segment
from adika.evaluate.page import render_page
from adika.support.resources import resource_path

_DRAWN = 1000
# Some readers end a line at these characters too.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def alignments(
    sides: Sequence[Sequence[Segment]], links: Iterable[list[tuple[int, int, float]]]
) -> Iterator[Alignment]:
    for source, target, own in zip(*sides, links, strict=True):
        rising = sorted(own, key=lambda link: link[2])
        best = sum(sum({link[side]: link[2] for link in rising}.values()) for side in (0, 1))
        score = round(best / max(len(source.forms) + len(target.forms), 1), 4)
        yield Alignment(
            source.text, target.text, source.written, target.written, source.offsets, target.offsets, own, score
        )


def json_line(record: object) -> str:
    return json.dumps(record, ensure_ascii=False).translate(_ESCAPES)


def page(found: Sequence[Alignment]) -> str:
    return render_page(resource_path("workflow/report/links.html.j2"), pairs=found[:_DRAWN], total=len(found))
