"""Time and memory of an iteration of each E-step, on generated text with a vocabulary of each size."""

import sys
import time
from pathlib import Path

import numpy as np
from measure import THREADS, measure, publish
from scipy.sparse import coo_array, csr_array

from adika.align.expectation import Model1, ParallelText
from adika.align.ttable import Table
from adika.data.bigrams import read_bigrams
from adika.data.bitext import read_bitext
from adika.decipher.exact import Channel, ExactStep
from adika.decipher.plain import bigram_model
from adika.decipher.sampled import SampledStep, Sampling
from adika.decipher.step import Decipherment
from adika.support.config import defaults
from adika.train.aligners.em import iterate as em_iterate

# Words a side, and bigram tokens a side.
SIZES = ((20_000, 1_000_000), (100_000, 1_000_000))


def bigrams(words: int, tokens: int, rng: np.random.Generator) -> csr_array:
    """Words follow Zipf's law, every word occurs, and half the second words are among the first's favourites."""
    zipf = 1 / np.arange(1, words + 1)
    first, second = rng.choice(words, (2, tokens), p=zipf / zipf.sum())
    first[:words] = np.arange(words)
    favourites = np.random.default_rng(0).choice(words, (words, 8), p=zipf / zipf.sum())
    second = np.where(rng.random(tokens) < 0.5, favourites[first, rng.integers(8, size=tokens)], second)
    return coo_array((np.ones(tokens), (first, second)), (words, words)).tocsr()


def iterate(kind: str, words: int, tokens: int) -> float:
    """The seconds of the second iteration, from a t that knows the commonest tenth of the words."""
    rng, settings = np.random.default_rng(1), defaults()["decipherment"]
    cipher = bigrams(words, tokens, rng)
    problem = [Channel(cipher, bigram_model(bigrams(words, tokens, rng)))], csr_array((words, words)), settings["top_k"]
    sampling = Sampling(settings["samples"], settings["list_size"], 1)
    step = ExactStep(*problem, THREADS) if kind == "exact" else SampledStep(*problem, sampling, THREADS)
    known = np.arange(words // 10)
    sparse = coo_array((np.full(len(known), 10.0), (known, known)), (words, words)).tocsr()
    table = Table(sparse, cipher.sum(axis=1) / tokens, np.ones(words)).normalised()
    table = step.expect(table).counts.normalised()
    start = time.perf_counter()
    step.expect(table)
    return time.perf_counter() - start


def iterate_on(common: Path) -> float:
    """The seconds of joint's second decipherment step, on an experiment's dependency bigrams."""
    bitext, settings = (
        read_bitext(common / "train.source", common / "train.target").lowered(),
        defaults()["decipherment"],
    )
    cipher, plain = (read_bigrams(common / f"bigrams/dependency.{side}.npz") for side in ("source", "target"))
    words = [list(dict.fromkeys([*text.words, *own.words])) for text, own in zip(bitext, (cipher, plain), strict=True)]
    text = ParallelText(bitext, shape := (len(words[0]), len(words[1]) + 1), THREADS)
    table, step = Table.uniform(shape), Decipherment(cipher, plain, *words, text.pairs, settings["top_k"], THREADS)
    for _ in range(5):
        table = Model1(text).expect(table).counts.normalised()
    steps = {"model1": (Model1(text), 1), "decipher": (step, text.tokens / step.tokens)}
    table = em_iterate(step.opened(table, settings["floor"]), steps).table
    start = time.perf_counter()
    step.expect(table).counts.normalised()
    return time.perf_counter() - start


def main() -> None:
    rows = []
    for kind in ("exact", "sampled"):
        measure(__file__, kind, 100, 1000)  # so that no timed run compiles a kernel
    for size in SIZES:
        done = {kind: measure(__file__, kind, *size) for kind in ("exact", "sampled")}
        for kind, own in done.items():
            ratios = float(own.output) / float(done["exact"].output), own.megabytes / done["exact"].megabytes
            rows.append(
                [kind, *size, f"{float(own.output):.1f}", f"{own.megabytes:.0f}", *(f"{r:.2f}" for r in ratios)]
            )
    publish("e-steps", ("step", "words", "tokens", "seconds", "megabytes", "time_ratio", "memory_ratio"), rows)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        print(iterate_on(Path(sys.argv[1])))
    elif sys.argv[1:]:
        print(iterate(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
    else:
        main()
