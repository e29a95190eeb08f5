import gzip
import lzma
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

import numba
import numpy as np
import pytest
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import adika
from adika.data.texts import read_text
from adika.support.blocks import as_matrix, product
from adika.support.emit import put_number
from adika.support.errors import AdikaError
from adika.support.files import create, read_lines, split_words
from adika.support.index import index_of, load_indexed, write_index
from adika.support.lanes import LANES, sum_rows
from adika.support.numbering import HashNumbering
from adika.support.scan import parse_numbers, read_fields
from adika.text.arrays import encode

CLEAN = "é b\n\nc\n"
SAVED = {
    "bom.txt": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf.txt": CLEAN.replace("\n", "\r\n"),
    "unended.txt": CLEAN[:-1],
    "nfd.txt": CLEAN.replace("é", "e\u0301"),
    "text.gz": gzip.compress(CLEAN.encode()),
    "text.xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(write, name):
    assert list(read_lines(write(name, SAVED[name]))) == ["é b", "", "c"]


def test_only_a_line_feed_ends_a_line_and_only_ascii_blanks_end_a_word(write):
    lines = list(read_lines(write("odd.txt", "a\rb\fc\u2028d\t10\xa0000\nnext\n")))
    assert list(map(split_words, lines)) == [["a", "b", "c\u2028d", "10\xa0000"], ["next"]]


def test_lines_keep_their_numbers_across_blocks(write, monkeypatch):
    monkeypatch.setattr("adika.support.files._BLOCK_BYTES", 5)
    assert list(read_lines(write("a.txt", "ééé ééé\nb\n\nc"))) == ["ééé ééé", "b", "", "c"]
    with pytest.raises(AdikaError, match=r"latin.txt, line 4: not UTF-8"):
        list(read_lines(write("latin.txt", b"one two\nb\nc\n\xe9t\xe9\n")))


def test_a_cut_archive_is_refused(write):
    with pytest.raises(AdikaError, match=r"cut.gz, line 1: the compressed data is damaged"):
        list(read_lines(write("cut.gz", gzip.compress(CLEAN.encode() * 50)[:-12])))


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), create(tmp_path / "out.txt") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def put():
    return numba.njit(lambda out, value: put_number(out, 0, value, 6))


@given(st.floats(1e-200, 999), st.sampled_from([1, -1]))
def test_numbers_are_written_as_c_writes_them(put, value, sign):
    out = np.zeros(32, np.uint8)
    text = out[: put(out, sign * value)].tobytes().decode()
    assert text == f"{float(text):g}"
    assert float(text) == pytest.approx(sign * value, rel=5.001e-6, abs=0)


@given(st.lists(st.floats(-(2.0**99), 2.0**99, width=32), min_size=1), st.sampled_from(["g", ".7f", "E", "+g"]))
def test_numbers_are_read_as_python_reads_them(write, values, style):
    words = [format(value, style) for value in values]
    path = write("numbers.txt", " ".join(words))
    [fields] = read_fields(path)
    assert parse_numbers(path, fields, np.arange(len(words))) == pytest.approx(
        list(map(float, words)), rel=1e-12, abs=0
    )


class Arrays(NamedTuple):
    values: Annotated[np.ndarray, "stored"]


def test_an_index_is_used_only_for_the_bytes_it_was_made_from(write):
    path = write("table.txt", "one")
    write_index(path, Arrays(np.arange(3)))
    assert load_indexed(path, Arrays, None).values.tolist() == [0, 1, 2]
    next(index_of(path).rglob("stored.npy")).write_bytes(b"")
    with pytest.raises(AdikaError, match="is damaged"):
        load_indexed(path, Arrays, None)
    path.write_text("two")
    assert load_indexed(path, Arrays, Path.read_text) == "two"


def test_a_cached_kernel_sees_an_edit_to_a_helper_in_another_file(write, tmp_path):
    for name in ("jit", "digest", "compiler"):
        write(f"adika/support/{name}.py", (Path(adika.__file__).parent / f"support/{name}.py").read_text())
    write("adika/__init__.py", "")
    imports = "from adika.support.jit import inner, kernel\n"
    write("adika/user.py", f"{imports}from adika.helper import helper\n@kernel\ndef use(): return helper()")
    for answer in ("1", "22"):
        write("adika/helper.py", f"{imports}@inner\ndef helper(): return {answer}")
        command = [sys.executable, "-c", "from adika.user import use; print(use())"]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        assert subprocess.check_output(command, env=environment, text=True).strip() == answer
        assert list(tmp_path.rglob("user.use*.nbi"))


@given(rngs, st.integers(1, 40), st.integers(0, 5), st.integers(-3, 3))
def test_rows_summed_in_lanes_equal_their_plain_sum(rng, count, rows, step):
    weights, data, out = rng.random((rows, 2))[:, 0], rng.random(100), np.zeros(count + LANES)
    summed_rows(out, count, weights, data, 15, step)
    assert out[:count] == pytest.approx([weights @ data[15 + k + step * np.arange(rows)] for k in range(count)])


@numba.njit
def summed_rows(*arguments):
    sum_rows(*arguments)


@given(st.lists(st.lists(st.text("ab é\xa0\u2028\t\r", max_size=9), max_size=4), min_size=1, max_size=4))
def test_text_read_by_hash_is_the_text_read_word_by_word(write, files):
    paths = [write(str(name), "".join(f"{line}\n" for line in lines)) for name, lines in enumerate(files)]
    found, wanted = read_text(*paths), encode(split_words(line) for lines in files for line in lines)
    assert found.words == wanted.words and list(found.sentences()) == list(wanted.sentences())


def test_processes_that_need_one_kernel_compile_it_once(tmp_path):
    code = "from adika.support.hashing import *; hash_words('a'); print(len(hash_runs.stats.cache_misses))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    processes = [subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE) for _ in "ab"]
    assert sorted(own.communicate()[0] for own in processes) == [b"0\n", b"1\n"]


@given(rngs, st.integers(1, 9), st.integers(1, 9), st.sampled_from([1, 64, 70]))
def test_a_sparse_product_by_blocks_is_the_plain_one(rng, rows, inner, columns):
    matrix, other = rng.random((rows, inner)) * (rng.random((rows, inner)) < 0.5), rng.normal(size=(inner, columns))
    assert product(as_matrix(csr_array(matrix)), other) == pytest.approx(matrix @ other, abs=1e-5)


@given(st.lists(st.lists(st.integers(0, 40).map(lambda own: own << 58 >> 4 * (own % 16)), max_size=12), max_size=6))
def test_hashes_are_numbered_as_they_first_come(blocks):
    numbering, numbers = HashNumbering(), {}
    for block in blocks:
        firsts = [at for at, own in enumerate(block) if own not in numbers and own not in block[:at]]
        ids = [numbers.setdefault(own, len(numbers)) for own in block]
        assert [own.tolist() for own in numbering.add(np.array(block, np.uint64))] == [ids, firsts]
