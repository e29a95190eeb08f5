"""Iterative back-translation between phrase-based models (Lample et al. 2018; Artetxe, Labaka and Agirre 2018).

Unlike theirs, it starts from a real bitext, whose pairs are counted apart in every round. A round translates one
portion of each text, and the other portions keep their last translations, as in incremental EM (Neal and Hinton 1998).
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from adika.align.files import read_links
from adika.data.thinning import read_training
from adika.decode.configuration import Configuration
from adika.decode.features.language_model import KENLM
from adika.decode.features.synthetic import SyntheticPairs
from adika.formats.lexicon import read_lexicon
from adika.formats.reading import SIDES
from adika.lm.reading import load_model
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.config import Settings
from adika.support.files import read_lines, staged, write_table
from adika.support.progress import note
from adika.support.stored import write_stored
from adika.text.arrays import Text, encode
from adika.text.tokeniser import Tokeniser
from adika.train.rounds.maximisation import count, rounded
from adika.train.rounds.pairs import Evidence, Guesses, Linked
from adika.train.rounds.selection import portions
from adika.train.rounds.synthesis import quick_model, synthesise
from adika.train.tuning.tune import TuneSet, tune_score, tune_weights

_TUNING = {"iterations": 8, "nbest": 60, "metric": "mean"}
# In the quick model's narrow search, tuning is unstable, and scores vary more by seed than by round.
_TUNING_POP_LIMIT = 100
# A round's number, each side's tokens translated, and its tune score.
_Row = tuple[int, int, int, float]
_Made = list[dict[int, Linked]]  # each side's translated portions


class Direction(NamedTuple):
    """What stays the same from round to round."""

    portions: list[Text]
    tokeniser: Tokeniser  # of the language that it translates from
    language_model: KENLM
    tune: TuneSet

    def tuned(self, evidence: Evidence, seed: int, threads: int) -> Configuration:
        model = quick_model(evidence, self.language_model)
        wide = replace(model, pop_limit=_TUNING_POP_LIMIT)
        weights, _ = tune_weights(wide, self.tune, _TUNING, np.random.default_rng(seed), threads)
        return model.weighted(model.by_name(weights))


def iterate(
    start: Evidence, directions: Sequence[Direction], rounds: int, seed: int, threads: int, checkpoint: Checkpoint
) -> tuple[Evidence, int, list[_Row]]:
    """The best round's evidence and number, and a row for each round. The start is round 0.

    The round that fails to raise the score is the last. It is kept if it equals the one before, since it has more text.
    """
    fresh: tuple[int, _Made, _Made, list[_Row]] = 0, [{}, {}], [{}, {}], []
    done, made, before, rows = checkpoint.load("rounds", fresh)

    def evidence(made: _Made) -> Evidence:
        return start._replace(forward=list(made[0].values()), back=[part.reversed() for part in made[1].values()])

    for step in range(done, 2 * rounds + 1):
        number, side = divmod(step, 2)
        own = directions[side]
        if not side or own.portions:
            model = own.tuned(evidence(made).reversed() if side else evidence(made), seed, threads)
        if not side:
            forward, back = (sum(len(part.bitext.source.ids) for part in parts.values()) for parts in made)
            rows.append((number, forward, back, round(tune_score(model, own.tune, "mean", threads), 2)))
            note(f"tune score after {number} of up to {rounds} rounds: {rows[-1][-1]}")
            if number and rows[-1][-1] < rows[-2][-1]:
                return evidence(before), number - 1, rows
            if number == rounds or (number and rows[-1][-1] == rows[-2][-1]):
                break
            before = [parts.copy() for parts in made]
        if own.portions:
            place, label = number % len(own.portions), f"round {number + 1}, {SIDES[side]} text"
            made[side][place] = synthesise(model, own.portions[place], own.tokeniser.casing, label, threads, checkpoint)
        checkpoint.save("rounds", step + 1, (step + 1, made, before, rows))
    return evidence(made), rows[-1][0], rows


def run_rounds(
    texts: Sequence[Path],
    sides: list[str],
    links: Path,
    induced: Path,
    tokenisers: Sequence[Tokeniser],
    language_models: Sequence[Path],
    tune: Sequence[Path],
    languages: list[str],
    rounds: int,
    round_tokens: int,
    thinning: Settings,
    out: Path,
    table: Path,
    threads: int,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> None:
    """`texts` are the bitext's two files, then the monolingual text of each of `sides`.

    `language_models` has the source's, if the target has such text, and then the target's.
    """
    seed = thinning["seed"]
    bitext, others = read_training(texts, [tokenisers[SIDES.index(own)].modelled for own in (*SIDES, *sides)], thinning)
    monolingual = dict.fromkeys(SIDES, encode([])) | dict(zip(sides, others, strict=True))
    guesses = Guesses.of(read_lexicon(induced), tokenisers[0].casing, monolingual["source"])
    start = Evidence(Linked(bitext, read_links(links, bitext, texts[0])), [], [], guesses)
    lines = [list(read_lines(path)) for path in tune]
    directions = [
        Direction(
            portions(monolingual[name], round_tokens, rounds, seed),
            tokenisers[side],
            KENLM((0.4,), data=load_model(language_models[side - 1])),
            TuneSet(lines[side], lines[1 - side], [tokenisers[side], tokenisers[1 - side]], languages[1 - side]),
        )
        for side, name in enumerate(SIDES)
    ]
    # BLAS rounds differently on different numbers of threads.
    with threadpool_limits(1):
        evidence, kept, rows = iterate(start, directions, rounds, seed, threads, checkpoint)
    with staged(out) as folder:
        folder.mkdir()
        write_stored(folder / SyntheticPairs.file, rounded(count(evidence, alone=False)[0]))
    header = "round", "source_tokens", "target_tokens", "tune_score", "kept"
    write_table(table, header, ((*row, "yes" if row[0] == kept else "no") for row in rows))
