"""Formatting text inside kernels. Each `put` writes at `at` in a byte array and returns the next position."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.jit import Array, inner, kernel

BLANK, TAB, NEWLINE, MINUS = 32, 9, 10, 45
# No number takes more bytes, with the blank after it.
NUMBER_BYTES = 21
_POWERS = 10.0 ** np.arange(-300, 301)


class Spelling(NamedTuple):
    """A vocabulary as UTF-8: word w is data[offsets[w] : offsets[w + 1]]."""

    data: Array
    offsets: Array


def spell(words: Sequence[str]) -> Spelling:
    encoded = [word.encode() for word in words]
    lengths = np.array([len(word) for word in encoded], np.int64)
    return Spelling(np.frombuffer(bytearray().join(encoded), np.uint8), offsets_of(lengths))


@inner
def put_byte(out: Array, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


@inner
def put_words(out: Array, at: int, spelling: Spelling, ids: Array, start: int, length: int) -> int:
    for place in range(start, start + length):
        if place > start:
            at = put_byte(out, at, BLANK)
        for byte in range(spelling.offsets[ids[place]], spelling.offsets[ids[place] + 1]):
            at = put_byte(out, at, spelling.data[byte])
    return at


@kernel
def text_lines(spelling: Spelling, ids: Array, offsets: Array) -> Array:
    size, at = len(offsets), 0
    for word in ids:
        size += spelling.offsets[word + 1] - spelling.offsets[word] + 1
    out = np.empty(size, np.uint8)
    for line in range(len(offsets) - 1):
        at = put_byte(out, put_words(out, at, spelling, ids, offsets[line], offsets[line + 1] - offsets[line]), NEWLINE)
    return out[:at]


@inner
def put_integer(out: Array, at: int, value: int, width: int) -> int:
    """A natural number, padded with zeros to `width` digits."""
    digits, rest = 1, value // 10
    while rest:
        digits += 1
        rest //= 10
    digits = max(digits, width)
    for place in range(at + digits - 1, at - 1, -1):
        out[place] = 48 + value % 10
        value //= 10
    return at + digits


@inner
def put_number(out: Array, at: int, value: float, digits: int) -> int:
    """A number of size under 1000, as C's %g writes it to that many significant digits."""
    if value < 0:
        at = put_byte(out, at, MINUS)
        value = -value
    if value < 1e-290:
        return put_byte(out, at, 48)
    exponent = int(np.floor(np.log10(value)))
    mantissa = int(value * _POWERS[300 + digits - 1 - exponent] + 0.5)
    if mantissa >= _POWERS[300 + digits]:
        mantissa //= 10
        exponent += 1
    decimals = digits - 1 if exponent < -4 else digits - 1 - exponent
    while decimals and mantissa % 10 == 0:
        mantissa //= 10
        decimals -= 1
    unit = int(_POWERS[300 + decimals] + 0.5)
    at = put_integer(out, at, mantissa // unit, 1)
    if decimals:
        at = put_integer(out, put_byte(out, at, 46), mantissa % unit, decimals)
    if exponent < -4:
        at = put_integer(out, put_byte(out, put_byte(out, at, 101), MINUS), -exponent, 2)
    return at
