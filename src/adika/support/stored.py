"""Named tuples of arrays, words and numbers in one .npz file. Nothing is pickled, so opening one runs no code."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from adika.support.arrays import pack_words, unpack_words
from adika.support.files import staged
from adika.support.jit import Array

_SPARSE = ("data", "indices", "indptr", "shape")


def _flat(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    if isinstance(value, csr_array):
        yield from ((f"{name}.{part}", np.asarray(getattr(value, part))) for part in _SPARSE)
    elif isinstance(value, tuple):
        yield from (
            item for field in get_type_hints(type(value)) for item in _flat(f"{name}.{field}", getattr(value, field))
        )
    else:
        yield name, pack_words(value) if isinstance(value, list) else np.asarray(value)


def _built(name: str, kind: Any, arrays: Mapping[str, Array]) -> Any:
    if kind is csr_array:
        *parts, shape = (arrays[f"{name}.{part}"] for part in _SPARSE)
        return csr_array(tuple(parts), tuple(shape))
    if hasattr(kind, "_fields"):
        return kind(*(_built(f"{name}.{field}", own, arrays) for field, own in get_type_hints(kind).items()))
    return unpack_words(arrays[name]) if kind == list[str] else float(arrays[name]) if kind is float else arrays[name]


def write_stored(path: Path, value: Any) -> None:
    """The names of its fields are thus part of a stored format."""
    arrays: dict[str, Any] = dict(_flat("model", value))
    with staged(path) as partial:
        np.savez(partial, **arrays)


def read_stored(path: Path, kind: Any) -> Any:
    with np.load(path) as arrays:
        return _built("model", kind, arrays)
