"""Signs that pairs are not what a model should be given: they are exchanged, in one language, or lack a placeholder."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from adika.data.sides import Sides
from adika.formats.lexicon import word_counts
from adika.formats.reading import Pair
from adika.store.examples import read_examples
from adika.store.folder import Folder
from adika.support.errors import FileError
from adika.text.placeholders import required
from adika.text.tokeniser import Tokeniser

# Languages are told by this many of the training pairs.
_PAIRS = 20_000
# The log odds against a file as a whole, and against one pair or one side among others, at which it is refused.
_FILE, _PAIR, _SIDE = 2.5, 9, 14


class Doubt(FileError):
    """A person may overrule it. `sign` is what is wrong, without the place or what to give a command."""

    def __init__(self, pair: Pair, sign: str, remedy: str = "") -> None:
        super().__init__(pair.path, pair.line, f"{sign}{remedy}. If it is right, give --as-is")
        self.sign = sign


class Exchanged(Doubt):
    """The sides seem to be the wrong way round."""


def require_placeholders(pair: Pair) -> None:
    ours, theirs = required(pair.source), required(pair.target)
    for wrong, cause in ((ours - theirs, "lacks the source's"), (theirs - ours, "adds the")):
        # Some languages write five per cent as %5.
        for own in (own for own in wrong if not (own[1:].isdigit() and all(own[1:] in side for side in pair[:2]))):
            raise Doubt(pair, f"the translation {cause} placeholder {own}")


class Languages:
    """A model's two, as its training pairs show them, or its lexicon if it was packed without those."""

    def __init__(self, model: Folder, tokenisers: Sequence[Tokeniser]) -> None:
        self._model, self._tokenisers = model, tokenisers

    @cached_property
    def _sides(self) -> Sides:
        pairs = []
        with suppress(FileNotFoundError):  # A run is making the model again.
            pairs = [row for row in islice(read_examples(self._model.examples), _PAIRS) if row[1]]
            if not pairs:
                return Sides(*word_counts(self._model.lexicon))
        texts = (own.lower(" ".join(row[side] for row in pairs)) for side, own in enumerate(self._tokenisers))
        return Sides(*(Counter(text.split()) for text in texts))

    def _against(self, pair: Pair) -> tuple[float, float]:
        """The log odds that each side is in the other's language. What both have, such as a name, says nothing."""
        source, target = (set(own.fold(side)) for own, side in zip(self._tokenisers, pair[:2], strict=True))
        return -self._sides.odds(source - target), self._sides.odds(target - source)

    def require_order(self, pairs: Sequence[Pair], sentences: bool) -> None:
        """A term may well be a word of the other language, but one of some `sentences` is not."""
        odds = list(map(self._against, pairs))
        totals = [sum(own[side] for own in odds) for side in (0, 1)]
        whole = sum(totals) > _FILE and min(totals) >= 0
        for pair, own in zip(pairs, odds, strict=True):
            if min(own) >= 0 and sum(own) > (0 if whole else _PAIR) and (whole or min(own) > _FILE):
                remedy = "; swap them, or choose them by --columns"
                raise Exchanged(pair, "source and translation seem exchanged", remedy)
        for side, cause in enumerate(("source seems to be in the target", "translation seems to be in the source")):
            for pair, own in zip(pairs, odds, strict=True) if sentences else ():
                if own[side] > (0 if totals[side] > _PAIR else _SIDE):
                    raise Doubt(pair, f"the {cause} language, so this is no pair")
