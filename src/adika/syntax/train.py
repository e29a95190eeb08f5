"""Training a Stanza tagger and parser on whatever is known of some trees."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import UNK_ID
from torch import Tensor
from torch.nn import functional

from adika.support.errors import AdikaError
from adika.support.files import staged
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.stored import write_stored
from adika.syntax.batches import LONGEST, batches
from adika.syntax.conllu import read_trees
from adika.syntax.export import parser_weights, tagger_weights
from adika.syntax.folder import PARSER, TAGGER, load_models, new_models
from adika.syntax.network import (
    FIRST,
    arc_scores,
    device,
    label_scores,
    letter_numbers,
    parser_states,
    spell,
    tag_scores,
    word_numbers,
)
from adika.syntax.predict import tag
from adika.syntax.trees import UNKNOWN, Parse, Tree, as_arrays
from adika.syntax.weights import WEIGHTS, Weights
from adika.text.arrays import Text
from adika.text.marks import GAP

_STEP_TOKENS = 500
_LEARNING_RATE = 6e-3
_WARM_UP = 0.05
_DROPOUT = 0.2
# A whole word is hidden with this probability, and a word of count c is made unknown with _RARE / (_RARE + c).
_HIDDEN, _RARE = 0.05, 1.0
# The tagger learns from fewer tokens than the parser.
_TAGGER_SHARE = 0.5
# Gold sentences are repeated until they are about this share of the projected ones.
_GOLD_SHARE = 0.1


def _steps(text: Text, tokens: int, rng: np.random.Generator) -> Iterator[tuple[float, list[Array]]]:
    """The share of training that is done, and the batches of the next update, until `tokens` have been read."""
    done, held, step = 0, 0, []
    while True:
        epoch = batches(text, _STEP_TOKENS, rng.permutation(len(text)))
        for place in rng.permutation(len(epoch)):
            step.append(epoch[place])
            held += epoch[place].size
            if 2 * held >= _STEP_TOKENS:
                yield done / tokens, step
                done, held, step = done + held, 0, []
            if done >= tokens:
                return


def _fit(
    model: Any, text: Text, loss: Callable[[Array, Tensor, Tensor], Tensor], tokens: int, rng: np.random.Generator
) -> None:
    """Adam, at a rate that falls to zero. There is no early stop, since most languages have no trees to stop on."""
    numbers, lowered = word_numbers(model, text.words).numpy(), text.lowered()
    unknown = _RARE / (_RARE + lowered.counts[lowered.ids])
    gap = text.number(GAP)
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.95), fused=True)
    model.train()
    for done, step in progress(list(_steps(text, tokens, rng)), f"training the {type(model).__name__}"):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min((done + 0.002) / _WARM_UP, 1 - done)
        optimiser.zero_grad()
        for places in step:
            ids = text.ids[places]
            words = np.where(rng.random(ids.shape) < unknown[places], UNK_ID, numbers[ids])
            missing = (rng.random(ids.shape) < _HIDDEN) | (ids == gap)
            (loss(places, _tensor(words), _tensor(missing)) / _STEP_TOKENS).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    model.eval()


def _tensor(values: Array) -> Tensor:
    return torch.from_numpy(values).to(device())


def _cross_entropy(scores: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(scores.flatten(0, 1), wanted.flatten(), ignore_index=UNKNOWN, reduction="sum")


def _fit_tagger(tagger: Any, text: Text, tags: Array, tokens: int, rng: np.random.Generator) -> None:
    letters = letter_numbers(tagger, text.words)
    wanted = np.where(tags == UNKNOWN, UNKNOWN, tags + FIRST)

    def loss(places: Array, words: Tensor, missing: Tensor) -> Tensor:
        distinct, which = np.unique(text.ids[places], return_inverse=True)
        spellings = functional.embedding(_tensor(which), spell(tagger, [letters[word] for word in distinct]))
        return _cross_entropy(tag_scores(tagger, words, spellings, missing), _tensor(wanted[places]))

    _fit(tagger, text, loss, tokens, rng)


def _fit_parser(parser: Any, text: Text, known: Parse, tokens: int, rng: np.random.Generator) -> None:
    def loss(places: Array, words: Tensor, missing: Tensor) -> Tensor:
        tags, heads, labels = (_tensor(column[places]) for column in known)
        states = parser_states(parser, words, tags, missing)
        scores, shape = arc_scores(parser, states)
        given = heads.clamp(min=0)
        fit = shape[:, 1:].gather(2, given[..., None])[..., 0] * (heads != UNKNOWN)
        return (
            _cross_entropy(scores[:, 1:], heads)
            + _cross_entropy(label_scores(parser, states, given), labels)
            - fit.sum()
        )

    _fit(parser, text, loss, tokens, rng)


def fit_models(gold: Sequence[Tree], others: Sequence[Tree], tokens: int, epochs: int, seed: int) -> tuple[Any, Any]:
    """Train a tagger, then a parser on that tagger's tags. Return Stanza's trainers."""
    gold, others = ([tree for tree in trees if len(tree) <= LONGEST] for trees in (gold, others))
    repeats = max(1, round(_GOLD_SHARE * sum(map(len, others)) / max(sum(map(len, gold)), 1)))
    trees = [*list(gold) * repeats, *others]
    parsed = [tree for tree in trees if any(word.sure for word in tree)]
    if not parsed:
        raise AdikaError(f"there is no tree of up to {LONGEST} words to train a parser on")
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    tagger, parser = new_models([word.form for tree in (*gold, *others) for word in tree], _DROPOUT)
    for model in (tagger.model, parser.model):
        # Embeddings of unit variance would take long to move.
        torch.nn.init.normal_(model.word_emb.weight, std=0.1)
    text, known = as_arrays(trees)
    _fit_tagger(tagger.model, text, known.tags, min(int(_TAGGER_SHARE * tokens), epochs * len(text.ids)), rng)
    text, known = as_arrays(parsed)
    known = known._replace(tags=tag(tagger_weights(tagger.model), text))
    _fit_parser(parser.model, text, known, min(tokens, epochs * len(text.ids)), rng)
    return tagger, parser


def train_parser(
    gold: Sequence[Path],
    projected: Sequence[Path],
    training_tokens: int,
    max_epochs: int,
    seed: int,
    out: Path,
) -> None:
    tagger, parser = fit_models(read_trees(*gold), read_trees(*projected), training_tokens, max_epochs, seed)
    with staged(out) as folder:
        folder.mkdir()
        tagger.save(str(folder / TAGGER))
        parser.save(str(folder / PARSER))
        try:
            load_models(folder)
        except (RuntimeError, EOFError, pickle.UnpicklingError):  # Stanza only warns when saving fails.
            raise AdikaError(f"{out} could not be written whole; the disk may be full") from None
        write_stored(folder / WEIGHTS, Weights(tagger_weights(tagger.model), parser_weights(parser.model)))
