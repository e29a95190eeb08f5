"""A translation with all that is known of its words, for programs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class DraftWord:
    """A word or mark of a draft: `translation[start:end]`. `links` are the positions of the source tokens behind it.

    `origin` is "seen", "induced", "term", "copied", "corrected" or "memory". `confidence` is the estimated chance
    that a person's translation would have the word too.
    """

    text: str
    start: int
    end: int
    links: list[int]
    origin: str
    confidence: float


@dataclass(frozen=True)
class Match:
    """The pair in the memory that is most like the sentence at `start:end` of a draft's source.

    `score` is from 0 to 1. Each of `differences` is (start, end) in the draft's source, and then (start, end) of what
    this `source` has in its place. Either may be empty.
    """

    start: int
    end: int
    source: str
    target: str
    score: float
    differences: list[tuple[int, int, int, int]]


@dataclass(frozen=True)
class Draft:
    """A source token is `source[start:end]`, for its offsets. `alternatives` are other translations, best first.

    `dropped` has the positions of the source's words that no word of the translation stands for.
    """

    source: str
    translation: str
    source_tokens: list[str]
    source_offsets: list[tuple[int, int]]
    words: list[DraftWord]
    alternatives: list[str]
    dropped: list[int] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
