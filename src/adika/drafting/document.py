"""What the reader of a marked-up format gives: passages to translate, and a way to write the whole again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adika.drafting.inline import Item


@dataclass
class Flow:
    """Running text with its inline marks, such as a paragraph or a verse. Its translation replaces `items`."""

    line: int
    items: list[Item] = field(default_factory=list)


class Document(NamedTuple):
    flows: Sequence[Flow]
    write: Callable[[], str]


# A stretch of a file: what is kept as it stands, and flows, the content of whose marks is such a stretch in turn.
Parts = list[str | Flow]


def flows_in(parts: Parts) -> Iterator[Flow]:
    for flow in (own for own in parts if isinstance(own, Flow)):
        yield flow
        yield from (inner for item in flow.items if not isinstance(item, str) for inner in flows_in(item.content))


def in_place(parts: Parts, escape: Callable[[str], str]) -> Document:
    """A document that is written as it was read, but for its text."""

    def written(parts: Parts) -> Iterator[str]:
        for part in parts:
            for item in part.items if isinstance(part, Flow) else ():
                yield from [escape(item)] if isinstance(item, str) else written(item.content)
            yield part if isinstance(part, str) else ""

    return Document(list(flows_in(parts)), lambda: "".join(written(parts)))
