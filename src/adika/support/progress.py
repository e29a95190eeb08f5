"""Progress on standard error: a bar on a terminal, a few lines in a log."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

WARNING = "warning: "
_Item = TypeVar("_Item")


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterable[_Item]:
    return tqdm(items, label, total, delay=2, mininterval=0.2 if sys.stderr.isatty() else 10)


def note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def warn(message: str) -> None:
    """A note that a run passes on from a job's log to the person."""
    note(WARNING + message)
