"""Binary copies of large text files, which open at once because they are mapped, not read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from adika.support.arrays import stored_fields
from adika.support.errors import AdikaError
from adika.support.files import checksum, staged

# Raise this when an indexed array or a hash changes its meaning. Older indexes are then passed over.
_LAYOUT = 1
_Arrays = TypeVar("_Arrays", bound=tuple[Any, ...])


def index_of(path: Path) -> Path:
    return path.with_name(path.name + ".index")


def _stamp(path: Path) -> str:
    return f"{_LAYOUT}-{checksum(path)}"


def write_index(path: Path, arrays: Any) -> None:
    """Store the named tuple of arrays that was read from `path` beside it."""
    with staged(index_of(path)) as folder:
        stamped = folder / _stamp(path)
        stamped.mkdir(parents=True)
        for name, array in zip(stored_fields(type(arrays)), arrays, strict=True):
            np.save(stamped / name, array)


def load_indexed(path: Path, kind: Any, read: Callable[[Path], _Arrays]) -> _Arrays:
    """Map the index of `path` if it has one made from these very bytes. Otherwise read the text."""
    if not index_of(path).is_dir() or not (stamped := index_of(path) / _stamp(path)).is_dir():
        return read(path)
    try:
        # Copy-on-write arrays count as writable, so kernels need not be compiled again for them.
        return kind(*(np.asarray(np.load(stamped / f"{name}.npy", mmap_mode="c")) for name in stored_fields(kind)))
    except (OSError, ValueError, EOFError) as error:
        raise AdikaError(f"{index_of(path)} is damaged ({error}); delete it to use {path.name}") from None
