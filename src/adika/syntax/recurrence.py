"""A bidirectional LSTM layer, for prediction on a CPU.

Matrix products take nearly all of a parser's time. PyTorch's LSTM multiplies every token's input by its weights,
although a batch has far fewer distinct inputs than tokens. Here each distinct one is multiplied once.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from adika.support.jit import Array, inner, kernel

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
def _step(inputs: Array, which: Array, gates: Array, cells: Array, states: Array) -> None:
    """Move each sentence's cell and state on by a word. `gates` comes holding the last state's share of them."""
    size = cells.shape[1]
    for sentence in range(len(which)):
        own, gate, cell, state = inputs[which[sentence]], gates[sentence], cells[sentence], states[sentence]
        for unit in range(4 * size):
            gate[unit] = _tanh(gate[unit] + own[unit])
        enter, keep, new, leave = gate[:size], gate[size : 2 * size], gate[2 * size : 3 * size], gate[3 * size :]
        for unit in range(size):
            cell[unit] = _HALF * ((_ONE + keep[unit]) * cell[unit] + (_ONE + enter[unit]) * new[unit])
        for unit in range(size):
            state[unit] = _HALF * (_ONE + leave[unit]) * _tanh(cell[unit])


def run_lstm(lstm: Any, inputs: Tensor, which: Tensor, start: tuple[Tensor, ...]) -> Tensor:
    """What a bidirectional `lstm(inputs[which], start)` gives first. `which` is [sentences, length]."""
    size, places = lstm.hidden_size, which.T.contiguous().numpy()
    # σ(x) is (1 + tanh(x / 2)) / 2, so one function serves all four gates.
    scale = torch.tensor([0.5, 0.5, 1, 0.5]).repeat_interleave(size)
    states = torch.empty(2, len(places), len(which), size)
    for direction, (entry, recurrent, *biases) in enumerate(lstm.all_weights):
        entering = functional.linear(inputs, entry * scale[:, None], sum(biases) * scale).numpy()
        state, cells, recurrent = start[0][direction], start[1][direction].numpy().copy(), recurrent * scale[:, None]
        for place in range(len(places))[:: -1 if direction else 1]:
            gates, state = functional.linear(state, recurrent), states[direction, place]
            _step(entering, places[place], gates.numpy(), cells, state.numpy())
    return states.permute(2, 1, 0, 3).flatten(2)
