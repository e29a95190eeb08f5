"""Reading files of millions of lines as arrays of fields, with no Python object a word."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adika.support.errors import FileError
from adika.support.files import read_blocks
from adika.support.hashing import hash_runs, split_fields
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


def _fields(text: str, first_line: int) -> Fields:
    data = np.frombuffer(bytearray(text.encode()), np.uint8)
    starts, ends, lines = split_fields(data)
    return Fields(data, starts, ends, hash_runs(data, starts, ends), lines, first_line)


def read_fields(path: Path) -> Iterator[Fields]:
    for first_line, block in read_blocks(path):
        yield _fields(block, first_line)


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
