"""The line ends of a file, and those inside a paragraph, across which a sentence may run."""

from collections.abc import Sequence
from itertools import accumulate

import regex

from adika.formats.delimited import require_line_feeds
from adika.formats.document import Hold, Item, Mark, Role, text_of, width
from adika.formats.reading import Request

LINE = "line"  # the key of a mark that ends a line
_FULL = 50  # characters. A line so long may have been ended for lack of room.
ends_sentence = regex.compile(r"""(?r)[\p{Sentence_Terminal}…:][\s"'\p{Pe}\p{Pf}\p{Pi}]*\Z""").match
starts_small = regex.compile(r"\s*[\p{Ll}\p{Lo}]").match


def text_in(request: Request) -> str:
    """With a line feed after each line."""
    require_line_feeds(request, lines := list(request.lines()))
    return "".join(f"{line}\n" for line in lines)


def line_end_of(request: Request) -> str:
    return "\r\n" if "\r\n" in request.text() else "\n"


def with_lines_held(items: Sequence[Item]) -> list[Item]:
    """A line end keeps its place, unless two of three signs show that a sentence runs across it."""
    text, found, start = text_of(items), list[Item](), 0
    for item, end in zip(items, accumulate(len(width(own)) for own in items), strict=True):
        if isinstance(item, Mark) and item.role == Role.BREAK:
            line, start = text[start : end - 1], end
            signs = len(line) >= _FULL, line.strip() and not ends_sentence(line), starts_small(text, end)
            if item.key == LINE and sum(map(bool, signs)) < 2:
                item = item._replace(hold=Hold.PLACE)
        found.append(item)
    return found
