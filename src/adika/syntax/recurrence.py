"""A highway LSTM layer, for prediction. Arrays are [length, sentences, features]."""

from typing import Any

import numpy as np

from adika.support.jit import Array, inner, kernel
from adika.support.lanes import LANES
from adika.support.products import Linear
from adika.syntax.weights import Layer

_HALF, _ONE, _FLAT = np.float32(0.5), np.float32(1), np.float32(7.5)
# Lambert's continued fraction for tanh, cut after its twelfth term, as a ratio of two polynomials in x².
_ABOVE = tuple(
    np.float32(value / 316234143225) for value in (78, 75075, 18378360, 1571349780, 45831035250, 316234143225)
)
_BELOW = tuple(
    np.float32(value / 316234143225) for value in (1, 3003, 1351350, 192972780, 9820936125, 151242416325, 316234143225)
)


@inner
def _tanh(value: Any) -> Any:
    """Within 1e-6 of the library's, which does not vectorise."""
    value = min(max(value, -_FLAT), _FLAT)
    x, a, b = value * value, _ABOVE, _BELOW
    above = ((((a[0] * x + a[1]) * x + a[2]) * x + a[3]) * x + a[4]) * x + a[5]
    below = (((((b[0] * x + b[1]) * x + b[2]) * x + b[3]) * x + b[4]) * x + b[5]) * x + b[6]
    return value * above / below


@kernel
def _step(inputs: Array, gates: Array, cells: Array, states: Array, out: Array, column: int) -> None:
    """Move each sentence's cell and state on by a word, and put the layer's output in `out`, from this column.

    A row of `inputs` has a word's share of the LSTM's four gates, then the highway's gate and value. `gates` comes
    holding the last state's share. Each part is as wide as a cell, which is padded to whole vectors.
    """
    size, units = cells.shape[1], states.shape[1]
    for sentence in range(len(cells)):
        own, gate, cell, state = inputs[sentence], gates[sentence], cells[sentence], states[sentence]
        for unit in range(4 * size):
            gate[unit] = _tanh(gate[unit] + own[unit])
        carry, value = own[4 * size : 5 * size], own[5 * size :]
        enter, keep, new, leave = gate[:size], gate[size : 2 * size], gate[2 * size : 3 * size], gate[3 * size :]
        for unit in range(size):
            cell[unit] = _HALF * ((_ONE + keep[unit]) * cell[unit] + (_ONE + enter[unit]) * new[unit])
        for unit in range(size):
            leave[unit] = _HALF * (_ONE + leave[unit]) * _tanh(cell[unit])
        for unit in range(size):
            carry[unit] = leave[unit] + _HALF * (_ONE + _tanh(carry[unit])) * _tanh(value[unit])
        result = out[sentence, column:]
        for unit in range(units):
            state[unit] = leave[unit]
        for unit in range(units):
            result[unit] = carry[unit]


def _by_gate(values: Array, units: int) -> Array:
    """Each gate's rows, padded. σ(x) is (1 + tanh(x / 2)) / 2, so with its rows halved one function serves all."""
    gates = values.reshape(len(values) // units, units, -1)
    gates = gates * np.array([0.5, 0.5, 1, 0.5, 0.5, 1])[: len(gates), None, None]
    return np.pad(gates, ((0, 0), (0, -units % LANES), (0, 0))).reshape(-1, *values.shape[1:])


class Recurrent:
    def __init__(self, layer: Layer) -> None:
        self._layer, units = layer, layer.states.shape[1]
        self._products = [
            (Linear(_by_gate(entry, units), _by_gate(bias, units)), Linear(_by_gate(recurrent, units)))
            for entry, bias, recurrent in zip(layer.entry, layer.bias, layer.recurrent, strict=True)
        ]

    def __call__(self, inputs: Array) -> Array:
        (length, sentences, _), (directions, units) = inputs.shape, self._layer.states.shape
        out = np.empty((length, sentences, directions * units), np.float32)
        for direction, (entry, recurrent) in enumerate(self._products):
            states = np.tile(self._layer.states[direction], (sentences, 1))
            cells = np.tile(np.pad(self._layer.cells[direction], (0, -units % LANES)), (sentences, 1))
            for place in reversed(range(length)) if direction else range(length):
                _step(entry(inputs[place]), recurrent(states), cells, states, out[place], direction * units)
        return out
