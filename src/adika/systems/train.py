"""Running a system's schedule."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from adika.align.directed import Directed
from adika.align.links import NO_LINKS, Links, read_links
from adika.align.peer import eflomal_links
from adika.align.steps import Hmm, Model1, ParallelText
from adika.align.symmetrise import symmetrise
from adika.align.table import Step, Table
from adika.corpus.bigrams import Bigrams, read_bigrams
from adika.corpus.bitext import Bitext, read_bitext
from adika.corpus.sampling import thinned_bitext
from adika.decipher.sampled import Chains, Sampling
from adika.decipher.step import Decipherment
from adika.support.checkpoint import NO_CHECKPOINT, Checkpoint
from adika.support.files import write_json, write_lines, write_table
from adika.support.jit import Array
from adika.support.progress import progress
from adika.systems.em import iterate
from adika.systems.lexicon import Counts, Entry, entries, link_counts, write_lexicon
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
    models: dict[str, Directed]  # by direction, where it was asked to keep them


@dataclass
class _State:
    """One direction after some iterations."""

    table: Table
    trained: Trained
    jumps: Array
    done: int = 0
    chains: Chains | None = None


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
    keep: bool,
    checkpoint: Checkpoint,
) -> Trained:
    """Learn t(source word | target word). Links are drawn after the last phase that reads the bitext."""
    sources, targets = (_vocabulary(bitext[side].words, bigrams[side].words if bigrams else []) for side in (0, 1))
    shape = len(sources), len(targets) + 1
    text = ParallelText(bitext, shape, threads)
    hmm = Hmm(text, recipe.null_probability)
    aligners = {"model1": Model1(text), "hmm": hmm}
    phases = [phase for phase in schedule for _ in range(phase.iterations)]
    last_aligned = max(number for number, phase in enumerate(phases, 1) if phase.aligner)
    state = checkpoint.load(direction, _State(Table.uniform(shape), Trained(NO_LINKS, [], [], [], {}), hmm.jumps))
    _, counts, likelihoods, history, models = state.trained
    hmm.jumps, decipherment = state.jumps, None
    for number, phase in progress(list(enumerate(phases, 1))[state.done :], f"{direction} EM"):
        steps: dict[str, tuple[Step, float]] = {phase.aligner: (aligners[phase.aligner], 1)} if phase.aligner else {}
        if DECIPHER in phase.steps:
            if not decipherment:
                sampling = Sampling(**recipe.sampling) if recipe.sampling else None
                decipherment = Decipherment(
                    bigrams[0], bigrams[1], sources, targets, text.pairs, recipe.top_k, threads, recipe.swap, sampling
                )
                decipherment.resume(state.chains)
            if not any(DECIPHER in earlier.steps for earlier in phases[: number - 1]):
                state.table = decipherment.opened(state.table, recipe.floor)
            steps[DECIPHER] = decipherment, recipe.alpha * text.tokens / decipherment.tokens if phase.aligner else 1
        state.table, expected, logs = iterate(state.table, steps)
        for name, (step, weight) in steps.items():
            likelihoods.append(Likelihood(direction, number, name, weight, step.tokens, logs[name]))
        if phase.aligner and (traced or number == last_aligned):
            aligner = aligners[phase.aligner]
            smoothed = expected.smoothed(recipe.link_smoothing, len(bitext.source.words))
            history.append(Snapshot(number, phase.aligner, aligner.links(smoothed)))
            if keep:
                models[direction] = Directed(sources, targets, smoothed, aligner.jumps, aligner.null)
        if number in (last_aligned, len(phases)):
            counts.insert(0, Counts(expected, sources, targets))
        state.done, state.jumps, state.chains = number, hmm.jumps, decipherment.chains if decipherment else state.chains
        checkpoint.save(direction, number, state)
    return state.trained._replace(links=history[-1].links)


def train(
    bitext: Bitext,
    bigrams: Sequence[Bigrams],
    recipe: Recipe,
    threads: int,
    traced: bool = False,
    keep: bool = False,
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> Trained:
    """Train on lowercased text. `bigrams` is the source's and the target's, if the recipe deciphers.

    The history has every iteration if `traced`, and else the last. With `keep`, the models can link new text.
    """
    schedule, how = recipe.schedule, (threads, traced, keep, checkpoint)
    if recipe.links != "reverse":
        forward = _train_direction("forward", bitext, bigrams, recipe, schedule, *how)
        if recipe.links == "forward":
            return forward
        # The other direction gives only links, which a closing decipherment would not change.
        while not schedule[-1].aligner:
            schedule = schedule[:-1]
    reverse = _train_direction("reverse", bitext.reversed(), bigrams[::-1], recipe, schedule, *how)
    history = [snapshot._replace(links=snapshot.links.reversed()) for snapshot in reverse.history]
    if recipe.links == "reverse":
        counts = [own.reversed() for own in reverse.counts]
        return reverse._replace(links=history[-1].links, counts=counts, history=history)
    history = [
        first._replace(links=symmetrise(first.links, second.links, recipe.links))
        for first, second in zip(forward.history, history, strict=True)
    ]
    likelihoods = forward.likelihoods + reverse.likelihoods
    return Trained(history[-1].links, forward.counts, likelihoods, history, forward.models | reverse.models)


def of_links(bitext: Bitext, links: Links) -> Trained:
    return Trained(links, [link_counts(bitext, links)], [], [], {})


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
    checkpoint: Checkpoint = NO_CHECKPOINT,
) -> None:
    """The training stage. A system with a file of links in `given_links` trains nothing."""
    bitext = thinned_bitext(read_bitext(source, target).lowered(), **thinning)
    if given_links or "program" in recipe:
        given = read_links(given_links[0], bitext, source) if given_links else eflomal_links(bitext, recipe["links"])
        trained = of_links(bitext, given)
    else:
        counted = [read_bigrams(path) for path in bigrams]
        trained = train(bitext, counted, Recipe.of(recipe), threads, bool(history), checkpoint=checkpoint)
    write_trained(trained, bitext, links, lexicon, likelihoods, history)


def lexicon_of(trained: Trained, bitext: Bitext) -> list[Entry]:
    found = list(entries(trained.counts[0], bitext.source))
    # A closing decipherment has counts only for its own vocabulary.
    for earlier in trained.counts[1:]:
        covered = {entry.source for entry in found}
        found += [entry for entry in entries(earlier, bitext.source) if entry.source not in covered]
    return found


def write_trained(
    trained: Trained, bitext: Bitext, links: Path, lexicon: Path, likelihoods: Path, history: Sequence[Path]
) -> None:
    write_lexicon(lexicon, lexicon_of(trained, bitext))
    write_table(likelihoods, Likelihood._fields, trained.likelihoods)
    for path in history:
        write_json(path, [(number, aligner, list(drawn.lines())) for number, aligner, drawn in trained.history])
    write_lines(links, trained.links.lines())
