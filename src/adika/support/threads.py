"""Work on threads whose result does not depend on how many there are."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate, pairwise
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def usable_cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    from joblib import cpu_count

    return cpu_count()


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int, ahead: int = 1
) -> Iterator[_Result]:
    """Yield function(item) in the items' order, holding about `ahead` results a thread."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[_Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads * ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut range(count) into (start, stop) pieces of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def sized_spans(sizes: Sequence[int], room: int) -> list[tuple[int, int]]:
    """Cut the items into (start, stop) runs whose sizes sum to about the same, and to little more than `room`."""
    starts = list(accumulate(sizes, initial=0))
    runs = -(-starts[-1] // room)
    cuts = {bisect_left(starts, starts[-1] * run // runs) for run in range(runs)}
    return list(pairwise(sorted(cuts | {len(sizes)})))
