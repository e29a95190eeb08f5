"""All that is known of an aligned pair or of a word's translation, for programs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Alignment:
    """A token is `source[start:end]`, for its offsets. A link is two tokens' positions, and its probability.

    `score` is the mean over all tokens of their likeliest link's probability. It is low where the two sides do not
    translate each other.
    """

    source: str
    target: str
    source_tokens: list[str]
    target_tokens: list[str]
    source_offsets: list[tuple[int, int]]
    target_offsets: list[tuple[int, int]]
    links: list[tuple[int, int, float]]
    score: float


@dataclass(frozen=True)
class Example:
    """A sentence that has the word, as it was written. `target` is empty if it is from the monolingual text."""

    source: str
    target: str


@dataclass(frozen=True)
class Translation:
    """`evidence` maps each kind that speaks for the translation to its strength. docs/own-pair.md lists the kinds.

    In a reverse look-up, `target` is of the source language.
    """

    target: str
    probability: float
    evidence: dict[str, float]
    examples: list[Example]
