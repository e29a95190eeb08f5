"""Reading files of millions of lines as arrays of fields, with no Python object a word."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.support.errors import FileError
from adika.support.files import read_blocks
from adika.support.jit import Array, inner, kernel, wide


class Fields(NamedTuple):
    """The blank-separated fields of some lines. Line n holds fields lines[n] to lines[n + 1]."""

    data: Array
    starts: Array
    ends: Array
    hashes: Array
    lines: Array
    first_line: int

    def text(self, field: int) -> str:
        return self.data[self.starts[field] : self.ends[field]].tobytes().decode()

    def line_of(self, field: int) -> int:
        return self.first_line + int(np.searchsorted(self.lines, field, side="right")) - 1


@inner
def chain(state: np.uint64, value: np.uint64) -> np.uint64:
    """Extend a 64-bit hash by one value. Words and phrases are told apart by such hashes alone."""
    mixed = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(29))


@inner
def hash_run(values: Array, start: int, stop: int) -> np.uint64:
    state = np.uint64(0)
    for at in range(start, stop):
        state = chain(state, values[at])
    return state


@kernel
def hash_runs(values: Array, starts: Array, stops: Array) -> Array:
    hashes = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        hashes[run] = hash_run(values, starts[run], stops[run])
    return hashes


@kernel
def _split(data: Array) -> tuple[Array, Array, Array]:
    starts = np.empty(len(data) // 2 + 1, np.int64)
    ends = np.empty_like(starts)
    lines = np.zeros(np.count_nonzero(data == 10) + 1, np.int64)
    count, line, inside = 0, 0, False
    for at in range(len(data)):
        blank = data[at] == 32 or 9 <= data[at] <= 13
        if inside and blank:
            ends[count] = at
            count += 1
        elif not inside and not blank:
            starts[count] = at
        inside = not blank
        if data[at] == 10:
            line += 1
            lines[line] = count
    return starts[:count], ends[:count], lines


def _fields(text: str, first_line: int) -> Fields:
    data = np.frombuffer(bytearray(text.encode()), np.uint8)
    starts, ends, lines = _split(data)
    return Fields(data, starts, ends, hash_runs(data, starts, ends), lines, first_line)


def read_fields(path: Path) -> Iterator[Fields]:
    for first_line, block in read_blocks(path):
        yield _fields(block, first_line)


def hash_words(words: Sequence[str]) -> Array:
    """The hashes that these words have as fields."""
    return _fields(" ".join(words) + "\n", 1).hashes


@inner
def _decimal(data: Array, at: int, end: int) -> float:
    """The value of a plain decimal such as -1.5e-07, else NaN."""
    sign = -1.0 if data[at] == 45 else 1.0
    at += data[at] == 45
    value, digits, exponent, fraction = 0.0, 0, 0, False
    while at < end and (48 <= data[at] <= 57 or (data[at] == 46 and not fraction)):
        if data[at] == 46:
            fraction = True
        else:
            value = value * 10 + (data[at] - 48)
            digits += 1
            exponent -= fraction
        at += 1
    if end - at == 4 and data[at] == 101 and data[at + 1] == 45:
        tens, units = wide(data[at + 2]) - 48, wide(data[at + 3]) - 48
        if 0 <= tens <= 9 and 0 <= units <= 9:
            exponent -= 10 * tens + units
            at = end
    return sign * value / 10.0**-exponent if digits and at == end else np.nan


@kernel
def _decimals(data: Array, starts: Array, ends: Array) -> Array:
    values = np.empty(len(starts))
    for field in range(len(starts)):
        values[field] = _decimal(data, starts[field], ends[field])
    return values


def parse_numbers(path: Path, fields: Fields, chosen: Array) -> Array:
    """The values of the chosen fields, in the shape of `chosen`."""
    flat = chosen.ravel()
    values = _decimals(fields.data, fields.starts[flat], fields.ends[flat])
    for place in np.flatnonzero(np.isnan(values)):
        text = fields.text(flat[place])
        try:
            values[place] = float(text)
        except ValueError:
            values[place] = np.nan
        if np.isnan(values[place]):
            raise FileError(path, fields.line_of(flat[place]), f"expected a number, found {text!r}")
    return values.reshape(chosen.shape)
