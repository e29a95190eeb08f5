"""How well a translation's tokens match its source's, by a multilingual encoder's vectors.

Each token takes the other side's nearest, as in BERTScore (Zhang et al. 2020) and YiSi-2 (Lo 2019). An edit's tokens
are encoded in their context, and that context's vectors are left as they were.
"""

from collections.abc import Sequence

import numpy as np

from adika.neural.branches import Branch, Branching, difference
from adika.neural.loading import load_encoder, meaning_layer
from adika.support.arrays import unit
from adika.support.jit import Array


class Matcher:
    def __init__(self, name: str, revision: str | None) -> None:
        self._tokeniser, model, self.revision, files = load_encoder(name, meaning_layer, revision)
        self._network = Branching(name, model, causal=False, files=files)
        # A call with other options than the last changes the tokeniser, which threads could not do at once.
        marked = self._tokeniser("a", split_special_tokens=True, return_special_tokens_mask=True)["special_tokens_mask"]
        self._before, self._after = marked.index(0), marked[::-1].index(0)

    def _split(self, texts: Sequence[str]) -> list[list[int]]:
        return self._tokeniser(list(texts), split_special_tokens=True, verbose=False)["input_ids"]

    def _states(self, trunk: Sequence[int], branches: Sequence[Branch]) -> tuple[Array, Array, slice]:
        """As `Branching.states`, with the place of the trunk's own tokens among its marks."""
        states, offsets = self._network.states(trunk, branches)
        return states.cpu().numpy(), offsets, slice(self._before, len(trunk) - self._after)

    def _fits(self, tokens: Sequence[int]) -> bool:
        return self._before + self._after < len(tokens) <= self._network.window

    def mean(self, text: str) -> Array:
        """Of its tokens' vectors, as far as the encoder reads."""
        states, _, own = self._states(self._split([text])[0][: self._network.window], [])
        return states[own].sum(axis=0) / max(len(states[own]), 1)

    def changes(self, source: str, texts: Sequence[str]) -> Array:
        """[texts, 2]: the sum of the cosines of each one's tokens, and of the source's, less those of the first.

        All are 0 where a text is empty, or too long for the encoder.
        """
        given, trunk, *others = lines = self._split([source, *texts])
        found = np.zeros((len(texts), 2))
        if not all(map(self._fits, lines)):
            return found
        branches = []
        for own in others:
            start, end = difference(trunk, own)
            branches.append(Branch(own[start : len(own) - end], start, len(trunk) - end))
        (theirs, _, inside), (ours, offsets, words) = self._states(given, []), self._states(trunk, branches)
        # Much of a vector says only which language and sentence it is from.
        cosines = np.einsum(
            "ik,jk->ij", unit(ours - ours[words].mean(axis=0)), unit(theirs[inside] - theirs[inside].mean(axis=0))
        )
        kept = np.arange(len(trunk))[words]
        for row, (_, start, stop) in enumerate([Branch([], 0, 0), *branches]):
            added = cosines[offsets[row] * bool(row) : offsets[row + 1] * bool(row)]
            matches = np.vstack([cosines[kept[(kept < start) | (kept >= stop)]], added])
            found[row] = matches.max(axis=1).sum(), matches.max(axis=0).sum()
        return found - found[0]
