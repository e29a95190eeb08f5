"""A parser's folder. It holds a tagger and a parser for Stanza, and their weights as arrays."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from stanza.models import parser, tagger
from stanza.models.depparse.model import GraphParser
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.pos.model import Tagger
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.pos.vocab import CharVocab, FeatureVocab, MultiVocab, WordVocab

from adika.syntax.network import device
from adika.syntax.trees import BLANK, LABELS, TAGS

TAGGER, PARSER = "tagger.pt", "parser.pt"
# Small enough to parse tens of millions of tokens on two cores.
_SHARED = "--no_pretrain --shorthand xx_adika --word_emb_dim 48 --tag_emb_dim 32 --hidden_dim 100"
_TAGGER = "--num_layers 1 --deep_biaff_hidden_dim 100 --char_emb_dim 24 --char_hidden_dim 64 --transformed_dim 64"
_PARSER = "--num_layers 2 --deep_biaff_hidden_dim 64 --no_char --no_xpos --no_ufeats"
# Rarer words are unknown to the model, which is how it learns what to do with new ones.
_LEAST_COUNT = 2

logging.getLogger("stanza").setLevel(logging.WARNING)


def _vocabulary(tokens: Sequence[str]) -> MultiVocab:
    def rows(values: Sequence[str]) -> list[list[list[str]]]:
        return [[[value] for value in values]]

    return MultiVocab(
        {
            "char": CharVocab(rows(list(dict.fromkeys(tokens)))),
            "word": WordVocab(rows(tokens), cutoff=_LEAST_COUNT, lower=True),
            "upos": WordVocab(rows(TAGS)),
            "xpos": WordVocab(rows([BLANK]), ignore=[BLANK]),
            "feats": FeatureVocab(rows([BLANK])),
            "lemma": WordVocab(rows([]), lower=True),
            "deprel": WordVocab(rows(LABELS)),
        }
    )


def new_models(tokens: Sequence[str], dropout: float) -> tuple[Any, Any]:
    """Stanza's trainers for an untrained tagger and parser."""
    vocabulary = _vocabulary(tokens)
    shared = f"{_SHARED} --dropout {dropout}"
    trainers = (
        TaggerTrainer(tagger.parse_args(f"{shared} {_TAGGER} --share_hid".split()), vocabulary, device=device()),
        GraphTrainer(parser.parse_args(f"{shared} {_PARSER}".split()), vocabulary, device=device()),
    )
    # The states that the scorers share are dropped out once, which is cheaper than again in each.
    for name in ("unlabeled", "linearization", "distance"):
        getattr(trainers[1].model, name).dropout.p = 0
    return trainers


def _load(path: Path, kind: Any, **options: bool) -> Any:
    saved = torch.load(path, "cpu", weights_only=True)
    model = kind(saved["config"], MultiVocab.load_state_dict(saved["vocab"]), **options)
    model.load_state_dict(saved["model"])
    return model.to(device()).eval()


def load_models(folder: Path) -> tuple[Any, Any]:
    """Without Stanza's trainers, whose optimisers take seconds to import."""
    return _load(folder / TAGGER, Tagger, share_hid=True), _load(folder / PARSER, GraphParser)
