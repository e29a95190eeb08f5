"""All that is known of one aligned pair, for programs."""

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
