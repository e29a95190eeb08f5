"""Training and running parsers, on the generated languages."""

from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from adika.data.demo import generate_demo
from adika.support.errors import AdikaError
from adika.syntax.annotate import load_parser, parse_file
from adika.syntax.conllu import read_trees
from adika.syntax.stock import name_parser
from adika.syntax.train import train_parser
from adika.syntax.trees import as_arrays
from adika.text.arrays import encode


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees") / "demo"
    generate_demo(1, folder)
    train_parser([folder / "train.source.conllu"], [], 100_000, 60, 1, folder / "parser")
    return folder


def test_a_parser_learns_the_generated_grammar(data):
    text, gold = as_arrays(read_trees(data / "test.source.conllu"))
    found = load_parser(data / "parser")(text)
    assert np.mean((found.heads == gold.heads) & (found.labels == gold.labels)) > 0.85


def test_stanzas_own_pipeline_loads_the_models_and_agrees(data, tmp_path):
    options = {
        "lang": "en",
        "dir": str(tmp_path),
        "download_method": None,
        "allow_unknown_language": True,
        "processors": "tokenize,pos,lemma,depparse",
        "lemma_use_identity": True,
        "pos_model_path": str(data / "parser/tagger.pt"),
        "depparse_model_path": str(data / "parser/parser.pt"),
    }
    (tmp_path / "resources.json").write_text("{}")
    name_parser(options, tmp_path / "named")
    text, _ = as_arrays(read_trees(data / "test.source.conllu"))
    for stock, own in zip(load_parser(tmp_path / "named")(text), load_parser(data / "parser")(text), strict=True):
        assert np.mean(stock == own) > 0.99
    with pytest.raises(AdikaError, match="Stanza could not load"):
        name_parser(options | {"pos_model_path": str(tmp_path / "none.pt")}, tmp_path / "broken")


@pytest.mark.parametrize("given", [{}, {"download_method": "download_resources"}])
def test_a_stock_model_is_downloaded_when_it_is_named_and_never_when_it_parses(tmp_path, monkeypatch, given):
    monkeypatch.setattr("stanza.Pipeline", pipeline := Mock())
    name_parser({"lang": "en"} | given, tmp_path / "named")
    load_parser(tmp_path / "named")(encode([]))
    naming, parsing = (call.kwargs.get("download_method", "default") for call in pipeline.call_args_list)
    assert naming and parsing is None


def test_long_and_odd_sentences_keep_their_words(data, write, tmp_path):
    lines = ["x " * 320, "# _ @?@ é"]
    parse_file(data / "parser", write("text", "\n".join(lines)), tmp_path / "out")
    assert [[word.form for word in tree] for tree in read_trees(tmp_path / "out")] == [line.split() for line in lines]
    assert len(load_parser(data / "parser")(encode([])).heads) == 0


def test_a_disk_that_fills_while_the_models_are_saved_leaves_no_parser(data, tmp_path, monkeypatch):
    def save(_, path, **options):
        Path(path).write_bytes((data / "parser" / Path(path).name).read_bytes()[:-100])
        raise OSError

    monkeypatch.setattr("torch.save", save)
    with pytest.raises(AdikaError, match="the disk may be full"):
        train_parser([data / "test.source.conllu"], [], 100, 1, 1, tmp_path / "parser")
    assert not list(tmp_path.iterdir())
