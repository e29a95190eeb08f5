"""A tuning run: decode, add the lists to a pool, optimise on the pool, and repeat."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU

from adika.corpus.text import Text, encode
from adika.support.arrays import offsets_of, ranges
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.files import read_lines, write_json
from adika.support.jit import Array
from adika.support.progress import note
from adika.support.scan import hash_runs
from adika.translate.bleu import bleu, statistics
from adika.translate.bleu_tokens import bleu_tokeniser
from adika.translate.decoder import Decoder
from adika.translate.folder import open_model
from adika.translate.mert import Pool, optimise
from adika.translate.nbest import NBest
from adika.translate.options import Batch
from adika.writing.marks import BLANK, HYPHEN, normalise, spread
from adika.writing.tokeniser import Tokeniser

# Tuning ends when an iteration finds fewer new translations than this share of a full set of lists.
_FEW_NEW = 0.01
# How far a round may move from the best weights yet, and what a round that finds none better does to that.
_RADIUS, _SHRINK = 0.5, 0.8


class _Scorer:
    """BLEU statistics of decoder output, on the pieces into which the reported BLEU splits words.

    A script without blanks is split into characters, since its runs are too long ever to match.
    """

    def __init__(
        self, words: Sequence[str], references: Sequence[str], tokenisers: Sequence[Tokeniser], language: str
    ) -> None:
        (source, target), own = tokenisers, bleu_tokeniser(language, references)
        split = BLEU(tokenize=own or "intl").tokenizer
        marks = {HYPHEN: "-", BLANK: ""}
        spelled = [
            word[:-1] if source.is_elided(word) and not target.is_elided(word) else marks.get(word, word)
            for word in words
        ]
        self._words = len(words)
        lines = map(spread, [*spelled, *(target.lower(normalise(line)) for line in references)])
        self._pieces: Text = encode([line] if line.isalnum() and not own else split(line).split() for line in lines)

    def __call__(self, sentence: int, best: NBest) -> Array:
        ids, offsets = self._pieces.ids, self._pieces.offsets
        lengths = offsets[best.words + 1] - offsets[best.words]
        reference = ids[offsets[self._words + sentence] : offsets[self._words + sentence + 1]]
        return statistics(ids[ranges(offsets[best.words], lengths)], offsets_of(lengths)[best.offsets], reference)


class _Lists:
    """The distinct translations seen so far for each sentence."""

    def __init__(self, sentences: int) -> None:
        self._keys: list[Array] = [np.empty(0, np.uint64)] * sentences
        self._parts: list[list[tuple[Array, Array]]] = [[] for _ in range(sentences)]

    def add(self, sentence: int, best: NBest, rows: Array, tuned: Array) -> int:
        features = best.features.astype(np.float32)
        bits = np.hstack([features.view(np.uint32), rows.view(np.uint32)]).astype(np.uint64)
        starts = np.arange(len(bits)) * bits.shape[1]
        keys = hash_runs(bits.ravel(), starts, starts + bits.shape[1])
        # A needless copy costs more than any other weight can repay, so such a translation could never win.
        new = ~np.isin(keys, self._keys[sentence]) & (features == features[0])[:, ~tuned].all(axis=1)
        self._keys[sentence] = np.append(self._keys[sentence], keys[new])
        self._parts[sentence].append((features[new], rows[new]))
        return int(new.sum())

    def pool(self) -> Pool:
        features, rows = map(np.concatenate, zip(*(part for parts in self._parts for part in parts), strict=True))
        return Pool(offsets_of(np.array([len(keys) for keys in self._keys])), np.ascontiguousarray(features.T), rows)


def _tune(
    decoder: Decoder,
    batch: Batch,
    scorer: _Scorer,
    tuning: dict[str, int],
    rng: np.random.Generator,
    threads: int,
    checkpoint: Checkpoint,
) -> tuple[Array, list[float]]:
    """Return the weights that decoded best, and the BLEU of each decoding, the first at the starting weights."""
    sentences, iterations, nbest = len(batch.offsets) - 1, tuning["iterations"], tuning["nbest"]
    tuned = np.array([feature.tuned for feature in decoder.configuration.features for _ in feature.weights])
    scores: list[float] = []
    fresh = _Lists(sentences), [decoder.configuration.weights], scores, _RADIUS, rng
    lists, tried, scores, radius, rng = checkpoint.load("tuning", fresh)
    for iteration in range(len(scores), iterations + 1):
        firsts, new = [], 0
        for sentence, best in enumerate(decoder.search(batch, tried[-1], nbest if iteration < iterations else 1)):
            rows = scorer(sentence, best)
            firsts.append(rows[0])
            new += lists.add(sentence, best, rows, tuned)
        scores.append(float(bleu(np.sum(firsts, axis=0, keepdims=True))[0]))
        note(f"tuning iteration {iteration}: BLEU {scores[-1]:.2f}, {new} new translations")
        if iteration == iterations or (iteration and new < _FEW_NEW * nbest * sentences):
            break
        best_yet = int(np.argmax(scores))
        if best_yet < iteration:
            radius *= _SHRINK
        tried.append(optimise(lists.pool(), tried[best_yet], radius * tuned, tuning["restarts"], rng, threads))
        checkpoint.save("tuning", iteration, (lists, tried, scores, radius, rng))
    return tried[int(np.argmax(scores))], scores


def tune_model(
    model: Path,
    source: Path,
    reference: Path,
    language: str,
    tuning: dict[str, int],
    seed: int,
    run: int,
    out: Path,
    threads: int,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> None:
    configuration, tokenisers = open_model(model)
    decoder = Decoder(configuration, threads)
    batch = Batch(decoder.models, list(map(tokenisers[0].fold, read_lines(source))))
    scorer = _Scorer(batch.words, list(read_lines(reference)), tokenisers, language)
    rng = np.random.default_rng([seed, run])
    weights, scores = _tune(decoder, batch, scorer, tuning, rng, threads, checkpoint)
    write_json(out, {"weights": configuration.by_name(weights), "bleu": scores})
