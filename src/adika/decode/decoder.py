"""Decoding batches of tokenised sentences."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from adika.decode.configuration import Configuration
from adika.decode.lattice import Lattice, sample_paths
from adika.decode.nbest import NBest, best_translations, describe_paths
from adika.decode.options import Batch, Sentence
from adika.decode.rescoring import judge, rescored
from adika.decode.search import Search, search_sentence
from adika.decode.translation import Translation
from adika.support.threads import ordered_map, sized_spans

# Rescorers need the memory that a large batch would take, and beside their time a small one costs nothing.
_BATCH_TOKENS, _RESCORED_TOKENS = 30_000, 3000
# Draws are made with the scores scaled so that the language models' weights sum to this.
_SHARPNESS = 0.5


def search(configuration: Configuration, batch: Batch, number: int) -> Lattice:
    """Of one of the batch's sentences."""
    start, stop = batch.offsets[number : number + 2].tolist()
    options = batch.options._replace(origin=start)
    limits = Search(
        configuration.distortion_limit, configuration.pop_limit, configuration.jump_cost, batch.zones[number]
    )
    return Lattice(*search_sentence(batch.spans[start:stop], options, limits), options)


class Decoder:
    def __init__(self, configuration: Configuration, threads: int) -> None:
        self.configuration, self._threads = configuration, threads

    def best(self, sentences: Sequence[Sentence]) -> Iterator[Translation]:
        return (best[0] for best in self.n_best(sentences, 1))

    def n_best(self, sentences: Sequence[Sentence], wanted: int) -> Iterator[list[Translation]]:
        """Yield up to `wanted` distinct translations of each sentence, best score first."""
        return (best for best, _ in self.sampled(sentences, wanted, 0))

    def sampled(
        self, sentences: Sequence[Sentence], wanted: int, draws: int
    ) -> Iterator[tuple[list[Translation], list[Translation]]]:
        """The same, each with translations drawn at random from its search, the likelier ones more often."""

        def both(batch: Batch, first: int, number: int) -> list[NBest]:
            hypotheses, goal, options = lattice = search(self.configuration, batch, number)
            if self.configuration.rescorers:
                judged = judge(self.configuration, batch, sentences[first + number], lattice)
                found = [rescored(self.configuration, judged, wanted)]
            else:
                found = [best_translations(hypotheses, goal, options, wanted)]
            if draws:
                hypotheses["score"] *= _SHARPNESS / self.configuration.unit
                paths = sample_paths(hypotheses, goal, draws, np.uint64(goal))
                found.append(describe_paths(hypotheses, *paths, options))
            return found

        room = _RESCORED_TOKENS if self.configuration.rescorers else _BATCH_TOKENS
        for start, stop in sized_spans([len(own.words) + 1 for own in sentences], room):
            batch = Batch(self.configuration, sentences[start:stop])
            for lists in ordered_map(partial(both, batch, start), range(stop - start), self._threads, ahead=16):
                best, *drawn = (
                    [Translation.of(own, row, batch.entries) for row in range(len(own.scores))] for own in lists
                )
                yield best, drawn[0] if drawn else []
