"""What a feature of the log-linear model (Och and Ney 2002) is. docs/architecture.md shows how to add one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from adika.phrases.extract import LONGEST
from adika.support.arrays import ranges
from adika.support.hashing import hash_runs
from adika.support.jit import Array, inner, kernel
from adika.text.arrays import Text

if TYPE_CHECKING:
    from adika.decode.features.offers import Offer

FACTORS = {"input-factor": ("0",), "output-factor": ("0",)}
_MOST_REMEMBERED = 1 << 14
_STEP = np.dtype([("key", np.int64), ("score", np.float32), ("next", np.int32)])
# Among an entry's links, those of its phrase's first word.
FIRST_WORD = int.from_bytes(b"\1" * LONGEST)


class Source(NamedTuple):
    """The sentences of a batch."""

    text: Text  # lowercased
    capitals: Array  # [tokens] it had a capital that it does not owe to its place
    capitalised: Array  # [tokens] it had one, for whatever reason
    notes: Mapping[str, Array] = {}  # the features', by their keys


class Phrases(NamedTuple):
    """The distinct phrases of a batch, with one place where each stands."""

    source: Source
    hashes: Array
    start: Array
    length: Array


def phrase_places(text: Text, longest: int) -> tuple[Array, Array]:
    """The first token and the length of each run of up to `longest` words within a sentence."""
    room = np.repeat(text.offsets[1:], text.lengths) - np.arange(len(text.ids))
    starts, extra = np.nonzero(np.arange(longest) < room[:, None])
    return np.ascontiguousarray(starts), extra + 1


class Entries(NamedTuple):
    """Translations of phrases. Entry n has the words offsets[n] to offsets[n + 1]."""

    phrases: Phrases
    phrase: Array  # which it translates
    table: Array  # which dictionary it is from; -1 for the copy of an unknown word
    pairs: Array  # a hash of "source ||| target"
    links: Array  # bit 8 e + f links its word e to its phrase's word f
    counts: Array  # how often the pair was extracted; 0 where that is not known
    offsets: Array
    words: Array  # numbers in the next two
    vocabulary: Array  # hashes
    spelled: Sequence[str]

    def used(self) -> tuple[list[str], Array]:
        """The words that they use, which may be few of the vocabulary's, and `words` as numbers among those."""
        used = np.bincount(self.words, minlength=1) > 0
        return [self.spelled[word] for word in np.flatnonzero(used).tolist()], (used.cumsum() - 1)[self.words]

    def copies(self) -> Array:
        """Whether each is its one source word, as it is."""
        spelling = hash_runs(self.vocabulary[self.words], self.offsets[:-1], self.offsets[1:])
        return (spelling == np.append(self.phrases.hashes, np.uint64(0))[self.phrase]) & (np.diff(self.offsets) == 1)

    def source_tokens(self) -> tuple[Array, Array]:
        """Each entry's source words, one entry after another: their entries, and their places in the batch's text."""
        starts, lengths = (np.append(own, 0)[self.phrase] for own in (self.phrases.start, self.phrases.length))
        return np.repeat(np.arange(len(starts)), lengths), ranges(starts, lengths)

    def pairs_at(self, rows: Array) -> Iterator[tuple[list[str], list[str], int]]:
        """These entries' source words, their own, and their links."""
        text, phrase = self.phrases.source.text, self.phrase[rows]
        starts, ids = self.phrases.start[phrase], text.ids.tolist()
        each = (
            starts,
            starts + self.phrases.length[phrase],
            self.offsets[rows],
            self.offsets[rows + 1],
            self.links[rows],
        )
        for start, stop, first, last, links in zip(*(own.tolist() for own in each), strict=True):
            yield (
                [text.words[f] for f in ids[start:stop]],
                [self.spelled[e] for e in self.words[first:last].tolist()],
                links,
            )


class Move(NamedTuple):
    """A hypothesis takes an option for the source words start to end. Before the first, the option is -1."""

    option: int
    start: int
    end: int
    previous_option: int
    previous_start: int
    previous_end: int
    gap: int  # the first word that was uncovered before the move
    mask: int  # bit b says that the word gap + b was covered
    last: bool
    origin: int  # the place of the sentence's first token among the batch's


class Tally(NamedTuple):
    weights: Array
    values: Array  # where n-best lists sum the unweighted values; empty in the search
    memo: Array  # of _STEP: the language models' steps that were taken lately, by their hashes


@kernel
def new_memo(steps: int) -> Array:
    """For about this many steps. It stays small enough for the processor's cache."""
    size = 16
    while size < min(steps, _MOST_REMEMBERED):
        size *= 2
    memo = np.empty(size, _STEP)
    for slot in range(size):
        memo[slot]["key"] = -1
    return memo


@inner
def credit(tally: Tally, column: int, value: float) -> float:
    """Count a feature's value, and return it weighted."""
    if len(tally.values):
        tally.values[column] += value
    return tally.weights[column] * value


@dataclass(frozen=True)
class Feature:
    """A line of moses.ini, with its weights. If Moses has the feature, the class has its name for it."""

    weights: tuple[float, ...]
    path: Path | None = None
    numbers: dict[str, int] = field(default_factory=dict)  # its whole-number arguments
    ordinal: int = 0  # among those of its kind
    data: Any = field(default=None, compare=False, repr=False)  # what `prepared` made of its file

    start: ClassVar[tuple[float, ...]] = ()  # its weights before tuning
    label: ClassVar[str] = ""  # its name before the ordinal, if not the class's
    defaults: ClassVar[dict[str, str]] = {}  # of `numbers`
    # Its other arguments, with their allowed values or None for any. The first value, unless None, is written.
    arguments: ClassVar[dict[str, Any]] = {}
    repeats: ClassVar[bool] = False
    tuned: ClassVar[bool] = True
    key: ClassVar[str] = ""  # what a recipe calls it, if it is one of ours, which a system has only on request
    file: ClassVar[str] = ""  # the name of what is learned for it
    stored: ClassVar[Any] = None  # the named tuple of arrays in that file, unless it is a table or a language model
    reads_links: ClassVar[bool] = False  # so each system learns its own
    pretrained: ClassVar[str] = ""  # the kind of pretrained model that a recipe names for it, if it has one
    judges_forms: ClassVar[bool] = False  # its `values` count for the prescribed forms of a term too

    @property
    def name(self) -> str:
        return f"{self.label or type(self).__name__}{self.ordinal}"

    @staticmethod
    def prepared(content: Any, /) -> Any:
        """Its `data`, from its file's content."""
        return content

    def values(self, entries: Entries) -> Array | float:
        """[entries, weights]: the part of its values that needs no context."""
        return 0

    def notes(self, source: Source) -> Array | None:
        """[tokens] small whole numbers, for what it reads from a token's sentence. Phrases differ by them too."""
        return None

    def revised(self, entries: Entries, offer: "Offer") -> "Offer":
        """One dictionary's offer, without what may not be used at any score. A word left with none is copied."""
        return offer

    def context(self, entries: Entries) -> Any:
        """If it needs context: a named tuple of what it reads for these options, with a compiled method `step`.

        step(self, state, move, tally, column) credits the move's values from its first column on. It returns their
        weighted sum and a new integer state, which is 0 at first. Hypotheses are recombined only if their states are
        equal. A costly feature has one weight, and its tuple has a method `guesses`, which gives each entry's value
        with no context. Pruning and the future cost go by that, and so does the search, for as long as it can.
        """
        return None
