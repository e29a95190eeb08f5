"""Inline marks, carried from a passage to its translation across the links (Joanis et al. 2013)."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import NamedTuple

from adika.align.spans import Span, project_span
from adika.formats.document import OBJECT, Item, Mark, Role, merged, text_of, width
from adika.translate.rendering import Rendered

_DEEPEST = 100
# The chance of a link between two words of one phrase, where either has no other.
_WEAK = 0.3
# What a break pays, in crossed links, for standing where the translation has no blank.
_UNSPACED = 2


@dataclass
class _Node:
    """A point, or a pair of marks with those between them. It has the characters from `start` up to `end`."""

    mark: Mark
    start: int
    end: int
    closer: Mark | None = None
    children: list["_Node"] = field(default_factory=list)


class _Event(NamedTuple):
    place: int  # before this word of the translation
    mark: Mark
    offset: int  # in the source


def _tree(marks: Sequence[tuple[int, Mark]]) -> list[_Node]:
    """A mark that lacks its partner is a point. If any pairs cross, all marks are, since points keep their order."""
    levels: list[list[_Node]] = [[]]
    for offset, mark in marks:
        opened = [level[-1].mark.key for level in levels[:-1]]
        if len(opened) > _DEEPEST or (mark.role == Role.CLOSE and mark.key in opened and mark.key != opened[-1]):
            return [_Node(own, at, at) for at, own in marks]
        if mark.role == Role.CLOSE and mark.key in opened:
            children, node = levels.pop(), levels[-1][-1]
            node.end, node.closer, node.children = offset, mark, children
        else:
            levels[-1].append(_Node(mark, offset, offset))
            levels += [[]] * (mark.role == Role.OPEN)
    return [node for level in levels for node in level]


class _Layout:
    def __init__(self, text: str, rendered: Rendered) -> None:
        self._text, self._words, self._bounds = text, rendered.words, rendered.bounds
        self._starts, self._ends = ([own[side] for own in rendered.source] for side in (0, 1))

    def _covered(self, node: _Node) -> range:
        """The source words that it touches."""
        first = bisect_right(self._ends, node.start)
        return range(first, max(bisect_left(self._starts, node.end), first) if node.closer else first)

    def _sentence(self, word: int) -> tuple[range, range]:
        """The source words and the translated ones of the sentence that has this source word."""
        number = min(bisect_right(self._bounds, word, key=lambda own: own[0]), len(self._bounds) - 1)
        (i, j), (next_i, next_j) = self._bounds[number - 1 : number + 1]
        return range(i, next_i), range(j, next_j)

    def _run(self, covered: range, window: range, loosely: bool) -> tuple[float, range]:
        """The best run of the window for these source words. Loosely, a word is linked to all of its phrase."""
        links = []
        for j, word in enumerate(self._words[window.start : window.stop]):
            inside = word.phrase.start >= covered.start and word.phrase.stop <= covered.stop
            weak = word.phrase if loosely or (inside and not word.links) else ()
            links += [(i, j, 1.0) for i in word.links] + [(i, j, _WEAK) for i in weak]
        merit, span = project_span(Span(covered.start, covered.stop, ""), links, len(window))
        if not span:
            return 0, range(0)
        # A whole sentence takes all of its translation.
        (first, opening), (last, closing) = self._sentence(covered[0]), self._sentence(covered[-1])
        start = opening.start if first.start in covered and first[-1] in covered else window.start + span.start
        stop = closing.stop if last.start in covered and last[-1] in covered else window.start + span.end
        return merit, range(max(start, window.start), min(stop, window.stop))

    def _span(self, covered: range, room: range, taken: set[int]) -> range:
        near = range(self._sentence(covered[0])[1].start, self._sentence(covered[-1])[1].stop)
        near = range(max(near.start, room.start), min(near.stop, room.stop))
        free = [list(own) for used, own in groupby(near, taken.__contains__) if not used]
        for loosely in (False, True):
            runs = (self._run(covered, range(own[0], own[-1] + 1), loosely) for own in free)
            if best := max(runs, key=lambda own: own[0], default=(0, range(0)))[1]:
                return best
        return range(0)

    def _point(self, node: _Node) -> int:
        """After the translation of a word that it touched, or else where the fewest links cross it."""
        before = bisect_left(self._starts, node.start)
        source, target = self._sentence(before)
        if before in (source.start, source.stop):
            return target.start if before == source.start else target.stop
        links = [self._words[j].links for j in target]
        own = [at for at, sources in enumerate(links, target.start + 1) if before - 1 in sources]
        if own and node.mark.role in (Role.POINT, Role.CLOSE) and not self._text[node.start - 1].isspace():
            return own[-1]
        crossings = list(accumulate((sum(1 if i >= before else -1 for i in sources) for sources in links), initial=0))
        if node.mark.role == Role.BREAK:
            gaps = [*(self._words[j].gap for j in target), ""]
            crossings = [own + _UNSPACED * (not gap) for own, gap in zip(crossings, gaps, strict=True)]
        return target.start + crossings.index(min(crossings))

    def events(self, nodes: Sequence[_Node], source: range, room: range) -> Iterator[_Event]:
        """For the children of a pair that has these source words, and has been given these translated ones."""
        covered, taken, found = list(map(self._covered, nodes)), set[int](), [range(0)] * len(nodes)
        # The short ones choose first, since they have the least choice.
        for number in sorted((at for at, own in enumerate(covered) if own), key=lambda at: len(covered[at])):
            whole = covered[number] == source and not taken
            found[number] = room if whole else self._span(covered[number], room, taken)
            taken.update(found[number])
        pushed, least = {j: own.stop for own in found for j in own[1:]}, room.start
        for number in (at for at, own in enumerate(found) if not own):
            place = min(max(self._point(nodes[number]), least), room.stop)
            least = pushed.get(place, place)
            found[number] = range(least, least)
        for number in sorted(range(len(nodes)), key=lambda at: (found[at].start, found[at].stop)):
            yield _Event(found[number].start, nodes[number].mark, nodes[number].start)
            if closer := nodes[number].closer:
                yield from self.events(nodes[number].children, covered[number], found[number])
                yield _Event(found[number].stop, closer, nodes[number].end)


def _between(events: Sequence[_Event], gap: str, text: str) -> list[Item]:
    """The marks between two words, with the gap on the side where the source has it."""
    marks: list[Item] = [own.mark for own in events]
    if any(own.mark.role == Role.BREAK for own in events):
        return marks
    spaced = [text[own.offset - 1 : own.offset].isspace() and own.mark.role != Role.CLOSE for own in events]
    leaning = [own or event.mark.role == Role.OPEN for own, event in zip(spaced, events, strict=True)]
    if not any(leaning):
        return [*marks, gap]
    last, cut = events[-1], leaning.index(True)
    after = last.mark.role != Role.OPEN and text[last.offset : last.offset + 1].isspace()
    return [*marks[:cut], gap, *marks[cut:], gap * after]


def _at_edge(events: Sequence[_Event], text: str, start: int, end: int) -> Iterator[Item]:
    """The marks before the first word or after the last, among the source's own blanks there."""
    for _, mark, offset in events:
        yield from (text[start : min(offset, end)], mark)
        start = max(start, min(offset + len(width(mark)), end))
    yield text[start:end]


def carried(items: Sequence[Item], rendered: Rendered) -> list[Item]:
    """The translation of `text_of(items)` with each mark once. Pairs nest as they did."""
    if rendered.codes and (corrected := rendered.codes.applied(items)):
        return corrected
    text, offsets = text_of(items), accumulate((len(width(own)) for own in items), initial=0)
    marks = [(offset, own) for offset, own in zip(offsets, items, strict=False) if isinstance(own, Mark)]
    things = {offset: own for offset, own in marks if own.role == Role.THING}
    words: list[list[Item]] = []
    for word in rendered.words:
        words.append([word.text])
        if word.origin == "copied" and word.place is None and word.phrase:
            start, end = rendered.source[word.phrase[0]][0], rendered.source[word.phrase[-1]][1]
            objects = (at for at in range(start, end) if text[at] == OBJECT)
            words[-1] = [things.pop(next(objects), own) if own == OBJECT else own for own in word.text]
    # A corrected sentence has no place for a thing, which is then a point.
    tree = _tree([(offset, own) for offset, own in marks if own.role != Role.THING or offset in things])
    events = _Layout(text, rendered).events(tree, range(len(rendered.source)), range(len(words)))
    places = {place: list(own) for place, own in groupby(events, lambda event: event.place)}
    found = list(_at_edge(places.pop(0, []), text, 0, len(text) - len(text.lstrip())))
    for place, (word, own) in enumerate(zip(rendered.words, words, strict=True)):
        found += [*_between(places.pop(place, []), word.gap, text), *own]
    found += _at_edge(places.pop(len(words), []), text, len(text.rstrip()), len(text))
    return merged(found)


def placed(text: str, rendered: Rendered, marks: Sequence[tuple[int, Mark]]) -> Iterator[_Event]:
    """Where each of the marks at these offsets of the source goes in its translation."""
    return _Layout(text, rendered).events(_tree(marks), range(len(rendered.source)), range(len(rendered.words)))
