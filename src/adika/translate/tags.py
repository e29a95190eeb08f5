"""Tags and emphasis marks in plain text. They are taken out before decoding, and put back as a document's marks are."""

from collections.abc import Sequence
from itertools import groupby

from adika.formats.document import Mark, Role
from adika.text.marks import is_unspaced
from adika.text.protected import Tag
from adika.translate.inline import placed
from adika.translate.rendering import Rendered, Written

_ROLES = {1: Role.OPEN, -1: Role.CLOSE, 0: Role.POINT}


def _gaps(text: str, tags: Sequence[Tag], gap: str) -> list[str]:
    """Before each of the tags that stand between two words, and after the last. `gap` is the words' own."""
    sides = [(text[own.start - 1 : own.start], text[own.end : own.end + 1]) for own in tags]
    if not any(own.step for own in tags):
        return [*(" " * before.isspace() for before, _ in sides), " " * sides[-1][1].isspace()]
    cut = next((at for at, own in enumerate(tags) if own.step > 0), len(tags))
    # A tag that stood apart from its neighbour still does, unless a mark now touches it.
    gap = gap or " " * (cut < len(tags) and sides[cut][0].isspace() and not is_unspaced(sides[cut][1]))
    return [gap * (at == cut) for at in range(len(tags) + 1)]


def _as_word(text: str, tag: Tag, gap: str) -> Written:
    return Written(gap, text[tag.start : tag.end], "copied", (), range(0), None)


def with_tags(text: str, tags: Sequence[Tag], rendered: Rendered) -> Rendered:
    """Each tag becomes a word with no links."""
    if not tags:
        return rendered
    if not rendered.source:
        ends = [tags[0].start, *(own.end for own in tags)]
        alone = [_as_word(text, own, text[end : own.start]) for end, own in zip(ends, tags, strict=False)]
        return rendered._replace(words=alone, bounds=[(0, 0), (0, len(alone))])
    marks = [(own.start, Mark(_ROLES[own.step], own, own.name)) for own in tags]
    events = groupby(placed(text, rendered, marks), lambda event: event.place)
    places = {place: [event.mark.content for event in own] for place, own in events}
    words, numbers = list[Written](), []
    for place, word in enumerate([*rendered.words, None]):
        own, gap = places.get(place, []), word.gap if word else ""
        gaps = _gaps(text, own, gap) if own else [gap]
        gaps[0] *= bool(place)
        numbers.append(len(words) + sum(tag.step <= 0 for tag in own) * bool(place))
        words += (_as_word(text, tag, before) for before, tag in zip(gaps, own, strict=False))
        words += [word._replace(gap=gaps[-1])] if word else []
    return rendered._replace(words=words, bounds=[(i, numbers[j]) for i, j in rendered.bounds])
