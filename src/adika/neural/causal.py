"""P(e) by a pretrained causal language model, for translations that each differ from the first in one place."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch

from adika.neural.branches import Branch, Branching, difference
from adika.neural.loading import load_causal
from adika.neural.speed import quickened
from adika.support.jit import Array

# An edit is judged by its own tokens and this many after it. A fourth would add little but time.
AFTER = 3
# The softmax is over a sentence's own tokens, and this many that are common in the language.
_COMMON = 8000


class CausalModel:
    """`common` is its shortlist of tokens. With none, it must learn one before it can judge."""

    def __init__(self, name: str, revision: str | None, common: Sequence[int]) -> None:
        self._tokeniser, model, self.revision, _ = load_causal(name, revision)
        self._network = Branching(name, model.base_model, causal=True)
        head = model.get_output_embeddings().to(self._network.device)
        self._weight = head.weight
        self._bias = torch.zeros_like(head.weight[:, 0]) if head.bias is None else head.bias
        self._start = [own for own in (self._tokeniser.bos_token_id, self._tokeniser.eos_token_id) if own is not None]
        self._end = self._tokens(["\n"])[0][-1:] or self._start[-1:]
        self._shortlist(common or [0])

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """Users' text stays text, even where it spells one of the model's marks."""
        found = self._tokeniser(list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False)
        return found["input_ids"]

    def _split(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*(self._start[:1] or self._end), *own, *self._end] for own in self._tokens(texts)]

    def learn_shortlist(self, texts: Sequence[str]) -> list[int]:
        """The tokens that it most expects in such text."""
        states = torch.cat([self._network.states(own[: self._network.window], [])[0] for own in self._split(texts)])
        expected = torch.zeros_like(self._bias)
        for part in torch.split(states, 256):
            expected += torch.addmm(self._bias, part, self._weight.T).softmax(1).sum(0)
        self._shortlist(common := sorted(expected.topk(min(_COMMON, len(expected))).indices.tolist()))
        return common

    def _shortlist(self, common: Sequence[int]) -> None:
        self._common, layer = np.array(common), torch.nn.Linear(1, 1, bias=False)
        self._short = self._weight[self._common]
        layer.weight = torch.nn.Parameter(self._short, requires_grad=False)
        self._head = quickened(torch.nn.Sequential(layer))

    def _normalisers(self, states: torch.Tensor, size: int, tokens: Array) -> torch.Tensor:
        """A few units of a state are large and hardly vary, and would leave the others none of the 8 bits."""
        mean, rare = states[1:size].mean(0), np.setdiff1d(tokens, self._common)
        common = self._head(states - mean).add_(self._short @ mean + self._bias[self._common])
        return torch.logaddexp(common.logsumexp(1), (states @ self._weight[rare].T + self._bias[rare]).logsumexp(1))

    def changes(self, texts: Sequence[str]) -> Array:
        """Each one's log probability, less that of the first. It is 0 where one is too long for the model."""
        trunk, *others = lines = self._split(texts)
        if max(map(len, lines)) > self._network.window:
            return np.zeros(len(texts))
        branches, replaced, predicted = [], [], [trunk[1:]]
        for own in others:
            start, end = difference(trunk, own)
            after = max(end - AFTER, 0)
            predicted.append(own[start : len(own) - after])
            branches.append(Branch(predicted[-1][:-1], start, len(trunk)))
            replaced.append((start - 1, len(trunk) - after - 1))
        states, offsets = self._network.states(trunk, branches)
        # The trunk predicts a branch's first token.
        rows = [*range(len(trunk) - 1)]
        for branch, own, first in zip(branches, predicted[1:], offsets[1:].tolist(), strict=False):
            rows += [branch.start - 1, *range(first, first + len(own) - 1)][: len(own)]
        tokens = np.array(list(chain(*predicted)), np.int64)
        logits = (states[rows] * self._weight[tokens]).sum(1) + self._bias[tokens]
        chances = (logits - self._normalisers(states, len(trunk), tokens)[rows]).cpu().numpy()
        sums = np.append(0, chances.cumsum(dtype=float))
        old = np.diff(sums[np.array(replaced, np.int64).reshape(-1, 2)]).ravel()
        return np.append(0, np.diff(sums[np.cumsum(list(map(len, predicted)))]) - old)
