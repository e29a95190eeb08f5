"""Decoding batches of tokenised sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adika.support.jit import Array
from adika.support.threads import ordered_map, spans
from adika.translate.ini import Configuration
from adika.translate.nbest import NBest, best_translations
from adika.translate.options import Batch, Models
from adika.translate.search import Search, search_sentence

# Memory for a sentence grows with its length times the pop limit: about 70 bytes each.
MAX_TOKENS = 5000
_BATCH_SENTENCES = 1000


class Translation(NamedTuple):
    words: list[str]
    origins: list[list[int]]  # as in NBest
    features: Array
    score: float


class Decoder:
    def __init__(self, configuration: Configuration, threads: int) -> None:
        self.configuration, self._threads = configuration, threads
        self.models = Models(configuration)

    def search(self, batch: Batch, weights: Array, wanted: int) -> Iterator[NBest]:
        options = batch.options(weights)
        search = Search(self.configuration.distortion_limit, self.configuration.pop_limit)

        def sentence(number: int) -> NBest:
            phrases = batch.spans[batch.offsets[number] : batch.offsets[number + 1]]
            hypotheses, goal = search_sentence(phrases, options, search)
            return best_translations(hypotheses, goal, options, wanted)

        return ordered_map(sentence, range(len(batch.offsets) - 1), self._threads, ahead=16)

    def translate(self, sentences: Sequence[Sequence[str]], wanted: int = 1) -> Iterator[list[Translation]]:
        """Yield up to `wanted` distinct translations of each sentence, best first."""
        for start, stop in spans(len(sentences), _BATCH_SENTENCES):
            batch = Batch(self.models, sentences[start:stop])
            for best in self.search(batch, self.configuration.weights, wanted):
                yield [_translation(batch, best, row) for row in range(len(best.scores))]


def _translation(batch: Batch, best: NBest, row: int) -> Translation:
    span = slice(best.offsets[row], best.offsets[row + 1])
    words = [batch.words[word] for word in best.words[span].tolist()]
    return Translation(words, best.origins[span].tolist(), best.features[row], float(best.scores[row]))
