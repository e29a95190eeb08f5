"""A max-heap of scored items inside a preallocated array. The caller keeps its size."""

import numpy as np

from adika.support.jit import Array, inner

ENTRY = np.dtype([("score", np.float64), ("item", np.int64)])


@inner
def _move(heap: Array, to: int, source: int) -> None:
    heap[to]["score"], heap[to]["item"] = heap[source]["score"], heap[source]["item"]


@inner
def push(heap: Array, size: int, score: float, item: int) -> None:
    place = size
    while place and heap[(place - 1) >> 1]["score"] < score:
        _move(heap, place, (place - 1) >> 1)
        place = (place - 1) >> 1
    heap[place]["score"], heap[place]["item"] = score, item


@inner
def replace_best(heap: Array, size: int, score: float, item: int) -> None:
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += heap[min(child + 1, size - 1)]["score"] > heap[child]["score"]
        if heap[child]["score"] <= score:
            break
        _move(heap, place, child)
        place = child
    heap[place]["score"], heap[place]["item"] = score, item


@inner
def pop(heap: Array, size: int) -> int:
    """Remove the best of `size` items, and return it."""
    best = heap[0]["item"]
    replace_best(heap, size - 1, heap[size - 1]["score"], heap[size - 1]["item"])
    return best
