"""A translation of one tokenised sentence, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from adika.decode.features.feature import Entries
from adika.decode.nbest import NBest
from adika.support.jit import Array


class Translation(NamedTuple):
    words: list[str]
    origins: list[list[int]]  # as in NBest
    features: Array
    score: float
    links: Sequence[int] = ()  # for each word, those of its whole phrase, as in Entries, where they are known

    @staticmethod
    def of(best: NBest, row: int, entries: Entries) -> "Translation":
        span = slice(best.offsets[row], best.offsets[row + 1])
        words = [entries.spelled[word] for word in best.words[span].tolist()]
        links = entries.links[best.options[span]].tolist()
        return Translation(words, best.origins[span].tolist(), best.features[row], float(best.scores[row]), links)
