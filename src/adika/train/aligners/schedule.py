"""The aligner of Dou, Vaswani and Knight (2014): a schedule of EM on the bitext, on monolingual bigrams or on both."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from adika.align.directed import Directed
from adika.align.expectation import Hmm, Model1, ParallelText
from adika.align.links import Links
from adika.align.symmetrise import symmetrise
from adika.align.ttable import Step, Table
from adika.decipher.sampled import Chains, Sampling
from adika.decipher.step import Decipherment
from adika.formats.lexicon import Entry
from adika.lexicon.entries import Counts, Lexicon, entries
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.jit import Array
from adika.support.progress import progress
from adika.text.arrays import Text
from adika.train.aligners.aligner import Aligner, Corpus, Run, Trained
from adika.train.aligners.em import DECIPHER, iterate

_NAMES = {"model1": "Model 1", "hmm": "HMM", DECIPHER: "decipherment"}


@dataclass
class _State:
    """One direction after some iterations."""

    table: Table
    jumps: Array
    done: int = 0
    chains: Chains | None = None
    model: Directed | None = None
    counts: list[Counts] = field(default_factory=list)  # those that the lexicon draws on, the last first
    likelihoods: list[Any] = field(default_factory=list)
    history: list[tuple[int, str, Links]] = field(default_factory=list)


def _lexicon(counts: list[Counts], parallel: Text) -> Lexicon:
    """A closing decipherment has counts only for its own vocabulary, so earlier ones give the other words."""
    found: list[Entry] = []
    for own in counts:
        covered = {entry.source for entry in found}
        found += [entry for entry in entries(own, parallel) if entry.source not in covered]
    return Lexicon(found)


class Schedule(Aligner):
    recalls = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.bigrams = settings.get("bigrams")

    @staticmethod
    def used(recipe: Settings) -> Settings:
        phases = [phase["steps"] for phase in recipe.get("schedule", [])]
        if "links" not in recipe or all(steps == [DECIPHER] for steps in phases):
            raise AdikaError("give links_file, or links and a schedule with model1 or hmm")
        keys = ["schedule", "links", "null_probability", "link_smoothing"]
        if any(DECIPHER in steps for steps in phases):
            keys += ["bigrams", "floor", "top_k"] + ["alpha"] * any(len(steps) > 1 for steps in phases)
            keys += ["swap"] * (recipe["bigrams"] == "adjacent")
            keys += ["samples", "list_size", "seed"] * (recipe["e_step"] == "sampled")
        return {key: recipe[key] for key in keys}

    def describe(self) -> str:
        own = self.settings
        phases = (
            f"{' with '.join(map(_NAMES.__getitem__, one['steps']))} × {one['iterations']}" for one in own["schedule"]
        )
        parts = {"links": "{} links", "bigrams": "{} bigrams", "samples": "{} samples a bigram", "alpha": "α = {:g}"}
        return "; ".join([", ".join(phases), *(part.format(own[key]) for key, part in parts.items() if key in own)])

    def _direction(self, direction: str, corpus: Corpus, phases: list[list[str]], run: Run) -> _State:
        """Learn t(source word | target word). Links are drawn after the last iteration that reads the bitext."""
        own, bitext, bigrams = self.settings, corpus.bitext, corpus.bigrams
        f, e = ([*dict.fromkeys(bitext[side].words + (bigrams[side].words if bigrams else []))] for side in (0, 1))
        shape = len(f), len(e) + 1
        text = ParallelText(bitext, shape, run.threads)
        hmm = Hmm(text, own["null_probability"])
        models = {"model1": Model1(text), "hmm": hmm}
        last_aligned = max(number for number, phase in enumerate(phases, 1) if phase != [DECIPHER])

        state = run.checkpoint.load(direction, _State(Table.uniform(shape), hmm.jumps))
        hmm.jumps, cipher = state.jumps, None
        for number, phase in progress(list(enumerate(phases, 1))[state.done :], f"{direction} EM"):
            model = models.get(phase[0])
            steps: dict[str, tuple[Step, float]] = {phase[0]: (model, 1)} if model else {}
            if DECIPHER in phase:
                if not cipher:
                    sampling = Sampling(own["samples"], own["list_size"], own["seed"]) if "samples" in own else None
                    how = own["top_k"], run.threads, own.get("swap", 0), sampling
                    cipher = Decipherment(bigrams[0], bigrams[1], f, e, text.pairs, *how)
                    if cipher.sampler and state.chains:
                        cipher.sampler.chains = state.chains
                if not any(DECIPHER in earlier for earlier in phases[: number - 1]):
                    state.table = cipher.opened(state.table, own["floor"])
                steps[DECIPHER] = cipher, own["alpha"] * text.tokens / cipher.tokens if model else 1

            state.table, expected, logs = iterate(state.table, steps)
            for name, (step, weight) in steps.items():
                state.likelihoods.append((direction, number, name, weight, step.tokens, logs[name]))
            if model and (run.traced or number == last_aligned):
                smoothed = expected.smoothed(own["link_smoothing"], len(bitext.source.words))
                state.history.append((number, phase[0], model.links(smoothed)))
                state.model = Directed(f, e, smoothed, model.jumps, model.null) if run.keep else None
            if number in (last_aligned, len(phases)):
                state.counts.insert(0, Counts(expected, f, e))
            state.done, state.jumps = number, hmm.jumps
            state.chains = cipher.sampler.chains if cipher and cipher.sampler else state.chains
            run.checkpoint.save(direction, number, state)
        self.models[direction] = state.model
        return state

    def train(self, corpus: Corpus, run: Run) -> Trained:
        joining = self.settings["links"]
        phases = [phase["steps"] for phase in self.settings["schedule"] for _ in range(phase["iterations"])]
        if joining != "reverse":
            forward = self._direction("forward", corpus, phases, run)
            counts, likelihoods, history = forward.counts, forward.likelihoods, forward.history
            # The other direction gives only links, which a closing decipherment would not change.
            phases = phases[: history[-1][0]]
        if joining != "forward":
            turned = Corpus(corpus.bitext.reversed(), bigrams=corpus.bigrams[::-1])
            reverse = self._direction("reverse", turned, phases, run)
            drawn = [(number, model, links.reversed()) for number, model, links in reverse.history]
            if joining == "reverse":
                counts, likelihoods, history = [own.reversed() for own in reverse.counts], reverse.likelihoods, drawn
            else:
                likelihoods += reverse.likelihoods
                history = [(*a[:2], symmetrise(a[2], b[2], joining)) for a, b in zip(history, drawn, strict=True)]
        return Trained(history[-1][2], partial(_lexicon, counts, corpus.bitext.source), likelihoods, history)
