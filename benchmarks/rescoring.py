"""Time and memory of `adika translate` with joint-plus-neural, after config/neural.yaml has run.

The peer is the usual way: transformers reads each of the same candidates whole, in 32 bits, with the same two models.
It is timed on fewer lines, and its time leaves out loading and the search.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import THREADS, adika, measure, publish

from adika.decode.features.rescoring import Candidates, CausalLM, Rescorer
from adika.neural.loading import load_causal, load_encoder, meaning_layer
from adika.store.model import publish_model
from adika.store.pretrained import verdicts_in
from adika.support.files import read_lines, write_lines
from adika.translate.translator import Job, Passage, Translator

LINES, PEERS_LINES = 200, 8
TEXTS = {"mg-en": "ntrex", "news/hau-en": "mafand"}


def peer_seconds(model: Path, lines: list[str]) -> float:
    import torch

    translator, lists = Translator(model, 1), []

    class Listener(CausalLM):
        def scores(self, candidates: Candidates) -> np.ndarray:
            lists.append(candidates.written()[1])
            return np.zeros((len(lists[-1]), 1))

    features = [own for own in translator.configuration.features if not isinstance(own, Rescorer)]
    translator.configuration = replace(translator.configuration, features=[*features, Listener((1,))])
    list(translator.translate([Passage(line, model, 1) for line in lines], Job()))
    names = {key: own.model for key, own in verdicts_in(model).items()}
    networks = load_causal(names["causal-lm"], None), load_encoder(names["encoder-match"], meaning_layer, None)
    torch.set_num_threads(THREADS)
    start = time.perf_counter()
    for tokeniser, network, *_ in networks:
        tokeniser.pad_token = tokeniser.pad_token or tokeniser.eos_token
        for texts in lists:
            network(**tokeniser(texts, padding=True, return_tensors="pt"))
    return time.perf_counter() - start


def row(name: str, folder: Path) -> list[str]:
    system, source = Path("results", name, "joint-plus-neural"), Path("results", name, f"common/{TEXTS[name]}.source")
    publish_model(system / "untuned", system / "runs/1/weights.json", model := folder / "model")
    every = list(read_lines(source))
    write_lines(many := folder / "many", lines := every[:: len(every) // LINES][:LINES])
    write_lines(few := folder / "few", lines[:: LINES // PEERS_LINES])
    write_lines(one := folder / "one", lines[:1])
    adika("translate", model, read=one)  # It may have to compile.
    start, whole = (adika("translate", model, read=path) for path in (one, many))
    words, fewer = (len(path.read_text().split()) for path in (many, few))
    peer = float(measure(__file__, model, few).output) * words / fewer
    seconds = whole.seconds - start.seconds
    figures = words / LINES, (LINES - 1) / seconds, peer / seconds, start.seconds
    return [Path(name).name, *(f"{own:.1f}" for own in figures), f"{whole.megabytes:.0f}"]


if __name__ == "__main__" and sys.argv[1:]:
    print(peer_seconds(Path(sys.argv[1]), list(read_lines(Path(sys.argv[2])))))
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="results") as scratch:
        rows = [row(name, Path(scratch, Path(name).name)) for name in TEXTS]
    publish("rescoring", ("direction", "words", "lines_a_second", "time_ratio", "start_seconds", "megabytes"), rows)
