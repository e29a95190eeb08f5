"""What solving a cipher gives."""

from typing import NamedTuple

from adika.support.jit import Array


class Point(NamedTuple):
    """One iteration of EM. Likelihoods can be compared only within a stage."""

    stage: str
    iteration: int
    log_likelihood: float  # a cipher symbol


class Solution(NamedTuple):
    plain: list[str]  # a letter or a word for each token of the cipher
    units: list[str]  # the plain letters or words
    best: Array  # [cipher symbols] the likeliest unit
    probability: Array  # [cipher symbols] P(that unit | the symbol)
    curve: list[Point]
