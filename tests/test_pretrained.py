"""Encoders of other makes, their revisions, and where the workflow downloads. Each model has random weights."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import sentencepiece
from running import ROOT, snakemake

import adika as api
from adika.align.encoder import Encoder
from adika.support.errors import AdikaError
from adika.support.files import read_json, write_json, write_lines

torch, transformers = map(pytest.importorskip, ("torch", "transformers"))

WORDS = ["a", "b", "c", "x", "y", "z"]
PAIRS = [("a b", "a b"), ("b c", "b c"), ("c a", "c a")]
NEW = [("c b a", "a b c")]
_BART = {"d_model": 16, "encoder_layers": 2, "decoder_layers": 2, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
_T5 = {"d_model": 16, "d_kv": 8, "d_ff": 8, "num_layers": 2, "num_heads": 2}
_BERT = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}


def bert_tokeniser(_):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    return transformers.BertTokenizer({word: number for number, word in enumerate(words)})


def t5_tokeniser(_):
    """It marks only a sentence's end."""
    pieces = ["<pad>", "</s>", "<unk>", "▁", *(f"▁{word}" for word in WORDS)]
    return transformers.T5Tokenizer([(piece, -1.0) for piece in pieces], extra_ids=0)


def bart_tokeniser(_):
    """A word after a blank is another token."""
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *WORDS, *(f"Ġ{word}" for word in WORDS)]
    numbers = {piece: number for number, piece in enumerate(pieces)}
    return transformers.BartTokenizer(numbers, [("Ġ", word) for word in WORDS], add_prefix_space=False)


def m2m_tokeniser(folder):
    """It cannot say which word a token is from."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(WORDS), model_prefix=folder / "made", model_type="word", vocab_size=9, minloglevel=2
    )
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in WORDS)]
    write_json(folder / "made.json", {piece: number for number, piece in enumerate(pieces)})
    return transformers.M2M100Tokenizer(str(folder / "made.json"), str(folder / "made.model"))


KINDS = {
    "BertModel": (_BERT, bert_tokeniser),
    "BertForMaskedLM": (_BERT, bert_tokeniser),
    "T5ForConditionalGeneration": (_T5, t5_tokeniser),
    "T5EncoderModel": (_T5, t5_tokeniser),
    "BartForConditionalGeneration": (_BART, bart_tokeniser),
    "M2M100ForConditionalGeneration": (_BART, m2m_tokeniser),
}


def build(folder, kind="BertModel", dtype="float32", seed=0):
    (sizes, tokeniser), maker = KINDS[kind], getattr(transformers, kind)
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    model = maker(maker.config_class(vocab_size=128, **sizes)).eval().to(getattr(torch, dtype))
    model.save_pretrained(folder)
    (tokeniser := tokeniser(folder)).save_pretrained(folder)
    return model.float(), tokeniser


@pytest.mark.parametrize(
    ("kind", "dtype"), [*((kind, "float32") for kind in KINDS), ("BertModel", "bfloat16"), ("BertModel", "float16")]
)
def test_the_vectors_are_those_of_the_models_own_encoder_in_32_bits(tmp_path, kind, dtype):
    model, tokeniser = build(tmp_path, kind, dtype)
    inputs = tokeniser(" c a b", return_tensors="pt", return_special_tokens_mask=True)
    unmarked = inputs.pop("special_tokens_mask")[0] == 0
    encoder = model.base_model if kind.startswith("Bert") else model.get_encoder()
    expected = encoder(**inputs).last_hidden_state[0, unmarked].detach().numpy()
    found, _ = Encoder(str(tmp_path), 2, 1).encode([["c", "a", "b"], WORDS])
    assert found.words.tolist() == [0, 1, 2] and found.vectors.dtype == np.float32
    assert found.vectors == pytest.approx(expected, abs=1e-4)
    [middle] = Encoder(str(tmp_path), None, 1).encode([["c", "a", "b"]])
    assert middle.vectors.shape == expected.shape and not np.allclose(middle.vectors, expected, atol=1e-6)


def configured(**changes):
    return lambda folder: write_json(folder / "config.json", read_json(folder / "config.json") | changes)


def with_a_further_weight(folder):
    model = transformers.BertModel.from_pretrained(folder)
    model.encoder.layer[0].attention.self.distance_embedding = torch.nn.Embedding(3, 16)
    model.save_pretrained(folder)


def with_few_words(folder):
    transformers.BertModel(transformers.BertConfig(vocab_size=8, **_BERT)).save_pretrained(folder)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (configured(num_hidden_layers=6), r"do not fit its architecture, bert: encoder\.layer\.2\.\S+ is missing"),
        (configured(model_type="distilbert", dim=16, n_heads=1), "do not fit its architecture, distilbert"),
        (configured(intermediate_size=4), r"do not fit its architecture, bert: \S+ has another shape"),
        (with_a_further_weight, r"distance_embedding\.weight has no place"),
        (with_few_words, "has 11 tokens, and its weights are for 8"),
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "has no tokeniser"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "can be read"),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(tmp_path, damage, cause):
    build(tmp_path)
    damage(tmp_path)
    with pytest.raises(AdikaError, match=cause):
        Encoder(str(tmp_path), None, 1)


def test_a_saved_aligner_refuses_a_folder_that_has_changed(tmp_path):
    build(folder := tmp_path / "encoder")
    (trained := api.Aligner.train(PAIRS, encoder=folder)).save(kept := tmp_path / "kept")
    expected = trained.details(NEW)
    build(folder, seed=1)
    with pytest.raises(AdikaError, match="has changed since training"):
        api.Aligner.load(kept).details(NEW)
    build(folder)
    assert api.Aligner.load(kept).details(NEW) == expected
    manifest = read_json(kept / "aligner.json")
    del manifest["recipe"]["encoder_revision"]
    write_json(kept / "aligner.json", manifest)
    assert api.Aligner.load(kept).details(NEW) == expected


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Put a new commit of the model `some/model` in a cache of the hub, which stays out of reach."""
    for name, value in {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}.items():
        monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv(name, value)

    def commit(seed):
        repository, name = tmp_path / "hub/models--some--model", str(seed) * 40
        build(repository / "snapshots" / name, seed=seed)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs/main").write_text(name)
        return repository / "snapshots" / name

    return commit


def test_a_saved_aligner_keeps_to_its_commit_of_a_hub_model(publish, tmp_path):
    first = publish(1)
    (trained := api.Aligner.train(PAIRS, encoder="some/model")).save(kept := tmp_path / "kept")
    publish(2)
    assert api.Aligner.load(kept).details(NEW) == trained.details(NEW)
    assert api.Aligner.train(PAIRS, encoder="some/model").details(NEW) != trained.details(NEW)
    shutil.rmtree(first)
    with pytest.raises(AdikaError, match=f"some/model at revision {first.name}"):
        api.Aligner.load(kept).details(NEW)


def config_with(folder, encoder):
    for side in ("source", "target"):
        write_lines(folder / side, (pair[0] for pair in PAIRS))
        write_lines(folder / f"held.{side}", ["x y z"])
    held = [{"source": "held.source", "target": "held.target"}]
    return {
        "experiment": "own",
        "languages": {"source": "f", "target": "e"},
        "train": [{"source": "source", "target": "target"}],
        "tune": held,
        "test": {"news": held},
        "systems": ["encoded"],
        "recipes": {"encoded": {"extends": "joint-plus", "encoder": encoder}},
    }


def test_the_workflow_trains_from_its_own_copy_of_a_hub_model(publish, tmp_path):
    publish(1)
    config = config_with(tmp_path, "some/model")
    snakemake(tmp_path, "data/encoders/some/model", base=config)
    shutil.rmtree(tmp_path / "hub")
    output = snakemake(tmp_path, "results/own/encoded/links.txt", "--verbose", base=config)
    assert "trust in the encoder" in output and "fetch_encoder" not in output


def test_the_workflow_notices_a_changed_encoder_folder_whatever_its_dates(tmp_path):
    def job(seed):
        build(tmp_path / "encoder", seed=seed)
        for path in (tmp_path / "encoder").iterdir():
            os.utime(path, (1e9, 1e9))
        planned = snakemake(tmp_path, "results/own/encoded/links.txt", "-np", base=config_with(tmp_path, "encoder"))
        return re.search(r'\{"stage": "train\.systems:train_system".*\}', planned)[0]

    assert job(1) == job(1) != job(2)


def test_an_encoder_that_is_no_folder_and_no_name_stops_the_workflow(tmp_path):
    assert "../lost is no folder" in snakemake(tmp_path, "-n", base=config_with(tmp_path, "../lost"), fails=True)


@pytest.mark.parametrize("paired", [False, True])
def test_just_the_rules_that_download_stay_off_a_clusters_nodes(tmp_path, paired):
    config = config_with(tmp_path, "some/model") | ({"pairs": {"one": {}}} if paired else {})
    write_json(tmp_path / "config.yaml", config)
    probe = f"""include: {str(ROOT / "Snakefile")!r}
from unittest.mock import patch
with patch.object(type(workflow), "local_exec", False):
    print(*(own.name for own in workflow.rules if own.shellcmd and workflow.is_local(own)))
"""
    (tmp_path / "Snakefile").write_text(probe)
    listed = subprocess.check_output([sys.executable, "-m", "snakemake", "--list-rules"], cwd=tmp_path, text=True)
    local = set(listed.partition("\n")[0].split())
    assert local == {"download_dataset", "fetch_url", "fetch_encoder", "one_" * paired + "name_parser"}
