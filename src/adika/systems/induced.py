"""The training stage of joint-plus: its links, and a lexicon that reaches past the parallel text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, diags_array
from threadpoolctl import threadpool_limits

from adika.align.table import Table
from adika.corpus.bitext import read_bitext
from adika.corpus.casing import read_casing
from adika.corpus.likeness import likeness
from adika.corpus.sampling import thinned_bitext, thinned_text
from adika.corpus.text import read_text
from adika.corpus.tokenise import Tokeniser
from adika.prior.induce import Induced, induce
from adika.support.arrays import ranks_within, rows_of
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.files import read_lines, read_table, write_table
from adika.systems.lexicon import Counts
from adika.systems.plus import Aligned, align_plus
from adika.systems.train import Trained, write_trained

# In the lexicon, the induced translations weigh as much as this many tokens of the parallel text.
_INDUCED = 1.0
_MOST = 20
_HEADER = ("f", "e", "P(e|f)", "t(f|e)", "count", "spelling", "use", "forms")


class Guess(NamedTuple):
    """An induced translation, which owes nothing to the word's own links."""

    source: str
    target: str
    direct: float  # P(e|f)
    channel: float  # t(f|e)
    seen: int  # the count of f in the parallel text
    spelling: float  # the strength of each signal
    use: float
    forms: float


def _lexicon_counts(aligned: Aligned, induced: Induced) -> Counts:
    """Counts over all the source text, shared out as the links and the induced translations suggest."""
    signals, (f, e, shares) = aligned.signals, aligned.translations
    source, target = signals.source, signals.target
    shape = len(source.words), len(target.words) + 1
    linked = coo_array((shares * source.seen[f], (f, e)), shape).tocsr()
    guessed = coo_array((_INDUCED * induced.pairs.weight, induced.pairs[:2]), shape).tocsr()
    tokens = np.maximum(source.seen + source.heard, 0.01)
    counts = diags_array(tokens / (source.seen + _INDUCED)) @ (linked + guessed)
    # What neither accounts for goes to NULL, so that P(e|f) stays low for a word of which little is known.
    rest = np.maximum(tokens - counts.sum(axis=1), 0)
    return Counts(Table(counts, rest, 1.0 * (np.arange(shape[1]) == len(target.words))), source.words, target.words)


def _guesses(aligned: Aligned, induced: Induced) -> Iterator[list[object]]:
    """Rows for the words of the training texts alone, so that the translator is no better on the test sets' words."""
    source, target = aligned.signals.source, aligned.signals.target
    (f, e, chances), tokens = induced.pairs, source.seen + source.heard
    channel = np.minimum(chances * tokens[f] / (target.seen + target.heard)[e], 1)
    order = np.lexsort((-chances, f))
    for row in order[(ranks_within(f[order]) < _MOST) & (tokens[f[order]] > 0)].tolist():
        words = source.words[f[row]], target.words[e[row]]
        evidence = (f"{value:.2f}" for value in induced.evidence[row].tolist())
        yield [*words, f"{chances[row]:.3g}", f"{channel[row]:.3g}", source.seen[f[row]], *evidence]


def read_guesses(path: Path) -> Iterator[Guess]:
    for row in read_table(path):
        f, e, direct, channel, count, *evidence = (row[name] for name in _HEADER)
        yield Guess(f, e, float(direct), float(channel), int(count), *map(float, evidence))


def train_plus(
    source: Path,
    target: Path,
    monolingual: Sequence[Path],
    casings: Sequence[Path],
    held_out: Sequence[Path],
    tokeniser: dict[str, Any],
    threshold: float,
    without: str | None,
    thinning: dict[str, Any],
    monolingual_thinning: dict[str, Any],
    links: Path,
    lexicon: Path,
    guesses: Path,
    likelihoods: Path,
    history: Sequence[Path],
    threads: int,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> None:
    """The lexicon also gets the words of `held_out`, which is source text, so that guesses at them can be scored.

    Agreement has no likelihood, and no iteration to set beside the other systems'.
    """
    bitext = thinned_bitext(read_bitext(source, target).lowered(), **thinning)
    texts = [thinned_text(read_text(path).lowered(), **monolingual_thinning) for path in monolingual]
    tokenise = Tokeniser(**tokeniser)
    further = sorted({word.lower() for path in held_out for line in read_lines(path) for word in tokenise(line)})
    aligned = align_plus(bitext, texts, threshold, threads, without, further, checkpoint=checkpoint)
    number = {word: place for place, word in enumerate(aligned.signals.source.words)}
    tokens = np.array([number[word] for word in bitext.source.words], np.int32)[bitext.source.ids]
    alike = np.bincount(tokens, likeness(bitext, texts)[rows_of(bitext.source.offsets)], len(number))
    with threadpool_limits(1):
        induced = induce(aligned.signals, aligned.translations, alike, list(map(read_casing, casings)), threads)
    write_table(guesses, _HEADER, _guesses(aligned, induced))
    trained = Trained(aligned.links, [_lexicon_counts(aligned, induced)], [], [], {})
    write_trained(trained, bitext, links, lexicon, likelihoods, history)
