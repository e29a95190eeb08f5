"""A rough estimate of a run's time, memory and disk. The rates are from `mg-en`, as in docs/performance.md."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

# Seconds of one core. A cell is a source token with a target token of its sentence pair.
_COMPILING, _JOB = 240, 1.5
_PREPARING, _LANGUAGE_MODEL, _PARSING, _INDUCING = 2e-6, 1e-6, 1.3e-5, 5e-6  # a monolingual token
_PARSERS = 280
_DECIPHERING = 1.5e-7  # a pair of words of the two vocabularies
_PHRASES, _FEATURES = 4e-5, 1.5e-4  # a source token
_DECODING, _TUNING = 1.5e-4, 3e-3  # a token of the sets, and of a tuning round
_SYNTHESIS, _COUNTING, _QUICK_TUNING = 5e-5, 4e-6, 1.6e-3  # a token translated, counted, and tuned on
_GUESSES = 2e-3  # the root of the monolingual tokens, with which the vocabulary grows
# Bytes: for a token of each kind, and for any run.
_DISK_TEXT, _DISK_COUNTS, _DISK_TABLES, _DISK_FEATURES, _DISK_LEAST = 12, 45, 800, 40, 20e6
_VOCABULARY, _ROUND = 20_000, 5000
# With models of the size of joint-plus-neural's: a token that is rescored, and a word that gets a vector.
_RESCORING, _EMBEDDING = {"causal-lm": 5e-3, "encoder-match": 4e-3}, 9e-3
_RESCORED, _EMBEDDED, PRETRAINED_GIGABYTES = 10_000, 30_000, 2


class Sizes(NamedTuple):
    cells: int
    parallel: int  # source tokens, as are the next two
    tune: int
    test: int
    monolingual: Sequence[int]  # the source's and the target's


def round_seconds(sizes: Sizes, rounds: int, round_tokens: int) -> float:
    """Of one core, for all of one system's rounds."""
    translated = rounds * sum(min(size, round_tokens) for size in sizes.monolingual)
    counted = sizes.parallel + sum(min(size, rounds * round_tokens) for size in sizes.monolingual) / 2
    steps = 2 + rounds * (1 + bool(sizes.monolingual[1]))
    model = _COUNTING * counted + _GUESSES * min(sizes.monolingual) ** 0.5 + _QUICK_TUNING * min(sizes.tune, _ROUND)
    return _SYNTHESIS * translated + steps * model


def pretrained_seconds(key: str, sizes: Sizes, runs: int) -> tuple[float, float]:
    """Of one core, for a feature with a pretrained model: in the whole run, and for each token that it translates."""
    if each := _RESCORING.get(key, 0):
        return each * runs * (min(sizes.tune, _RESCORED) + sizes.tune + sizes.test), each
    return _EMBEDDING * sum(min(18 * (sizes.parallel + own) ** 0.5, _EMBEDDED) for own in sizes.monolingual), 0


def estimate(
    sizes: Sizes,
    aligners: Sequence[Sequence[float]],
    featured: int,
    inducing: int,
    deciphering: int,
    rounds: Sequence[Mapping[str, int]],
    parses: bool,
    runs: int,
    sample: int,
) -> tuple[float, float]:
    """Minutes on two cores, and the gigabytes of the largest job. `aligners` has each system's cost."""
    whole, held = sum(sizes.monolingual), [min(own, sample) for own in sizes.monolingual]
    text, sizes = sum(held), sizes._replace(monolingual=held)
    seconds = _COMPILING + _PREPARING * whole + _LANGUAGE_MODEL * (sizes.parallel + whole)
    seconds += parses * (_PARSERS + _PARSING * whole) + inducing * _INDUCING * text
    seconds += featured * (_FEATURES * sizes.parallel + 3 * _LANGUAGE_MODEL * text + 8 * _JOB)
    words = min(_VOCABULARY, 20 * min(sizes.monolingual) ** 0.5)
    seconds += deciphering * _DECIPHERING * words**2
    seconds += sum(round_seconds(sizes, **own) for own in rounds)
    run = _TUNING * min(sizes.tune, _ROUND) + _DECODING * (sizes.tune + sizes.test) + 4 * _JOB
    seconds += sum(cell * sizes.cells + _PHRASES * sizes.parallel + runs * run + 5 * _JOB for cell, _ in aligners)
    training = max(size for _, size in aligners) * sizes.cells + (110 if inducing else 60) * text
    return seconds / 120, 0.4 + max(training, 110 * (sizes.parallel + held[1])) / 1e9


def disk_bytes(parallel: int, monolingual: Sequence[int], systems: int, featured: int, sample: int) -> float:
    """The most that a run holds at once, from the tokens of its texts. Most is the counts of the language model."""
    held = sum(min(own, sample) for own in monolingual)
    kept = (
        _DISK_TEXT * sum(monolingual)
        + _DISK_TABLES * systems * parallel
        + _DISK_FEATURES * featured * (parallel + held)
    )
    return kept + _DISK_COUNTS * (parallel + max(monolingual)) + _DISK_LEAST
