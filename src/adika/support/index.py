"""Binary copies of large text files, which open at once because they are mapped, not read."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from adika.support.arrays import stored_fields
from adika.support.errors import AdikaError
from adika.support.files import checksum, read_json, staged, write_json
from adika.support.jit import Array

# Raise this when an indexed array or a hash changes its meaning. Older indexes are then passed over.
_LAYOUT = 1
_CHECKSUMS = "checksums.json"
_Arrays = TypeVar("_Arrays", bound=tuple[Any, ...])


def index_of(path: Path) -> Path:
    return path.with_name(path.name + ".index")


def _stamp(path: Path) -> str:
    return f"{_LAYOUT}-{checksum(path)}"


def write_index(path: Path, arrays: Any) -> None:
    """Store the named tuple of arrays that was read from `path` beside it."""
    write_index_arrays(path, dict(zip(stored_fields(type(arrays)), arrays, strict=True)))


def write_index_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    with staged(index_of(path)) as folder:
        stamped = folder / _stamp(path)
        stamped.mkdir(parents=True)
        for name, array in arrays.items():
            np.save(stamped / name, array)
        write_json(stamped / _CHECKSUMS, {own.name: checksum(own) for own in sorted(stamped.iterdir())})


def checks_itself(path: Path) -> bool:
    """Whether this is an array of an index that has checksums, so that a manifest need not read it as well."""
    return path.suffix == ".npy" and path.with_name(_CHECKSUMS).is_file()


def index_arrays(path: Path, names: Collection[str] = ()) -> dict[str, Array]:
    """Mapped, from the index of `path`, if it has one that can be used. With `names`, it must have just those."""
    if not index_of(path).is_dir() or not ((stamped := index_of(path) / _stamp(path)) / _CHECKSUMS).is_file():
        return {}
    arrays = [stamped / f"{name}.npy" for name in names] or sorted(stamped.glob("*.npy"))
    try:
        recorded = read_json(stamped / _CHECKSUMS)
        if recorded.keys() == {own.name for own in stamped.glob("*.npy")} != {own.name for own in arrays}:
            return {}
        for array in (array for array in arrays if checksum(array) != recorded[array.name]):
            raise AdikaError(f"{array.name} is not as it was saved")
        # Copy-on-write arrays count as writable, so kernels need not be compiled again for them.
        return {array.stem: np.asarray(np.load(array, mmap_mode="c")) for array in arrays}
    except (AdikaError, OSError, ValueError, EOFError, KeyError, TypeError) as error:
        raise AdikaError(f"{index_of(path)} is damaged ({error}); delete it to use {path.name}") from None


def load_indexed(path: Path, kind: Any, read: Callable[[Path], _Arrays]) -> _Arrays:
    """Map the index of `path` if it has this kind, made from these very bytes, with checksums. Else read the text."""
    return kind(*found.values()) if (found := index_arrays(path, stored_fields(kind))) else read(path)
