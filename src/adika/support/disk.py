"""Saying that a disk is full, and how much room is needed."""

import errno
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adika.support.errors import AdikaError

NO_ROOM = "has too little room"
_NOTHING = 1 << 20  # bytes


class DiskFullError(AdikaError):
    def __init__(self, folder: Path, cause: str) -> None:
        folder = next(own for own in (folder, *folder.parents) if not own.name.startswith("."))
        super().__init__(f"the disk of {folder} {NO_ROOM}: {cause}. Make room, and run the command again")


def amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def free_bytes(folder: Path) -> float:
    """Some network file systems give no sizes."""
    return usage.free if (usage := shutil.disk_usage(folder)).total else math.inf


def is_full(folder: Path) -> bool:
    return free_bytes(folder) < _NOTHING


def require_room(folder: Path, needed: float) -> None:
    if (free := free_bytes(folder)) < needed:
        raise DiskFullError(folder, f"this step needs about {amount(needed)}, and {amount(free)} is free")


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Leave this before what was written is removed: numpy's short writes have no error number."""
    before = free_bytes(folder)
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) or (not error.errno and is_full(folder)):
            cause = "your quota is used up" if error.errno == errno.EDQUOT else f"this step needs over {amount(before)}"
            raise DiskFullError(folder, cause) from None
        raise
