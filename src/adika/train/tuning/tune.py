"""A tuning run: each round decodes a part of the tune set, and moves the weights by one step."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise, starmap
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU
from threadpoolctl import threadpool_limits

from adika.decode.configuration import Configuration
from adika.decode.decoder import search
from adika.decode.lattice import Lattice, sample_paths
from adika.decode.nbest import NBest, best_translations, describe_paths
from adika.decode.options import Batch, Sentence
from adika.decode.rescoring import judge
from adika.store.folder import Folder
from adika.store.model import open_model
from adika.support.arrays import offsets_of, ranges
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.config import Settings
from adika.support.files import read_lines, write_json
from adika.support.jit import Array
from adika.support.progress import note, progress
from adika.support.threads import ordered_map, sized_spans
from adika.text.marks import normalise
from adika.text.marks import spread as spread_letters
from adika.text.names import shared_names
from adika.text.protected import PROTECTED, STAND_IN, tags_in
from adika.text.tokeniser import Tokeniser
from adika.train.tuning.bleu_tokens import bleu_tokeniser
from adika.train.tuning.objective import Counted, objective
from adika.train.tuning.rescoring import Outcomes, rescorers_weights, rescoring_scores
from adika.train.tuning.risk import Moments, spread, step
from adika.translate.rendering import Prepared

# A round decodes about this many tokens, and a batch that is only scored has this many.
_TOKENS, _SCORED = 5000, 30_000
# The rescorers have few weights and are slow, so they see only this many.
_RESCORED = 10_000
# The first step's radius. The nth is √(1 + n / _DECAY) times smaller.
_RADIUS, _DECAY = 0.4, 3
# Samples are drawn under the starting weights times this, which keeps them near the best translation.
_SHARPNESS = 2
_CONSTANT = 1e-9  # a variance that is only rounding


class TuneSet:
    """Each line as a translator splits it, and references in the pieces into which the reported BLEU splits words.

    A script without blanks is split into characters, since its runs are too long ever to match.
    """

    def __init__(
        self, sources: Sequence[str], references: Sequence[str], tokenisers: Sequence[Tokeniser], language: str
    ) -> None:
        (self._source, self._target), self._own = tokenisers, bleu_tokeniser(language, references)
        self._tokenise: Callable[[str], str] = BLEU(tokenize=self._own or "intl").tokenizer
        self.lines = [Prepared(line, tokenisers).sentences for line in sources]
        self.sizes = [sum(len(own.words) for own in line) + 1 for line in self.lines]
        self.references = Counted.of(list(map(self._modelled, references)), self._split)
        names = (" ".join(sorted(own)) for own in map(shared_names, sources, references))
        self.names = Counted.of(list(map(self._target.lower, names)), self._split)

    def _modelled(self, line: str) -> str:
        """A reference, with what the decoder has in place of its numbers and protected spans."""
        for tag in reversed(tags_in(line)):
            line = f"{line[: tag.start]} {line[tag.end :]}"
        line = PROTECTED.sub(f" {STAND_IN} ", line)
        for form, start, end in reversed(self._target.placed(line)):
            if (word := self._target.modelled(form)) != self._target.lower(form):
                line = f"{line[:start]}{word}{line[end:]}"
        return self._target.lower(normalise(line))

    def _split(self, text: str) -> list[str]:
        text = spread_letters(text)
        return [text] if text.isalnum() and not self._own else self._tokenise(text).split()

    def counted(self, words: Sequence[str]) -> Counted:
        """The decoder's words, as they will be written."""
        lost = (self._source.is_elided(word) and not self._target.is_elided(word) for word in words)
        return Counted.of([word[: len(word) - own] for word, own in zip(words, lost, strict=True)], self._split)


class _Decoded:
    """Some lines of a tune set, whose options are gathered once for all the weights that are tried."""

    def __init__(self, configuration: Configuration, tune: TuneSet, lines: Sequence[int]) -> None:
        # An empty line is one empty sentence.
        sentences = [tune.lines[line] or [Sentence([])] for line in lines]
        self._configuration, self._wanted = configuration, (tune.references, tune.names)
        self._sentences = [own for line in sentences for own in line]
        self._batch = Batch(configuration, self._sentences)
        self._written = tune.counted(self._batch.words)
        self._numbers = dict(
            zip(lines, starmap(range, pairwise(accumulate(map(len, sentences), initial=0))), strict=True)
        )

    def weigh(self, weights: Array) -> None:
        self._configuration = self._configuration.weighted(self._configuration.by_name(weights))
        self._batch.weigh(weights)

    def _counts(self, parts: Sequence[NBest], line: int) -> Array:
        """The line's nth translation is made of each sentence's nth."""
        starts = offsets_of(np.array([len(own.words) for own in parts]))
        bounds = np.column_stack([own.offsets + start for own, start in zip(parts, starts, strict=False)])
        lengths = np.diff(bounds, axis=0)
        words = np.concatenate([own.words for own in parts])[ranges(bounds[:-1].ravel(), lengths.ravel())]
        return self._written.joined(words, offsets_of(lengths.sum(axis=1))).against(*self._wanted, line)

    def _searched(self, line: int) -> tuple[list[Lattice], Array]:
        """Also the statistics of the best translation."""
        lattices = [search(self._configuration, self._batch, number) for number in self._numbers[line]]
        return lattices, self._counts([best_translations(*own, 1) for own in lattices], line)[0]

    def statistics(self, line: int) -> Array:
        return self._searched(line)[1]

    def outcomes(self, line: int) -> list[Outcomes]:
        (lattices, best), found = self._searched(line), []
        given = zip((self._sentences[number] for number in self._numbers[line]), lattices, strict=True)
        sentences = [judge(self._configuration, self._batch, *own) for own in given]
        for own in sentences:
            edits = range(len(own.gains))
            parts = [other.neighbourhood.described([[at] * (other is own) for at in edits]) for other in sentences]
            # A lattice is large, and no longer needed.
            found.append(Outcomes(own.slots, own.gains, own.values, self._counts(parts, line) - best))
        return found

    def moments(self, tuned: Array, samples: int, seeded: tuple[int, np.uint64]) -> Moments:
        line, seed = seeded
        lattices, best = self._searched(line)
        drawn = [
            describe_paths(hypotheses, *sample_paths(hypotheses, goal, samples, seed + np.uint64(place)), options)
            for place, (hypotheses, goal, options) in enumerate(lattices)
        ]
        tokens = sum(own.hypotheses[own.goal]["covered"] for own in lattices)
        features = np.sum([own.features[:, tuned] for own in drawn], axis=0)
        return Moments.of(tokens, best, self._counts(drawn, line), features)


def _totals(configuration: Configuration, tune: TuneSet, threads: int) -> Array:
    """The statistics of the search's best translations of the whole set."""
    parts = (range(*span) for span in sized_spans(tune.sizes, _SCORED))
    found = (ordered_map(_Decoded(configuration, tune, lines).statistics, lines, threads, ahead=16) for lines in parts)
    return np.sum(list(chain.from_iterable(found)), axis=0)


def tune_score(configuration: Configuration, tune: TuneSet, metric: str, threads: int) -> float:
    return float(objective(_totals(configuration, tune, threads), metric))


def tune_rescorers(
    configuration: Configuration, tune: TuneSet, metric: str, rng: np.random.Generator, threads: int
) -> tuple[Array, dict[str, float]]:
    """All the weights, with the search's as they were; and the scores with and without rescoring."""
    order, weights = rng.permutation(len(tune.sizes)), configuration.weights
    sizes = np.array(tune.sizes)[order].cumsum()
    lines = order[: np.searchsorted(sizes, _RESCORED) + 1].tolist()
    judged = ordered_map(_Decoded(configuration, tune, lines).outcomes, lines, threads)
    outcomes = list(chain.from_iterable(progress(judged, "rescoring the tune set", len(lines))))
    totals, share = _totals(configuration, tune, threads), sizes[len(lines) - 1] / sizes[-1]
    columns = configuration.columns(configuration.rescorers)
    weights[columns] = rescorers_weights(configuration, totals, outcomes, share, metric)
    return weights, rescoring_scores(totals, outcomes, share, weights[columns])


def _rounds(tune: TuneSet, count: int, rng: np.random.Generator) -> list[list[int]]:
    """The lines of each round. No line comes again before all have been used."""
    sizes = np.array(tune.sizes)
    parts = min(max(round(sizes.sum() / _TOKENS), 1), len(sizes))
    passes = (np.array_split(rng.permutation(len(sizes)), parts) for _ in range(count // parts + 1))
    return [lines.tolist() for own in passes for lines in own][:count]


def tune_weights(
    configuration: Configuration,
    tune: TuneSet,
    tuning: Settings,
    rng: np.random.Generator,
    threads: int,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> tuple[Array, list[float]]:
    """Return the mean of the later rounds' weights, and each round's BLEU on its own lines."""
    tuned = np.array([feature.tuned for feature in configuration.features for _ in feature.weights])
    rounds = _rounds(tune, tuning["iterations"], rng)
    seeds = [rng.integers(1 << 63, size=len(lines), dtype=np.uint64) for lines in rounds]
    start = configuration.weights * np.where(tuned, _SHARPNESS if rounds else 1, 1)
    fresh: tuple[list[Array], list[float], list[Moments]] = [start], [], []
    tried, scores, first = checkpoint.load("tuning", fresh)
    decoded = _Decoded(configuration, tune, sorted({line for lines in rounds for line in lines}))
    for number, lines in list(enumerate(rounds))[len(scores) :]:
        decoded.weigh(weights := tried[-1].copy())
        each, seeded = partial(decoded.moments, tuned, tuning["nbest"]), zip(lines, seeds[number], strict=True)
        moments = Moments._make(map(sum, zip(*ordered_map(each, seeded, threads, ahead=16), strict=True)))
        first = first or [moments]
        scores.append(float(objective(moments.totals, "bleu")))
        note(f"tuning round {number + 1}: BLEU {scores[-1]:.2f}, chrF {objective(moments.totals, 'chrf'):.2f}")
        weights[tuned] += step(weights[tuned], moments, tuning["metric"], _RADIUS / (1 + number / _DECAY) ** 0.5)
        # A drift in scale would change how widely the samples range, and not the translations.
        if size := spread(weights[tuned], first[0]):
            weights[tuned] *= (spread(start[tuned], first[0]) or size) / size
        # A feature that never varied keeps its weight, which stepping and rescaling would wear away.
        idle = np.flatnonzero(tuned)[moments.fisher.diagonal() < _CONSTANT]
        weights[idle] = tried[-1][idle]
        tried.append(weights)
        checkpoint.save("tuning", number + 1, (tried, scores, first))
    return np.mean(tried[(len(tried) + 1) // 2 :] or tried, axis=0), scores


def tune_model(
    model: Path,
    source: Path,
    reference: Path,
    language: str,
    tuning: Settings,
    seed: int,
    run: int,
    out: Path,
    threads: int,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> None:
    configuration, tokenisers = open_model(Folder.model(model))
    tune = TuneSet(list(read_lines(source)), list(read_lines(reference)), tokenisers, language)
    rng, further = np.random.default_rng([seed, run]), {}
    # BLAS rounds differently on different numbers of threads.
    with threadpool_limits(1):
        weights, scores = tune_weights(configuration, tune, tuning, rng, threads, checkpoint)
        if configuration.rescorers and tuning["iterations"]:
            searching = configuration.weighted(configuration.by_name(weights))
            weights, further["rescoring"] = tune_rescorers(searching, tune, tuning["metric"], rng, threads)
    write_json(out, {"weights": configuration.by_name(weights), "bleu": scores} | further)
