"""A bidirectional highway LSTM layer, for prediction on a CPU.

Matrix products take nearly all of a parser's time. PyTorch's LSTM multiplies every token's input by its weights,
although a batch has far fewer distinct inputs than tokens. Here each distinct one is multiplied once, and
products are small enough to stay in the processor's cache.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from adika.support.jit import Array, inner, kernel

CACHED_TOKENS = 2000
# A product with fewer inputs than this does not repay their conversion.
_LEAST_INPUTS = 6400
_BFLOAT = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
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
def _step(inputs: Array, which: Array, gates: Array, cells: Array, states: Array, out: Array, column: int) -> None:
    """Move each sentence's cell and state on by a word, and put the layer's output in `out`, from this column.

    A row of `inputs` has a word's share of the LSTM's four gates, then the highway's gate and value. `gates` comes
    holding the last state's share.
    """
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
        carry, value, result = own[4 * size : 5 * size], own[5 * size :], out[sentence, column : column + size]
        for unit in range(size):
            result[unit] = state[unit] + _HALF * (_ONE + _tanh(carry[unit])) * _tanh(value[unit])


def linear(inputs: Tensor, weights: Tensor, bias: Tensor | None = None) -> Tensor:
    """Large products are taken in 16 bits, where the processor has them. That is up to four times as fast."""
    if inputs.numel() >= _LEAST_INPUTS and inputs.is_cpu and _BFLOAT and not torch.is_grad_enabled():
        product = functional.linear(inputs.bfloat16(), weights.bfloat16()).float()
        return product if bias is None else product.add_(bias)
    return functional.linear(inputs, weights, bias)


def _weights(network: Any, layer: int, direction: int) -> tuple[Tensor, Tensor, Tensor]:
    """The weights and bias that make a row of `_step`'s inputs, and the weights of the last state."""
    lstm = network.lstm[layer].lstm
    entry, recurrent, *biases = lstm.all_weights[direction]
    half = slice(direction * lstm.hidden_size, (direction + 1) * lstm.hidden_size)
    highway = network.gate[layer], network.highway[layer]
    # σ(x) is (1 + tanh(x / 2)) / 2, so one function serves all the gates.
    scale = torch.tensor([0.5, 0.5, 1, 0.5, 0.5, 1]).repeat_interleave(lstm.hidden_size)
    entry = torch.cat([entry, *(part.weight[half] for part in highway)])
    bias = torch.cat([biases[0] + biases[1], *(part.bias[half] for part in highway)])
    return entry * scale[:, None], bias * scale, recurrent * scale[: len(recurrent), None]


def run_layer(network: Any, layer: int, inputs: Tensor, which: Tensor, start: tuple[Tensor, ...]) -> Tensor:
    """A layer of Stanza's HighwayLSTM over `inputs[which]`, where `which` is [sentences, length]."""
    (sentences, length), size, places = which.shape, start[0].shape[2], which.T.contiguous().numpy()
    out = np.empty((sentences, length * 2 * size), np.float32)
    # Inputs that tokens share are multiplied all at once, and others a cacheful at a time.
    span = length if len(inputs) < places.size else max(CACHED_TOKENS // sentences, 1)
    for direction, way in enumerate((1, -1)):
        entry, bias, recurrent = _weights(network, layer, direction)
        state, cells = start[0][direction].clone(), start[1][direction].numpy().copy()
        for first in range(0, length, span)[::way]:
            used, rows = np.unique(places[first : first + span], return_inverse=True)
            entering = linear(inputs.index_select(0, torch.from_numpy(used)), entry, bias).numpy()
            for place, own in list(enumerate(rows.reshape(-1, sentences), first))[::way]:
                gates = linear(state, recurrent).numpy()
                _step(entering, own, gates, cells, state.numpy(), out, (2 * place + direction) * size)
    return torch.from_numpy(out).view(sentences, length, -1)
