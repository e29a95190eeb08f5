"""Matrix products in 8 bits (Jacob et al. 2018), with a scale for each row of either matrix.

Whole numbers are summed exactly, so a row's result depends neither on the rows beside it nor on the processor's way of
summing. Where AVX-512 VNNI is missing, the same numbers are held in 16 bits, which every processor multiplies in pairs.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from adika.support.arrays import aligned
from adika.support.jit import Array, kernel

_FEATURES = (
    binding.get_host_cpu_features().flatten() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)
VNNI = "+avx512vnni" in _FEATURES
_ROWS, COLUMNS = 4, 64
# By the bits of a number: the sums in a register, and the registers for a row of the result, which stays in them.
_SHAPES = {8: (16, 4), 16: (8, 2)}
_LARGEST, _ZERO = 127, 128


@kernel
def _quantised(rows: Array, width: int, like: Array) -> tuple[Array, Array]:
    """Bytes in the type of `like`, of which _ZERO stands for 0, and each row's step. Both are padded to whole tiles."""
    count, bits = -(-len(rows) // _ROWS) * _ROWS, rows.view(np.uint32)
    found, steps = np.full((count, width), _ZERO, like.dtype), np.zeros(count, np.float32)
    sizes = steps.view(np.uint32)
    for row in range(len(rows)):
        # Floats without their signs are ordered as their bits are, and a maximum of integers vectorises.
        largest = np.uint32(0)
        for column in range(rows.shape[1]):
            largest = max(largest, np.uint32(bits[row, column] & np.uint32(0x7FFFFFFF)))
        sizes[row] = largest
        steps[row] = max(steps[row] / _LARGEST, 1e-30)
        inverse = np.float32(1) / steps[row]
        for column in range(rows.shape[1]):
            found[row, column] = np.int32(rows[row, column] * inverse + np.float32(_ZERO + 0.5))
    return found, steps


def _dot(builder: Any, bits: int, sums: Any, left: Any, right: Any) -> Any:
    """Add to each 32-bit sum the products of the numbers that fill the same 32 bits of `left` and `right`."""
    if bits == 8:
        kind = ir.FunctionType(sums.type, [sums.type] * 3)
        dot = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.vpdpbusd.512")
        return builder.call(dot, [sums, left, right])
    lanes = sums.type.count
    narrow, broad = (ir.VectorType(ir.IntType(size), 2 * lanes) for size in (16, 32))
    products = builder.mul(*(builder.sext(builder.bitcast(own, narrow), broad) for own in (left, right)))
    halves = (builder.shuffle_vector(products, products, sums.type(list(range(odd, 2 * lanes, 2)))) for odd in (0, 1))
    return builder.add(sums, builder.add(*halves))


@intrinsic  # type: ignore[untyped-decorator]
def _tile(_: Any, rows: Any, block: Any, out: Any) -> Any:
    """out[_ROWS, COLUMNS] = rows[:_ROWS] times block[strips, groups, a strip's columns, a group's 32 bits]."""
    lanes, parts = _SHAPES[bits := block.dtype.bitwidth]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        left, right, into = (
            context.make_array(own)(context, builder, values[at]) for at, own in enumerate(signature.args)
        )
        number, count = ir.IntType(32), ir.IntType(64)
        vector, groups = ir.VectorType(number, lanes), builder.extract_value(right.shape, 1)
        zeros = ir.Constant(vector, None)

        def at(array: Any, unit: Any, outer: Any, size: Any, inner: Any) -> Any:
            place = builder.add(builder.mul(outer, size), inner)
            return builder.gep(builder.bitcast(array.data, unit.as_pointer()), [place])

        for strip in range(COLUMNS // lanes // parts):
            sums = [[cgutils.alloca_once_value(builder, zeros) for _ in range(parts)] for _ in range(_ROWS)]
            with cgutils.for_range(builder, groups) as loop:
                group = builder.add(builder.mul(groups, count(strip)), loop.index)
                places = (at(right, vector, group, count(parts), count(part)) for part in range(parts))
                weights = [builder.load(place, align=1) for place in places]
                for row, totals in enumerate(sums):
                    some = builder.load(at(left, number, count(row), groups, loop.index), align=1)
                    spread = builder.shuffle_vector(builder.insert_element(zeros, some, number(0)), zeros, zeros)
                    for total, own in zip(totals, weights, strict=True):
                        builder.store(_dot(builder, bits, builder.load(total), spread, own), total)
            for row, part in np.ndindex(_ROWS, parts):
                place = at(into, vector, count(row), count(COLUMNS // lanes), count(strip * parts + part))
                builder.store(builder.load(sums[row][part]), place, align=1)

    return types.void(rows, block, out), generate


@kernel
def _product(rows: Array, blocks: Array, excess: Array, scales: Array, bias: Array) -> Array:
    """`excess` is what _ZERO adds to each column's sum."""
    numbers, steps = _quantised(rows, blocks.shape[2] * blocks.shape[4], blocks)
    out, sums = np.empty((len(numbers), len(bias)), np.float32), np.empty((_ROWS, COLUMNS), np.int32)
    for block in range(len(blocks)):
        first = np.uint64(block * COLUMNS)
        for top in range(0, len(numbers), _ROWS):
            _tile(numbers[top:], blocks[block], sums)
            for row in range(_ROWS):
                into, step = out[top + row], steps[top + row]
                for column in range(COLUMNS):
                    at = first + np.uint64(column)
                    into[at] = np.float32(np.int32(sums[row, column] - excess[at])) * step * scales[at] + bias[at]
    return out[: len(rows)]


class Linear:
    """rows @ weights.T + bias. The result has further columns of zeros, up to a multiple of COLUMNS."""

    def __init__(self, weights: Array, bias: Array | None = None) -> None:
        self._weights = np.empty((0,) * 5, np.int8 if VNNI else np.int16)
        (self.size, inputs), group = weights.shape, 4 // self._weights.itemsize
        groups, spare, strip = -(-inputs // group), -self.size % COLUMNS, math.prod(_SHAPES[32 // group])
        padded = np.pad(weights.astype(np.float32), ((0, spare), (0, 0)))
        numbers, self._scales = _quantised(padded, groups * group, self._weights)
        signed = (numbers.astype(np.uint8) ^ np.uint8(_ZERO)).view(np.int8)
        blocks = signed.reshape(-1, COLUMNS // strip, strip, groups, group).swapaxes(2, 3)
        self._weights = aligned(blocks.shape, self._weights.dtype)
        self._weights[...], self._excess = blocks, _ZERO * signed.sum(axis=1, dtype=np.int32)
        self._bias = np.pad(np.zeros(self.size) if bias is None else bias, (0, spare)).astype(np.float32)

    def __call__(self, rows: Array) -> Array:
        return _product(np.ascontiguousarray(rows, np.float32), self._weights, self._excess, self._scales, self._bias)
