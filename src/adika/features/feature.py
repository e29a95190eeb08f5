"""What a feature of the log-linear model (Och and Ney 2002) is. docs/extending.md shows how to add one."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from adika.support.jit import Array, inner

FACTORS = {"input-factor": ("0",), "output-factor": ("0",)}


class Entries(NamedTuple):
    """Translations of phrases. Entry n has the words offsets[n] to offsets[n + 1]."""

    table: Array  # which table it is from; -1 for the copy of an unknown word
    row: Array  # in that table
    pairs: Array  # a hash of "source ||| target"
    offsets: Array
    words: Array  # numbers in `vocabulary`
    vocabulary: Array  # hashes


class Move(NamedTuple):
    """A hypothesis takes an option for the source words start to end. Before the first, the option is -1."""

    option: int
    start: int
    end: int
    previous_option: int
    previous_start: int
    previous_end: int
    swappable: bool  # the word before `start` is still uncovered
    last: bool


class Tally(NamedTuple):
    weights: Array
    values: Array  # where n-best lists sum the unweighted values; empty in the search


@inner
def credit(tally: Tally, column: int, value: float) -> float:
    """Count a feature's value, and return it weighted."""
    if len(tally.values):
        tally.values[column] += value
    return tally.weights[column] * value


@dataclass(frozen=True)
class Feature:
    """A line of moses.ini, with its weights. The class has the name that Moses has for it."""

    weights: tuple[float, ...]
    path: Path | None = None
    numbers: dict[str, int] = field(default_factory=dict)  # its whole-number arguments
    ordinal: int = 0  # among those of its kind

    start: ClassVar[tuple[float, ...]] = ()  # Moses' default weights
    label: ClassVar[str] = ""  # its name before the ordinal, if not the class's
    defaults: ClassVar[dict[str, str]] = {}  # of `numbers`
    # Its other arguments, with their allowed values or None for any. The first value, unless None, is written.
    arguments: ClassVar[dict[str, Any]] = {}
    repeats: ClassVar[bool] = False
    tuned: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"{self.label or type(self).__name__}{self.ordinal}"

    @cached_property
    def data(self) -> Any:
        """What `load` makes of its file."""
        return self.load(self.path) if self.path else None

    def load(self, path: Path) -> Any:
        raise NotImplementedError

    def values(self, entries: Entries) -> Array | float:
        """[entries, weights]: the part of its values that needs no context."""
        return 0

    def estimates(self, entries: Entries) -> Array | float:
        """[entries, weights]: a guess at the rest, for pruning and for the future cost."""
        return 0

    def context(self, entries: Entries) -> Any:
        """If it needs context: a named tuple of what it reads for these options, with a compiled method `step`.

        step(self, state, move, tally, column) credits the move's values from its first column on. It returns their
        weighted sum and a new integer state. Hypotheses are recombined only if their states are equal.
        """
        return None
