"""What a direction learns from: real pairs, synthetic ones, and guesses at single words."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from adika.align.links import Links
from adika.formats.lexicon import Entry
from adika.support.arrays import offsets_of
from adika.support.jit import Array
from adika.text.arrays import Bitext, Text, concatenate, encode
from adika.train.second import is_likely


class Linked(NamedTuple):
    bitext: Bitext
    links: Links

    def reversed(self) -> "Linked":
        return Linked(self.bitext.reversed(), self.links.reversed())


def _word_for_word(source: Text, target: Text) -> Linked:
    """For texts of one word a line."""
    return Linked(Bitext(source, target), Links(source.offsets, *np.zeros((2, len(source)), np.int32)))


def joined(parts: Iterable[Linked]) -> Linked:
    bitexts, links = zip(_word_for_word(encode([]), encode([])), *parts, strict=True)
    offsets = offsets_of(np.concatenate([np.diff(own.offsets) for own in links]))
    ends = (np.concatenate([own[end] for own in links]) for end in (1, 2))
    return Linked(Bitext(*(concatenate(texts) for texts in zip(*bitexts, strict=True))), Links(offsets, *ends))


class Guesses(NamedTuple):
    """Induced translations, as pairs of one word each. After them, each of their words has its copy, at no chance."""

    pairs: Linked
    chances: Array  # [pairs, 2] P(e|f) and P(f|e)

    @staticmethod
    def of(induced: Iterable[Entry], names: Collection[str], monolingual: Text) -> "Guesses":
        """The source's `monolingual` text says which words are the likelier to stand behind a target word."""
        rows = [entry for entry in induced if is_likely(entry, names)]
        source, target = encode([row.source] for row in rows), encode([row.target] for row in rows)
        direct, heard = (
            np.array([row.direct for row in rows]),
            dict(zip(monolingual.words, monolingual.counts, strict=True)),
        )
        joint = direct * np.sqrt([1 + heard.get(word, 0) for word in source.words])[source.ids]
        inverse = joint / (1 + np.bincount(target.ids, joint))[target.ids]
        copies = encode([word] for word in dict.fromkeys([*source.words, *target.words]))
        chances = np.pad(np.column_stack([direct, inverse]), ((0, len(copies)), (0, 0)))
        return Guesses(joined([_word_for_word(source, target), _word_for_word(copies, copies)]), chances)

    def reversed(self) -> "Guesses":
        return Guesses(self.pairs.reversed(), self.chances[:, ::-1])


class Evidence(NamedTuple):
    real: Linked
    back: Sequence[Linked]  # the target is real text
    forward: Sequence[Linked]  # the source is
    guesses: Guesses

    def reversed(self) -> "Evidence":
        back, forward = ([part.reversed() for part in own] for own in (self.forward, self.back))
        return Evidence(self.real.reversed(), back, forward, self.guesses.reversed())
