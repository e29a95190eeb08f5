"""Translation spotting (Simard 2003): finding a phrase's translation in a linked sentence pair."""

from collections.abc import Sequence
from typing import NamedTuple

Link = tuple[int, int]


class Spotted(NamedTuple):
    """The target words from `start` up to `stop`. The links count from the start of each side's phrase."""

    start: int
    stop: int
    links: list[Link]


def spot(links: Sequence[Link], start: int, stop: int) -> Spotted | None:
    """The shortest run that has all the links of the source words from `start` up to `stop`, if it has no others."""
    own = [(i, j) for i, j in links if start <= i < stop]
    if not own:
        return None
    first, last = min(j for _, j in own), max(j for _, j in own)
    if sum(first <= j <= last for _, j in links) > len(own):
        return None
    return Spotted(first, last + 1, [(i - start, j - first) for i, j in own])
