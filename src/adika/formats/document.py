"""What the reader of a marked-up format gives: passages to translate, and a way to write the whole again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from itertools import groupby
from typing import Any, NamedTuple

from adika.text.marks import normalise

OBJECT = "\ufffc"  # stands in a passage's text for markup that takes a word's place, such as a picture


class Role(Enum):
    OPEN = auto()
    CLOSE = auto()
    POINT = auto()  # stands between words, as a footnote does
    BREAK = auto()  # and also parts them, as a line break does
    THING = auto()  # takes the place of a word, as a picture does


class Hold(Flag):
    """What a mark demands of a translation, beyond being in it once."""

    NONE = 0
    PLACE = auto()  # no word crosses it
    ORDER = auto()  # all such marks keep their order, and no other comes between them
    WORDS = auto()  # a pair, such as a link, that is not left empty, and keeps its things


class Mark(NamedTuple):
    role: Role
    content: Any  # its format's own
    key: str = ""  # the same for an opening and its closing
    hold: Hold = Hold.NONE


Item = str | Mark


_SIGNS = {Role.OPEN: "\ufff9", Role.CLOSE: "\ufffb", Role.POINT: "\ufffa", Role.BREAK: "\ufffa", Role.THING: OBJECT}


def width(item: Item) -> str:
    return item if isinstance(item, str) else {Role.BREAK: " ", Role.THING: OBJECT}.get(item.role, "")


def text_of(items: Sequence[Item]) -> str:
    return "".join(map(width, items))


def outline(items: Sequence[Item]) -> str:
    """The text with no blanks, and with a sign for each mark."""
    return "".join("".join(normalise(own).split()) if isinstance(own, str) else _SIGNS[own.role] for own in items)


def _nests(marks: Sequence[Mark], order: Sequence[int]) -> bool:
    """Whether the marks at these places keep their pairs whole, with none crossing another."""
    ends = [{own.key for own in marks if own.role == role} for role in (Role.OPEN, Role.CLOSE)]
    opened: list[str] = []
    for role, _, key, _ in (marks[at] for at in order if marks[at].key in ends[0] and marks[at].key in ends[1]):
        if role == Role.OPEN:
            opened.append(key)
        elif role == Role.CLOSE and (not opened or opened.pop() != key):
            return False
    return not opened


class Codes(NamedTuple):
    """Where a person put a segment's marks in its translation."""

    source: str  # its outline
    target: list[str | int]  # text, and the places of the source's marks among those

    @staticmethod
    def of(source: Sequence[Item], target: Sequence[Item]) -> "Codes | None":
        """None if the target has none of the marks, or lacks a thing. One that the source lacks is left out."""
        free = dict(enumerate((own.role, own.key) for own in source if isinstance(own, Mark)))
        found: list[str | int] = []
        for item in filter(None, target):
            if isinstance(item, str):
                found.append(item)
            elif (at := next((at for at, own in free.items() if own == (item.role, item.key)), None)) is not None:
                found.append(at)
                del free[at]
            elif item.role == Role.BREAK:
                found.append(" ")
        whole = any(isinstance(own, int) for own in found) and all(role != Role.THING for role, _ in free.values())
        return Codes(outline(source), found) if whole else None

    @staticmethod
    def checked(source: str, target: list[str | int]) -> "Codes":
        places = [own for own in target if not isinstance(own, str)]
        if len(set(places).intersection(range(sum(own in _SIGNS.values() for own in source)))) < len(places):
            raise ValueError(target)
        return Codes(source, target)

    @property
    def things(self) -> str:
        """The outline with no marks but things, if it has any."""
        return "".join(own for own in self.source if own == OBJECT or own not in _SIGNS.values()) * (
            OBJECT in self.source
        )

    def applied(self, items: Sequence[Item]) -> list[Item] | None:
        """The translation of these items, if they have the same marks in the same places as the source had."""
        marks, order = (
            [own for own in items if isinstance(own, Mark)],
            [own for own in self.target if isinstance(own, int)],
        )
        if outline(items) != self.source or max(order) >= len(marks) or not _nests(marks, order):
            return None
        return [own if isinstance(own, str) else marks[own] for own in self.target]


@dataclass
class Flow:
    """Running text with its inline marks, such as a paragraph or a verse. Its translation replaces `items`."""

    line: int
    items: list[Item] = field(default_factory=list)
    confirmed: bool = False  # by a person, so it is not marked as a draft

    def __post_init__(self) -> None:
        self._read = self.items

    @property
    def translated(self) -> bool:
        """Whether `items` is another list than was read. A file with both languages has no translation of the rest."""
        return self.confirmed or self.items is not self._read

    @property
    def changed(self) -> bool:
        return self.items != self._read


class Document(NamedTuple):
    flows: Sequence[Flow]
    write: Callable[[], bytes]  # is called once
    # A flow's items as they are translated. Corrections are of the items as they were read.
    refined: Callable[[list[Item]], list[Item]] = lambda items: items


# A stretch of a file: what is kept as it stands, and flows, the content of whose marks is such a stretch in turn.
Parts = list[str | Flow]


def flows_in(parts: Parts) -> Iterator[Flow]:
    for flow in (own for own in parts if isinstance(own, Flow)):
        yield flow
        yield from (inner for item in flow.items if not isinstance(item, str) for inner in flows_in(item.content))


@dataclass(kw_only=True)
class Stretch(Flow):
    """A flow that has its own way of being written. Until it changes, it is written as it was read."""

    raw: str
    spell: Callable[[list[Item]], str]


def written(parts: Parts, escape: Callable[[str], str] = str) -> str:
    def whole(flow: Flow) -> str:
        if isinstance(flow, Stretch):
            return flow.spell(flow.items) if any(own.changed for own in flows_in([flow])) else flow.raw
        return "".join(escape(own) if isinstance(own, str) else written(own.content, escape) for own in flow.items)

    return "".join(own if isinstance(own, str) else whole(own) for own in parts)


def in_place(parts: Parts, escape: Callable[[str], str] = str, line_end: str = "\n") -> Document:
    """A document that is written as it was read, but for its text."""
    return Document(list(flows_in(parts)), lambda: written(parts, escape).replace("\n", line_end).encode())


def merged(items: Iterable[Item]) -> list[Item]:
    """With no two texts side by side, and no empty one."""
    runs = groupby(filter(None, items), lambda item: isinstance(item, str))
    return [item for plain, own in runs for item in (["".join(map(str, own))] if plain else own)]


def partners(items: Sequence[Item]) -> dict[int, int]:
    """For the place of each opening and closing that has a partner, the partner's."""
    found, opened = dict[int, int](), dict[str, list[int]]()
    for at, item in enumerate(items):
        if isinstance(item, Mark) and item.role == Role.OPEN:
            opened.setdefault(item.key, []).append(at)
        elif isinstance(item, Mark) and item.role == Role.CLOSE and opened.get(item.key):
            found |= {at: (other := opened[item.key].pop()), other: at}
    return found
