"""Named tuples of arrays, words and numbers in one .npz file. Nothing is pickled, so opening one runs no code."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from struct import Struct
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from scipy.sparse import csr_array

from adika.support.arrays import pack_words, stored_fields, unpack_words
from adika.support.files import staged
from adika.support.jit import Array
from adika.support.remembered import remembered

_SPARSE = ("data", "indices", "indptr", "shape")
_MAPPED, _HEADER, _ZIP64 = 1 << 16, 30, 20  # bytes
_SHRINKING = 6
# The zip format's field for padding.
_PADDING, _ALIGNMENT_FIELD = Struct("<HH"), 0xA11E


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


def _is_repetitive(array: Array) -> bool:
    """Whether it shrinks so much that it is read about as fast as it would be mapped. Two stretches are tried."""
    tried = b"".join(array.flat[start : start + _MAPPED // 2].tobytes() for start in (0, array.size // 2))
    return array.nbytes > _MAPPED and _SHRINKING * len(zlib.compress(tried)) < len(tried)


def write_stored(path: Path, value: Any) -> None:
    write_arrays(path, _flat("model", value))


def write_arrays(path: Path, arrays: Iterable[tuple[str, Array]]) -> None:
    """As numpy.savez would, but with each array at a place from which it can be mapped, or else compressed."""
    with staged(path) as partial, partial.open("wb") as stream, ZipFile(stream, "w") as archive:
        for name, array in arrays:
            member = ZipInfo(f"{name}.npy")
            spare = -(stream.tell() + _HEADER + len(member.filename) + _ZIP64 + _PADDING.size) % npy.ARRAY_ALIGN
            member.compress_type = ZIP_DEFLATED if _is_repetitive(array) else ZIP_STORED
            member.extra = _PADDING.pack(_ALIGNMENT_FIELD, spare) + bytes(spare)
            with archive.open(member, "w", force_zip64=True) as out:
                npy.write_array(out, array, allow_pickle=False)


@remembered
def _damaged_member(path: Path) -> str:
    with ZipFile(path) as archive:
        try:
            return archive.testzip() or ""
        except zlib.error:
            return "a compressed array"


def _mapped(path: Path, archive: ZipFile, member: ZipInfo) -> Array:
    """A large array is mapped, unless it is compressed or unaligned."""
    with archive.open(member) as own:
        if member.file_size < _MAPPED or member.compress_type != ZIP_STORED or npy.read_magic(own) != (1, 0):
            own.seek(0)
            return npy.read_array(own)
        (shape, fortran, kind), header = npy.read_array_header_1_0(own), own.tell()
    # A member's own header ends with the lengths of its name and its further fields, which follow.
    start = (
        member.header_offset
        + _HEADER
        + int(np.fromfile(path, "<u2", 2, offset=member.header_offset + _HEADER - 4).sum())
    )
    if kind.hasobject:
        raise BadZipFile(f"{member.filename} holds objects")
    return np.require(
        np.memmap(path, kind, "c", start + header, shape, "F" if fortran else "C"), requirements=["A", "E"]
    )


def read_stored(path: Path | IO[bytes], kind: Any) -> Any:
    if not isinstance(path, Path):
        with np.load(path) as arrays:
            return _built("model", kind, arrays)
    if name := _damaged_member(path):
        raise BadZipFile(f"{name} is not as it was saved")
    with ZipFile(path) as archive:
        found = {own.filename.removesuffix(".npy"): _mapped(path, archive, own) for own in archive.infolist()}
    return _built("model", kind, found)
