"""Making a network fast: on a GPU if there is one, and else with its linear layers in 8 bits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers.pytorch_utils import Conv1D

from adika.support.memory import release_memory
from adika.support.products import Linear


class _Integers(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self._product = Linear(weight.contiguous().numpy(), None if bias is None else bias.numpy())

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        found = self._product(given.reshape(-1, given.shape[-1]).numpy())[:, : self._product.size]
        return torch.from_numpy(found).reshape(*given.shape[:-1], -1)


class _StoredRows(torch.nn.Module):
    """Embeddings that stay in their file. A multilingual model's are most of it, and a sentence needs few of them."""

    def __init__(self, path: Path, key: str) -> None:
        super().__init__()
        self._path, self._key = path, key

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        wanted, places = torch.unique(ids, return_inverse=True)
        # Pages of the file count as this process's memory for as long as it is open.
        with safe_open(self._path, "pt") as stored:
            rows = stored.get_slice(self._key)
            return torch.cat([rows[own : own + 1] for own in wanted.tolist()]).float()[places]


def _leave_embeddings(network: Any, files: Sequence[Path]) -> None:
    table = network.get_input_embeddings()
    name = next(name for name, own in network.named_modules() if own is table)
    for path in (path for path in files if path.suffix == ".safetensors" and type(table) is torch.nn.Embedding):
        with safe_open(path, "pt") as stored:
            for key in (key for key in list(stored.keys()) if key.endswith(f"{name}.weight")):
                network.set_submodule(name, _StoredRows(path, key))


def quickened(network: Any, files: Sequence[Path] = ()) -> Any:
    """Its `files` are given if its embeddings may stay in them.

    On a processor, a call then takes one thread, so that its result is the same however many there are.
    """
    if torch.cuda.is_available():
        return network.to("cuda")
    torch.set_num_threads(1)
    for name in [name for name, own in network.named_modules() if isinstance(own, torch.nn.Linear | Conv1D)]:
        own = network.get_submodule(name)
        network.set_submodule(name, _Integers(own.weight.T if isinstance(own, Conv1D) else own.weight, own.bias))
    if files:
        _leave_embeddings(network, files)
    # Any weight that is still mapped from its file would keep all of that in memory.
    for own in network.parameters():
        own.data = own.data.clone()
    release_memory()
    return network
