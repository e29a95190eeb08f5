"""Writing to a place that a user named. What was there is never lost."""

import filecmp
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from adika.support.errors import AdikaError, file_name
from adika.support.files import BACKUP, files_under, scratch, share
from adika.support.progress import warn

STANDARD = Path("-")


def _identity(path: Path | int) -> tuple[int, int] | None:
    """Of a plain file under any of its names, or of the one behind a descriptor."""
    with suppress(OSError):
        if stat.S_ISREG((found := os.stat(path)).st_mode):  # noqa: PTH116
            return found.st_dev, found.st_ino
    return None


def require_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a read-only file, and one of the command's `inputs`, among which STANDARD is standard input."""
    if path == STANDARD or not path.exists():
        return
    for given in inputs if (own := _identity(path)) else ():
        if _identity(0 if given == STANDARD else given) == own:
            other = f", as {file_name(given)}" * (given != path)
            raise AdikaError(f"{path} is an input of this command{other}, and would be lost; write to another file")
    # The superuser has access to anything, so the mode is asked as well.
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise AdikaError(f"{path} is read-only; write to another place, or make it writable")


def _same(old: Path, new: Path) -> bool:
    if not old.is_dir():
        return filecmp.cmp(old, new, shallow=False)
    ours, theirs = ([own.relative_to(folder) for own in files_under(folder)] for folder in (old, new))
    return ours == theirs and all(_same(old / name, new / name) for name in ours)


def keep_backup(path: Path) -> None:
    """As NAME.~1~, NAME.~2~ and so on, which is how `cp --backup=numbered` names them. A folder is moved there."""
    others = (own.name[len(path.name) :] for own in path.parent.iterdir() if own.name.startswith(path.name))
    number = max((int(own[1]) for own in map(BACKUP.fullmatch, others) if own), default=0) + 1
    backup = path.with_name(f"{path.name}.~{number}~")
    (Path.rename if path.is_dir() else share)(path, backup)
    warn(f"The earlier {path.name} is kept as {backup}")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = (), backup: bool = True) -> Iterator[Path]:
    """Yield a path for a file or folder that takes the place and the mode of `path`, if the block succeeds."""
    require_writable(path, inputs)
    real = Path(os.path.realpath(path))
    with scratch(real) as folder:
        yield (new := folder / path.name)
        if real.exists():
            if _same(real, new):
                return
            with suppress(PermissionError):
                os.chown(new, real.stat().st_uid, real.stat().st_gid)
            shutil.copymode(real, new)
            if backup and (any(real.iterdir()) if real.is_dir() else real.stat().st_size):
                keep_backup(real)
        _flush(new)
        new.replace(real)
        _flush(real.parent)


@contextmanager
def output(path: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Open a file, a pipe, a device or STANDARD output for writing. It is compressed if its name says so."""
    # The shell may be appending to what /dev/stdout names.
    if path in (STANDARD, Path("/dev/stdout")):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():
        with xopen(path, "wb", compresslevel=1, threads=0) as stream:
            yield stream
    else:
        with replacing(path, inputs) as new, xopen(new, "wb", compresslevel=1, threads=0) as stream:
            yield stream


def write_output(path: Path, lines: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    with output(path, inputs) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)
