"""Cutting a translation into lines whose lengths are in proportion to those of its source's."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from adika.formats.document import Item, Mark, Role, merged, partners, text_of, width
from adika.text.marks import UNSPACED

_BLANKS = regex.compile(r"[ \t\r\n]+")
_GAP = regex.compile(rf"(?V1)(?<=\S) +(?=[^\s!?:;»])|(?<={UNSPACED}\p{{P}}?)(?=[{UNSPACED}&&\p{{L}}])")
# What a cut gains or pays, as a share of the mean line
_AFTER_PUNCTUATION, _NO_BLANK, _IN_A_PAIR = -0.3, 0.2, 0.3


def _cuts(text: str, pairs: Sequence[tuple[int, int]], sizes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The gaps to cut at. Each leaves enough for those after it."""
    gaps = [own.span() for own in _GAP.finditer(text)]
    sizes = sizes[: len(gaps) + 1]
    prices = [
        _AFTER_PUNCTUATION * bool(regex.match(r"\p{Terminal_Punctuation}", text[start - 1]))
        + _NO_BLANK * (start == end)
        + _IN_A_PAIR * any(opening < start < closing for opening, closing in pairs)
        for start, end in gaps
    ]
    first, total = 0, sum(sizes) or 1
    for number, reached in enumerate(accumulate(sizes[:-1]), 1):
        free = range(first, len(gaps) - (len(sizes) - 1 - number))
        _, at = min((abs(gaps[at][0] / len(text) - reached / total) * len(sizes) + prices[at], at) for at in free)
        yield gaps[at]
        first = at + 1


def refilled(items: Sequence[Item], sizes: Sequence[int]) -> list[list[Item]]:
    """A line for each size, or fewer if there are too few words. A pair that is cut is closed, and opened again."""
    items = [_BLANKS.sub(" ", own) if isinstance(own, str) else own for own in merged(items)]
    if len(sizes) == 1:
        return [items]
    offsets, others = list(accumulate((len(width(own)) for own in items), initial=0)), partners(items)
    cuts = list(_cuts(text_of(items), [(offsets[a], offsets[b]) for a, b in others.items() if a < b], sizes))[::-1]
    lines, opened, done = [list[Item]()], list[int](), 0
    for at, item in enumerate(items):
        if isinstance(item, Mark):
            lines[-1].append(item)
            if at in others:
                opened = [*opened, at] if item.role == Role.OPEN else [own for own in opened if own != others[at]]
            continue
        while cuts and cuts[-1][0] < offsets[at + 1]:
            start, end = cuts.pop()
            lines[-1] += [item[max(done - offsets[at], 0) : start - offsets[at]]]
            lines[-1] += [items[others[own]] for own in reversed(opened)]
            lines.append([items[own] for own in opened])
            done = end
        lines[-1].append(item[max(done - offsets[at], 0) :])
    return list(map(merged, lines))
