"""A correction, for programs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Correction:
    """`number` counts from 1. `state` is "current", "replaced" by a later one, or "undone"."""

    number: int
    source: str
    target: str
    state: str
