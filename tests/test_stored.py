"""Large files are mapped, and checked only once for as long as they stay the same."""

import os
import zipfile
from typing import Annotated, NamedTuple

import numpy as np
import pytest

from adika.support.jit import Array
from adika.support.remembered import remembered
from adika.support.stored import read_stored, write_stored


class Arrays(NamedTuple):
    words: Annotated[list[str], "words"]
    small: Annotated[Array, "small"]
    large: Annotated[Array, "large"]
    turned: Annotated[Array, "turned"]


ARRAYS = Arrays(
    ["a", "é"], np.arange(3, dtype=np.uint8), np.sqrt(np.arange(300_000.0)), np.arange(60_000).reshape(3, -1).T
)


@pytest.mark.parametrize("save", [None, np.savez, np.savez_compressed])
def test_arrays_come_back_aligned_however_they_were_saved(tmp_path, save):
    write_stored(path := tmp_path / "a.npz", ARRAYS)
    if save:
        with np.load(path) as arrays:
            save(path := tmp_path / "b.npz", **arrays)
    found = read_stored(path, Arrays)
    assert found.words == ARRAYS.words
    for own, wanted in zip(found[1:], ARRAYS[1:], strict=True):
        assert np.array_equal(own, wanted) and type(own) is np.ndarray and own.flags.aligned and own.flags.writeable
    assert save or isinstance(found.large.base, np.memmap)


def test_damage_to_a_mapped_array_is_seen(tmp_path):
    write_stored(path := tmp_path / "a.npz", ARRAYS)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(zipfile.BadZipFile, match="large"):
        read_stored(path, Arrays)


def test_a_repetitive_array_is_compressed_and_damage_to_it_is_seen(tmp_path):
    write_stored(path := tmp_path / "a.npz", ARRAYS._replace(large=np.ones(10**6), turned=np.ones(1)))
    assert path.stat().st_size < 50_000 and read_stored(path, Arrays).large.sum() == 10**6
    content = path.read_bytes()
    path.write_bytes(content[:2000] + b"\xff" * 100 + content[2100:])
    with pytest.raises(zipfile.BadZipFile, match="not as it was saved"):
        read_stored(path, Arrays)


def test_a_check_is_repeated_only_after_a_change_even_one_that_keeps_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr("adika.support.remembered.user_cache_path", lambda _: tmp_path / "cache")
    checked = []

    @remembered
    def first_letter(path):
        checked.append(path)
        return path.read_text()[0]

    (path := tmp_path / "large").write_text("a" * 3_000_000)
    assert [first_letter(path), first_letter(path), len(checked)] == ["a", "a", 2]  # it is too new to be remembered
    monkeypatch.setattr("adika.support.remembered._SETTLED", -1)
    assert [first_letter(path), first_letter(path), len(checked)] == ["a", "a", 3]
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text("b" * 3_000_000)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert first_letter(path) == "b"
