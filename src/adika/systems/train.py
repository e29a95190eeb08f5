"""Running a system's schedule."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from adika.align.links import Links, read_links
from adika.align.peer import eflomal_links
from adika.align.steps import Hmm, Model1, ParallelText
from adika.align.symmetrise import symmetrise
from adika.align.table import Step, Table
from adika.corpus.bigrams import Bigrams, read_bigrams
from adika.corpus.bitext import Bitext, read_bitext
from adika.corpus.sampling import thinned_bitext
from adika.decipher.sampled import Sampling
from adika.decipher.step import Decipherment
from adika.support.files import write_json, write_lines, write_table
from adika.support.progress import progress
from adika.systems.em import iterate
from adika.systems.lexicon import Counts, entries, link_counts, write_lexicon
from adika.systems.recipe import DECIPHER, Phase, Recipe


class Likelihood(NamedTuple):
    direction: str
    iteration: int
    step: str
    weight: float
    tokens: int
    log_likelihood: float


class Snapshot(NamedTuple):
    """The links that training would give if it stopped after this iteration."""

    iteration: int
    aligner: str
    links: Links


class Trained(NamedTuple):
    """`counts` holds the expected counts at the end of each phase that a lexicon draws on, the last first."""

    links: Links
    counts: list[Counts]
    likelihoods: list[Likelihood]
    history: list[Snapshot]


def _vocabulary(parallel: Sequence[str], monolingual: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*parallel, *monolingual]))


def _train_direction(
    direction: str,
    bitext: Bitext,
    bigrams: Sequence[Bigrams],
    recipe: Recipe,
    schedule: Sequence[Phase],
    threads: int,
    traced: bool,
) -> Trained:
    """Learn t(source word | target word). Links are drawn after the last phase that reads the bitext."""
    sources, targets = (_vocabulary(bitext[side].words, bigrams[side].words if bigrams else []) for side in (0, 1))
    shape = len(sources), len(targets) + 1
    text = ParallelText(bitext, shape, threads)
    aligners = {"model1": Model1(text), "hmm": Hmm(text, recipe.null_probability)}
    last_aligned = max(place for place, phase in enumerate(schedule) if phase.aligner)
    decipherment = None
    table = Table.uniform(shape)
    counts: list[Counts] = []
    likelihoods: list[Likelihood] = []
    history = []
    for place, phase in enumerate(schedule):
        steps: dict[str, tuple[Step, float]] = {}
        if phase.aligner:
            steps[phase.aligner] = aligners[phase.aligner], 1
        if DECIPHER in phase.steps:
            if not decipherment:
                sampling = Sampling(**recipe.sampling) if recipe.sampling else None
                decipherment = Decipherment(
                    bigrams[0], bigrams[1], sources, targets, text.pairs, recipe.top_k, threads, recipe.swap, sampling
                )
                table = decipherment.opened(table, recipe.floor)
            weight = recipe.alpha * text.tokens / decipherment.tokens if phase.aligner else 1
            steps[DECIPHER] = decipherment, weight
        done = sum(earlier.iterations for earlier in schedule[:place])
        for number in progress(range(done + 1, done + phase.iterations + 1), f"{direction} {' + '.join(steps)}"):
            table, expected, logs = iterate(table, steps)
            for name, (step, weight) in steps.items():
                likelihoods.append(Likelihood(direction, number, name, weight, step.tokens, logs[name]))
            if phase.aligner and (traced or (place == last_aligned and number == done + phase.iterations)):
                smoothed = expected.smoothed(recipe.link_smoothing, len(bitext.source.words))
                history.append(Snapshot(number, phase.aligner, aligners[phase.aligner].links(smoothed)))
        if place in (last_aligned, len(schedule) - 1):
            counts.insert(0, Counts(expected, sources, targets))
    return Trained(history[-1].links, counts, likelihoods, history)


def train(bitext: Bitext, bigrams: Sequence[Bigrams], recipe: Recipe, threads: int, traced: bool = False) -> Trained:
    """Train on lowercased text. `bigrams` is the source's and the target's, if the recipe deciphers.

    The history has every iteration if `traced`, and else the last.
    """
    schedule = recipe.schedule
    if recipe.links != "reverse":
        forward = _train_direction("forward", bitext, bigrams, recipe, schedule, threads, traced)
        if recipe.links == "forward":
            return forward
        # The other direction gives only links, which a closing decipherment would not change.
        while not schedule[-1].aligner:
            schedule = schedule[:-1]
    reverse = _train_direction("reverse", bitext.reversed(), bigrams[::-1], recipe, schedule, threads, traced)
    history = [snapshot._replace(links=snapshot.links.reversed()) for snapshot in reverse.history]
    if recipe.links == "reverse":
        return Trained(
            history[-1].links, [counts.reversed() for counts in reverse.counts], reverse.likelihoods, history
        )
    history = [
        first._replace(links=symmetrise(first.links, second.links, recipe.links))
        for first, second in zip(forward.history, history, strict=True)
    ]
    return Trained(history[-1].links, forward.counts, forward.likelihoods + reverse.likelihoods, history)


def train_system(
    source: Path,
    target: Path,
    bigrams: Sequence[Path],
    given_links: Sequence[Path],
    recipe: dict[str, Any],
    thinning: dict[str, Any],
    links: Path,
    lexicon: Path,
    likelihoods: Path,
    history: Sequence[Path],
    threads: int,
) -> None:
    """The training stage. A system with a file of links in `given_links` trains nothing."""
    bitext = thinned_bitext(read_bitext(source, target).lowered(), **thinning)
    if given_links or "program" in recipe:
        given = read_links(given_links[0], bitext, source) if given_links else eflomal_links(bitext, recipe["links"])
        trained = Trained(given, [link_counts(bitext, given)], [], [])
    else:
        trained = train(bitext, [read_bigrams(path) for path in bigrams], Recipe.of(recipe), threads, bool(history))
    write_trained(trained, bitext, links, lexicon, likelihoods, history)


def write_trained(
    trained: Trained, bitext: Bitext, links: Path, lexicon: Path, likelihoods: Path, history: Sequence[Path]
) -> None:
    found = list(entries(trained.counts[0], bitext.source))
    # A closing decipherment has counts only for its own vocabulary.
    for earlier in trained.counts[1:]:
        covered = {entry.source for entry in found}
        found += [entry for entry in entries(earlier, bitext.source) if entry.source not in covered]
    write_lexicon(lexicon, found)
    write_table(likelihoods, Likelihood._fields, trained.likelihoods)
    for path in history:
        write_json(path, [(number, aligner, list(drawn.lines())) for number, aligner, drawn in trained.history])
    write_lines(links, trained.links.lines())
