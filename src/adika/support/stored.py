"""Named tuples of arrays, words and numbers in one .npz file. Nothing is pickled, so opening one runs no code."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy.sparse import csr_array

from adika.support.arrays import pack_words, stored_fields, unpack_words
from adika.support.files import staged
from adika.support.jit import Array

_SPARSE = ("data", "indices", "indptr", "shape")


def _flat(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    if isinstance(value, csr_array):
        yield from ((f"{name}.{part}", np.asarray(getattr(value, part))) for part in _SPARSE)
    elif isinstance(value, tuple):
        for field, own in zip(stored_fields(type(value)), value, strict=True):
            yield from _flat(f"{name}.{field}", own)
    else:
        yield name, pack_words(value) if isinstance(value, list) else np.asarray(value)


def _built(name: str, kind: Any, arrays: Mapping[str, Array]) -> Any:
    if kind is csr_array:
        *parts, shape = (arrays[f"{name}.{part}"] for part in _SPARSE)
        return csr_array(tuple(parts), tuple(shape))
    if hasattr(kind, "_fields"):
        return kind(*(_built(f"{name}.{field}", own, arrays) for field, own in stored_fields(kind).items()))
    return unpack_words(arrays[name]) if kind == list[str] else float(arrays[name]) if kind is float else arrays[name]


def write_stored(path: Path, value: Any) -> None:
    arrays: dict[str, Any] = dict(_flat("model", value))
    with staged(path) as partial:
        np.savez(partial, **arrays)


def read_stored(path: Path | IO[bytes], kind: Any) -> Any:
    with np.load(path) as arrays:
        return _built("model", kind, arrays)
