"""Generated text of any size, whose vocabulary grows as real text's does."""

from pathlib import Path

import numpy as np

from adika.support.arrays import offsets_of
from adika.support.emit import spell, text_lines
from adika.support.files import create

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
COMMON_WORDS, LENGTH = 5000, 25
# Of a word as it is written: plain, with a capital, or before a mark.
FORMS = "{}", "{}", "{},", "{}."


def spelled(word: int, side: str) -> str:
    rest, last = divmod(word, len(SYLLABLES))
    return (spelled(rest, side) if rest else "") + SYLLABLES[last][:: 1 if side == "target" else -1]


def generate(tokens: int, seed: int) -> np.ndarray:
    """Sentences of word numbers. Common words follow Zipf's law, and the rest a steeper one with no last word.

    The vocabulary then grows as about the 0.6th power of the text, as real text's does. Half the words are among
    the favourites of the word before.
    """
    rng = np.random.default_rng(seed)
    words = (COMMON_WORDS ** rng.random(tokens)).astype(np.int64)
    rare = np.flatnonzero(rng.random(tokens) < 0.1)
    words[rare] = np.minimum(COMMON_WORDS * (1 + rng.pareto(0.8, len(rare))), 1e12)
    favourites = (COMMON_WORDS ** np.random.default_rng(0).random((COMMON_WORDS, 8))).astype(np.int64)
    words = words.reshape(-1, LENGTH)
    for place in range(1, LENGTH):
        chosen = favourites[words[:, place - 1] % COMMON_WORDS, rng.integers(8, size=len(words))]
        words[:, place] = np.where(rng.random(len(words)) < 0.5, chosen, words[:, place])
    return words


def write_prose(path: Path, tokens: int, seed: int) -> None:
    """Raw text, with capitals, commas and full stops."""
    with create(path) as stream:
        for piece in range(0, tokens, 5_000_000):
            words = generate(min(tokens - piece, 5_000_000), seed * 10**9 + piece)
            forms = 2 * (np.random.default_rng(seed + piece).random(words.shape) < 0.06)
            forms[:, 0], forms[:, -1] = 1, 3
            keys = (words * len(FORMS) + forms).ravel()
            rare = keys >= (common := COMMON_WORDS * len(FORMS))
            others, keys[rare] = np.unique(keys[rare], return_inverse=True)
            keys[rare] += common
            written = (divmod(key, len(FORMS)) for key in (*range(common), *others.tolist()))
            spellings = [
                (str.capitalize if form == 1 else str)(FORMS[form].format(spelled(word, "target")))
                for word, form in written
            ]
            stream.write(text_lines(spell(spellings), keys, offsets_of(np.full(len(words), LENGTH))).data)
