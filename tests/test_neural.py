"""Features with pretrained models. All but one test's are tiny, with random weights."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from generators import rngs
from hypothesis import given
from hypothesis import strategies as st
from running import snakemake

import adika as api
from adika.decode.features.encoder_lexicon import Taught
from adika.decode.features.rescoring import CausalLM
from adika.neural.hub import download, revision_of
from adika.neural.knowledge import CAUSAL, Verdict, examine, opened
from adika.store.ini import read_configuration, write_configuration
from adika.store.pretrained import verdicts_in, write_record
from adika.support.arrays import offsets_of, unit
from adika.support.config import defaults
from adika.support.errors import AdikaError
from adika.support.files import read_json, read_lines, read_table, write_json
from adika.support.stored import read_stored
from adika.train.features.encoder_lexicon import stretches
from adika.train.recipes import System

torch, transformers = map(pytest.importorskip, ("torch", "transformers"))

LETTERS = "abcdefgh"
TEXTS = ["a b c d e f g h", "a b h h d e f g h", "c b c d e f g h", "a b c d e f g", "a d e f g h", "a b c d e f g h a"]
TEXTS += TEXTS * 6
_SIZES = {"hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2, "max_position_embeddings": 40}
KINDS = {
    "GPT2LMHeadModel": {},
    "LlamaForCausalLM": {"intermediate_size": 32, "num_key_value_heads": 1},
    "BertModel": {"intermediate_size": 32},
    "RobertaModel": {"intermediate_size": 32},
}


def build(folder, kind, words=LETTERS, key=(), spread=0.1):
    """A word of the `key` has the vector of its translation."""
    numbers = {word: at for at, word in enumerate(["[CLS]", "[PAD]", "[UNK]", "[SEP]", "[MASK]", *words])}
    torch.manual_seed(0)
    maker, tokeniser = getattr(transformers, kind), transformers.BertTokenizer(numbers, bos_token="[CLS]")
    model = maker(maker.config_class(vocab_size=len(numbers), initializer_range=spread, **_SIZES, **KINDS[kind])).eval()
    vectors = model.requires_grad_(False).get_input_embeddings().weight
    for f, e in key:
        vectors[numbers[f]] = vectors[numbers[e]] = 10 * vectors[numbers[e]]
    for own in (model, tokeniser):
        own.save_pretrained(folder)
    return model, tokeniser


@pytest.mark.parametrize("kind", ["GPT2LMHeadModel", "LlamaForCausalLM"])
@pytest.mark.parametrize("after", [1, 100])
def test_an_edits_change_is_that_of_the_whole_models_probability_up_to_a_few_tokens_after_it(
    tmp_path, monkeypatch, kind, after
):
    model, tokeniser = build(tmp_path, kind)
    monkeypatch.setattr("adika.neural.causal.AFTER", after)

    def chances(text):
        ids = torch.tensor([[*tokeniser(text)["input_ids"][:-1], 0]])
        return model(ids).logits[0, :-1].log_softmax(1).gather(1, ids.T[1:]).ravel().numpy()

    expected = []
    for text in TEXTS:
        same = next(
            n for n in range(10) if text.split()[::-1][n : n + 1] != TEXTS[0].split()[::-1][n : n + 1] or n == 9
        )
        left = max(same + 1 - after, 0)
        expected.append(sum(chances(text)[: -left or None]) - sum(chances(TEXTS[0])[: -left or None]))
    # Of the tokens that are not on its shortlist, the sentence's own still count.
    judge = opened(CAUSAL, str(tmp_path), None, range(8))
    assert np.std(expected) > 1 and judge.changes(TEXTS).tolist() == pytest.approx(expected, abs=0.15)
    assert judge.changes(TEXTS[:2])[1] == pytest.approx(judge.changes(TEXTS)[1], abs=0.02)
    assert judge.changes(["a", "a " * 40]).tolist() == [0, 0] and judge.changes(["a"]).tolist() == [0]


@pytest.mark.parametrize("kind", ["BertModel", "RobertaModel"])
def test_an_edit_is_encoded_beside_the_rest_of_its_sentence_and_matched_with_the_source(tmp_path, kind):
    model, tokeniser = build(tmp_path, kind)
    model.encoder.layer = model.encoder.layer[:2]
    first = model.config.pad_token_id + 1 if kind == "RobertaModel" else 0

    def states(text, new=""):
        """The words of `new` stand in for the second and third, and the others do not see them."""
        trunk, added = tokeniser(text)["input_ids"], tokeniser(new)["input_ids"][1:-1]
        allowed = torch.ones(1, 1, *[len(trunk + added)] * 2, dtype=torch.bool)
        allowed[..., : len(trunk), len(trunk) :] = allowed[..., len(trunk) :, 2:4] = False
        places = first + torch.tensor([[*range(len(trunk)), *range(2, 2 + len(added))]])
        found = model(torch.tensor([trunk + added]), allowed, position_ids=places).last_hidden_state[0].numpy()
        found = unit(found - found[1 : len(trunk) - 1].mean(axis=0))
        return found[np.r_[1, 4 : len(trunk) - 1, len(trunk) : len(found)]] if new else found[1:-1]

    cosines = [states("a b c d", new) @ states("h g a f").T for new in ("", "h", "g f e")]
    expected = np.array([(own.max(axis=1).sum(), own.max(axis=0).sum()) for own in cosines])
    matcher = opened("encoder", str(tmp_path), None)
    found = matcher.changes("h g a f", ["a b c d", "a h d", "a g f e d"])
    assert np.abs(found[1:]).max() > 0.3 and found == pytest.approx(expected - expected[0], abs=0.03)
    assert not matcher.changes("", ["a", "b"]).any() and not matcher.changes("a " * 40, ["a", "b"]).any()


def test_an_encoder_is_no_causal_model(tmp_path):
    build(tmp_path, "BertModel")
    with pytest.raises(AdikaError, match="is no causal language model"):
        opened(CAUSAL, str(tmp_path), None)


def test_code_that_comes_with_a_model_is_not_run_whatever_standard_input_says(tmp_path, monkeypatch):
    build(tmp_path, "GPT2LMHeadModel")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    write_json(tmp_path / "config.json", {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}})
    monkeypatch.setattr("builtins.input", lambda _: "y")
    with pytest.raises(AdikaError, match="custom code"):
        opened(CAUSAL, str(tmp_path), None)
    assert not (tmp_path / "ran").exists()


@given(st.lists(st.integers(0, 60), min_size=1, max_size=5), rngs)
def test_each_wanted_word_is_read_twice_and_no_stretch_crosses_a_line(lengths, rng):
    offsets, wanted = offsets_of(np.array(lengths)), rng.random(30) < 0.3
    ids = rng.integers(30, size=offsets[-1])
    found = stretches(ids, offsets, wanted)
    read = [at for start, stop in found for at in range(start, stop)]
    counts, all_counts = (np.bincount(own, minlength=30) for own in (ids[read], ids))
    assert (counts >= np.minimum(all_counts, 2))[wanted].all() and len(set(read)) == len(read) <= 14 * wanted.sum()
    assert not [cut for cut in offsets for start, stop in found if start < cut < stop]


def with_causal(model, name, revision, weight):
    write_record(model, CausalLM, Verdict(name, revision, True, ""), range(5))
    own = read_configuration(model / "moses.ini")
    features = [
        *(feature for feature in own.features if not feature.pretrained),
        CausalLM((weight,), Path(CausalLM.file)),
    ]
    write_configuration(model / "moses.ini", replace(own, features=features))


def test_a_model_folder_keeps_to_its_revision_and_needs_no_model_that_has_no_weight(tiny, tmp_path, adika, write):
    build(folder := tmp_path / "causal", "GPT2LMHeadModel", ["the", "dog", "sees", "doctor", "nurse", "."], spread=1.0)
    lines = ["Mahita dokotera ny alika.", "", "Tia vary ny saka. [SEP]"]
    plain, text, revision = (
        api.Translator(tiny).translate(lines),
        write("lines", "\n".join(lines)),
        revision_of(str(folder), None),
    )
    with_causal(tiny, str(folder), revision, 50)
    found = [api.Translator(tiny, threads=threads).translate(lines) for threads in (1, 2)]
    assert found[0] == found[1] != plain and found[0][1] == ""
    (folder / "config.json").write_text((folder / "config.json").read_text() + " ")
    assert "has changed since training" in adika("translate", tiny, "-i", text, fails=True)
    shutil.rmtree(folder)
    message = adika("translate", tiny, "-i", text, fails=True)
    assert str(folder) in message and "translate without rescoring" in message
    with_causal(tiny, str(folder), revision, 0)
    assert adika("translate", tiny, "-i", text) == plain
    (tiny / CausalLM.file).write_text("{}")
    with pytest.raises(AdikaError, match=r"causal-lm\.json is damaged"):
        verdicts_in(tiny)


def test_a_recipe_changes_or_drops_one_model_and_keeps_the_rest():
    recipes = {"own": {"extends": "joint-plus-neural", "pretrained": {"causal-lm": "a/b", "encoder-match": None}}}
    system = System.named("own", defaults() | {"recipes": recipes})
    assert system.pretrained == {"encoder-lexicon": "sentence-transformers/LaBSE", "causal-lm": "a/b"}
    assert "encoder-match" not in system.features and {"causal-lm", "reverse-model", "names"} <= set(system.features)


def config_of(generated, **pretrained):
    sets = {
        name: [{side: str(generated / f"{name}.{side}") for side in ("source", "target")}]
        for name in ("train", "tune", "test")
    }
    return sets | {
        "experiment": "own",
        "languages": {"source": "f", "target": "e"},
        "test": {"news": sets["test"]},
        "monolingual": {
            own: [{"files": str(generated / f"monolingual.{own}"), "lines": 3000}] for own in ("source", "target")
        },
        "systems": ["neural", "baseline"],
        "recipes": {"neural": {"extends": "baseline", "features": ["reverse-model"], "pretrained": pretrained}},
        "tuning": {"runs": 1, "iterations": 4, "nbest": 30},
        "language_model": {"order": 3},
        "decoding_shards": 1,
    }


def test_a_missing_model_is_named_with_the_way_to_get_it_before_any_job(generated, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    output = snakemake(tmp_path, base=config_of(generated, **{"causal-lm": "no/such-model"}), fails=True)
    assert "`hf download no/such-model`" in output and "Traceback" not in output
    assert not [path for path in tmp_path.glob("results/**/*") if path.is_file()]


def test_a_run_uses_the_encoder_that_knows_the_languages_and_leaves_out_the_model_that_does_not(generated, tmp_path):
    key = [tuple(row.values()) for row in read_table(generated / "key.tsv")]
    words = list(dict.fromkeys([".", *(word for pair in key for word in pair)]))
    build(encoder := tmp_path / "encoder", "BertModel", words, key, spread=0.02)
    build(causal := tmp_path / "causal", "GPT2LMHeadModel", words)
    models = {"encoder-lexicon": "encoder", "encoder-match": "encoder", "causal-lm": "causal"}
    summary, out = snakemake(tmp_path, base=config_of(generated, **models)), tmp_path / "results/own"
    checked = (out / "check.txt").read_text()
    assert re.search(r"encoder-match: encoder .* is used.* adds about .* to translating", checked)
    assert re.search(r"causal-lm: causal .* is left out", checked)

    verdicts, ini = verdicts_in(model := out / "neural/model"), (out / "neural/model/moses.ini").read_text()
    assert verdicts["encoder-match"][:3] == (str(encoder), revision_of(str(encoder), None), True)
    assert "EncoderMatch" in ini and "ReverseModel" in ini and "CausalLM" not in ini
    shutil.rmtree(causal)
    sources = list(read_lines(generated / "test.source"))
    assert api.Translator(model).translate(sources[:9]) == list(read_lines(out / "neural/news.hyp"))[:9]

    source, target, seen, offered, _ = read_stored(model / "encoder-lexicon.npz", Taught)
    guesses = [(source.words[f], target.words[offered[f, 0]]) in key for f in np.flatnonzero(seen == 0)]
    assert len(guesses) > 20 and np.mean(guesses) > 0.9
    plain, neural = read_table(out / "table.tsv")
    assert (plain["Pretrained"], neural["System"], neural["Pretrained"]) == ("no", "neural", "yes")
    assert float(neural["Gain"]) > 5 and "may have read public test sets" in summary
    scores = read_json(out / "neural/runs/1/weights.json")["rescoring"]
    assert f"would have {scores['oracle']:.1f}" in (out / "report.html").read_text()


def test_a_real_model_knows_english_and_no_generated_language(generated):
    try:
        download(name := "distilbert/distilgpt2")
    except AdikaError:
        pytest.skip(f"needs {name}, which cannot be downloaded")
    people, deeds = ("my sister", "the old farmer", "our teacher"), ("went to", "came back from", "stayed in", "likes")
    english = [f"{who} {deed} the village last year".split() for who in people for deed in deeds]
    others = [own for line in read_lines(generated / "tune.source") if len(own := line[:-1].split()) > 5][
        : len(english)
    ]
    verdict, common = examine(CAUSAL, name, list(zip(others, english, strict=True)), 1)
    assert verdict.knows and re.fullmatch("[0-9a-f]{40}", verdict.revision)
    assert not examine(CAUSAL, name, list(zip(english, others, strict=True)), 1)[0].knows
    texts = ["She drank a cup of tea.", "She drank an cup of tea.", "She drank a cup of <|endoftext|>."]
    assert (opened(CAUSAL, name, verdict.revision, common).changes(texts)[1:] < 0).all()
