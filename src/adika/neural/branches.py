"""One pass of a transformer over a sentence and many edits of it, by tree attention (Miao et al. 2024).

The sentence is the trunk. An edit is a branch: a few tokens that attend to each other, and to those of the trunk that
they do not replace. So it costs its own tokens, and not a sentence's.
"""

import inspect
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AttentionInterface

from adika.neural.speed import quickened
from adika.support.arrays import offsets_of, rows_of
from adika.support.errors import AdikaError
from adika.support.jit import Array

# Attention is computed for about this many tokens at a time, so its cost is linear in the number of branches.
_BLOCK = 48
_ATTENTION = "adika-branches"


class Branch(NamedTuple):
    tokens: Sequence[int]
    start: int  # it takes the place of trunk[start:stop]
    stop: int


def difference(trunk: Sequence[int], other: Sequence[int]) -> tuple[int, int]:
    """The lengths of their common start and of their common end, which do not overlap."""
    most = min(len(trunk), len(other))
    start = next((at for at in range(most) if trunk[at] != other[at]), most)
    return start, next((at for at in range(most - start) if trunk[-1 - at] != other[-1 - at]), most - start)


def _attend(
    _: Any, query: Any, key: Any, value: Any, *__: Any, blocks: Any, scaling: float | None = None, **___: Any
) -> tuple[torch.Tensor, None]:
    parts = (
        torch.nn.functional.scaled_dot_product_attention(
            query[:, :, own], key[:, :, seen], value[:, :, seen], mask, scale=scaling, enable_gqa=True
        ).transpose(1, 2)
        for own, seen, mask in blocks
    )
    return torch.cat(list(parts), 1), None


AttentionInterface.register(_ATTENTION, _attend)


class Branching:
    """A network without its head. In a `causal` one, a token sees none after it, and so a branch is exact."""

    def __init__(self, name: str, network: Any, causal: bool, files: Sequence[Path] = ()) -> None:
        self._network, self._causal = network, causal
        # RoBERTa counts places from after its padding's.
        padding = getattr(getattr(network, "embeddings", None), "padding_idx", None)
        self._first = 0 if padding is None else padding + 1
        self.window: int = getattr(network.config, "max_position_embeddings", 512) - self._first
        self._typed = not causal and "token_type_ids" in inspect.signature(network.forward).parameters
        self.device = torch.device("cpu")
        probe = [2, 3, 4]
        expected = network(input_ids=torch.tensor([probe])).last_hidden_state[0]
        network.set_attn_implementation(_ATTENTION)
        if not torch.allclose(self.states([5, 6], [Branch(probe, 0, 2)])[0][2:], expected, atol=0.01):
            raise AdikaError(f"{name} cannot rescore: its architecture, {network.config.model_type}, is not supported")
        self.device = quickened(network, files).device

    def _blocks(self, offsets: Array, starts: Array, stops: Array) -> list[tuple[slice, torch.Tensor, torch.Tensor]]:
        """Runs of whole branches, each with the tokens that it may attend to, and which of them each token does."""
        size, owners, found = offsets[1], rows_of(offsets), []
        cuts = offsets[np.searchsorted(offsets, np.arange(0, offsets[-1], _BLOCK))]
        for first, last in pairwise(np.union1d(cuts, offsets[-1:]).tolist()):
            seen, own = np.r_[: size * bool(first), first:last], owners[first:last, None]
            allowed = (own == owners[seen]) | (seen < starts[own]) | ((seen >= stops[own]) & (seen < size))
            if self._causal:
                allowed &= seen <= np.arange(first, last)[:, None]
            mask = np.where(allowed, np.float32(0), -np.inf)
            keys, added = (torch.from_numpy(part).to(self.device) for part in (seen, mask))
            found.append((slice(first, last), keys, added))
        return found

    def states(self, trunk: Sequence[int], branches: Sequence[Branch]) -> tuple[torch.Tensor, Array]:
        """The last layer's vectors: the trunk's, and then each branch's, whose offsets are also given."""
        tokens, starts, stops = zip(Branch(trunk, 0, len(trunk)), *branches, strict=True)
        offsets = offsets_of(np.array(list(map(len, tokens))))
        places = np.arange(offsets[-1]) + (np.array(starts) - offsets[:-1])[rows_of(offsets)] + self._first
        ids = torch.tensor([list(chain(*tokens))], device=self.device)
        given = {"token_type_ids": torch.zeros_like(ids)} if self._typed else {}
        given["position_ids"] = torch.from_numpy(places)[None].to(self.device)
        blocks = self._blocks(offsets, np.array(starts), np.array(stops))
        return self._network(input_ids=ids, blocks=blocks, **given).last_hidden_state[0], offsets
