"""Matrix products in 8 bits (Jacob et al. 2018), with a scale for each row of either matrix.

Whole numbers are summed exactly, so a row's result depends neither on the rows beside it nor on the processor's way of
summing. Where AVX-512 VNNI is missing, BLAS sums the same numbers.
"""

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
# A tile of the result stays in registers. One instruction sums _GROUP products into each of _LANES places.
_ROWS, COLUMNS, _LANES, _GROUP = 4, 64, 16, 4
_LARGEST, _ZERO = 127, 128


@kernel
def _quantised(rows: Array, width: int) -> tuple[Array, Array]:
    """Bytes, in which _ZERO stands for 0, and each row's step. Both are padded to whole tiles."""
    count, bits = -(-len(rows) // _ROWS) * _ROWS, rows.view(np.uint32)
    found, steps = np.full((count, width), _ZERO, np.uint8), np.zeros(count, np.float32)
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


@intrinsic  # type: ignore[untyped-decorator]
def _tile(_: Any, rows: Any, block: Any, out: Any) -> Any:
    """out[_ROWS, COLUMNS] = rows[:_ROWS] times block[groups, COLUMNS, _GROUP]."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        left, right, into = (
            context.make_array(own)(context, builder, values[at]) for at, own in enumerate(signature.args)
        )
        number, count = ir.IntType(32), ir.IntType(64)
        vector, parts = ir.VectorType(number, _LANES), COLUMNS // _LANES
        zeros, groups = ir.Constant(vector, None), builder.extract_value(right.shape, 0)
        kind = ir.FunctionType(vector, [vector] * 3)
        dot = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.vpdpbusd.512")

        def at(array: Any, unit: Any, place: Any) -> Any:
            return builder.gep(builder.bitcast(array.data, unit.as_pointer()), [place])

        sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(_ROWS * parts)]
        with cgutils.for_range(builder, groups) as loop:
            first = builder.mul(loop.index, count(parts))
            weights = [
                builder.load(at(right, vector, builder.add(first, count(part))), align=1) for part in range(parts)
            ]
            for row in range(_ROWS):
                four = builder.load(at(left, number, builder.add(builder.mul(groups, count(row)), loop.index)), align=1)
                spread = builder.shuffle_vector(builder.insert_element(zeros, four, number(0)), zeros, zeros)
                for total, own in zip(sums[row * parts :], weights, strict=False):
                    builder.store(builder.call(dot, [builder.load(total), spread, own]), total)
        for place, total in enumerate(sums):
            builder.store(builder.load(total), at(into, vector, count(place)), align=1)

    return types.void(rows, block, out), generate


@kernel
def _product(rows: Array, blocks: Array, excess: Array, scales: Array, bias: Array) -> Array:
    """`excess` is what _ZERO adds to each column's sum."""
    numbers, steps = _quantised(rows, blocks.shape[1] * _GROUP)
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
        (self.size, inputs), self._vnni = weights.shape, VNNI
        self._width, spare = -(-inputs // _GROUP) * _GROUP, -self.size % COLUMNS
        numbers, self._scales = _quantised(np.pad(weights.astype(np.float32), ((0, spare), (0, 0))), self._width)
        self._bias = np.pad(np.zeros(self.size) if bias is None else bias, (0, spare)).astype(np.float32)
        signed = (numbers ^ np.uint8(_ZERO)).view(np.int8)
        if self._vnni:
            blocks = signed.reshape(-1, COLUMNS, self._width // _GROUP, _GROUP).swapaxes(1, 2)
            self._weights = aligned(blocks.shape, np.int8)
            self._weights[...], self._excess = blocks, _ZERO * signed.sum(axis=1, dtype=np.int32)
        else:
            self._weights = signed.T.astype(np.float32)

    def __call__(self, rows: Array) -> Array:
        rows = np.ascontiguousarray(rows, np.float32)
        if self._vnni:
            return _product(rows, self._weights, self._excess, self._scales, self._bias)
        numbers, steps = (own[: len(rows)] for own in _quantised(rows, self._width))
        return ((numbers - np.float32(_ZERO)) @ self._weights) * steps[:, None] * self._scales + self._bias
