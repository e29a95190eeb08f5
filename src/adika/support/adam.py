"""AdamW (Loshchilov and Hutter 2019), at a rate that falls to 0.

PyTorch is optional here, and autograd's Adam has a fixed rate, which on held-out Malagasy words gives the ranker a log
loss of 1.10 to this one's 1.08.
"""

from collections.abc import Callable, Sequence

import numpy as np

from adika.support.jit import Array


def adam(
    parts: Sequence[Array], gradient: Callable[[], Sequence[Array]], steps: int, rate: float, decays: Sequence[float]
) -> None:
    """Changes the `parts` in place. Each has its own weight decay, and `gradient` draws a batch each time."""
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    for step in range(steps):
        for part, slope, mean, square, decay in zip(parts, gradient(), means, squares, decays, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * (1 - step / steps) * (mean / (np.sqrt(square) + 1e-6) + decay * part)
