import itertools
from unittest.mock import patch

import numpy as np
import pytest
from generators import dense, rngs
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from adika.data.demo import generate_demo
from adika.decipher.ciphers.letters import letter_models
from adika.decipher.ciphers.passes import bigram_pass, trigram_pass
from adika.decipher.ciphers.words import best_paths
from adika.decipher.plain import bigram_model
from adika.decipher.slice import rank
from adika.support.files import read_lines, read_table


@given(rngs, st.integers(2, 5), st.sampled_from([2, 3]))
def test_forward_backward_equals_the_sum_over_all_plain_texts(rng, length, order):
    unigram, bigram, trigram = letter_models(rng.integers(4, size=30), 4)
    assert trigram.sum(axis=2) == pytest.approx(1) and bigram.sum(axis=1) == pytest.approx(1)
    cipher, t = rng.integers(3, size=length).astype(np.int32), rng.random((3, 4)).astype(np.float32)
    candidates = np.array([rng.permutation(4)[: 4 if order == 2 else 3] for _ in range(3)])
    expected, total = np.zeros((3, 4)), 0
    for plain in itertools.product(*candidates[cipher]):
        models = [unigram, bigram, *[(bigram, trigram)[order - 2]] * length]
        weight = np.prod(
            [models[j][plain[max(j + 1 - order, 0) : j + 1]] * t[f, plain[j]] for j, f in enumerate(cipher)]
        )
        np.add.at(expected, (cipher, plain), weight)
        total += weight
    counts = np.zeros((3, 4))
    if order == 2:
        log_likelihood = bigram_pass(cipher, t, unigram, bigram, counts)
    else:
        log_likelihood = trigram_pass(cipher, t, candidates, unigram[:, None] * bigram, trigram, counts)
    assert log_likelihood == pytest.approx(np.log(total), abs=1e-4)
    assert counts == pytest.approx(expected / total, abs=1e-4)


@given(rngs, st.integers(1, 5))
def test_viterbi_finds_the_likeliest_plain_text(rng, length):
    model = bigram_model(csr_array(rng.integers(3, size=(5, 5)).astype(float)))
    joint, unigram = dense(model), model.row_totals()
    cipher, t = rng.integers(3, size=length).astype(np.int32), rng.random((3, 3))
    candidates = np.array([rng.permutation(5)[:3] for _ in range(3)], np.int32)

    def probability(plain):
        channel = np.prod([t[f, list(candidates[f]).index(e)] for f, e in zip(cipher, plain, strict=True)])
        return channel * unigram[plain[0]] * np.prod([joint[a, b] / unigram[a] for a, b in itertools.pairwise(plain)])

    found = best_paths(cipher, np.array([0, 0, length]), candidates, t, rank(model, np.ones(5)), unigram)
    assert probability(found) == pytest.approx(max(map(probability, itertools.product(*candidates[cipher]))))


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cipher") / "demo"
    # Inflected forms are too rare for bigrams to tell apart.
    with patch.dict("adika.data.demo._DEMO", inflected=0):
        generate_demo(1, folder)
    return [line.lower().replace(".", " .") for line in read_lines(folder / "monolingual.target")]


@pytest.mark.parametrize(
    ("unit", "lines", "sample"), [("letter", 40, 2000), ("letter", 150, 2000), ("word", 8000, 12000)]
)
def test_a_cipher_is_solved_line_for_line(adika, write, tmp_path, language, unit, lines, sample):
    split = list if unit == "letter" else str.split
    plain = [split(line) for line in ["", *language[:lines], ""]]
    units = sorted({item for line in plain for item in line})
    key = dict(zip(units, map(str, np.random.default_rng(0).permutation(len(units))), strict=True))
    cipher = write("cipher", "".join(" ".join(key[item] for item in line) + "\n" for line in plain))
    files = "--plain", write("sample", "\n".join(language[-sample:])), "--cipher", cipher
    found = adika("decipher", *files, "--unit", unit, "--key", tmp_path / "key", "--curve", tmp_path / "curve")
    pairs = [pair for line, own in zip(plain, found, strict=True) for pair in zip(line, split(own), strict=True)]
    assert np.mean([wanted == got for wanted, got in pairs]) > 0.9
    assert np.mean([key.get(row["plain"]) == row["cipher"] for row in read_table(tmp_path / "key")]) > 0.8
    curve = [float(row["log_likelihood"]) for row in read_table(tmp_path / "curve")]
    assert curve[20] > curve[0]


@pytest.mark.parametrize("unit", ["letter", "word"])
def test_tiny_and_empty_inputs(adika, write, unit):
    sample, one, empty = write("sample", "a"), write("one", "7"), write("empty", "\n")
    assert adika("decipher", "--plain", sample, "--cipher", one, "--unit", unit) == ["a"]
    assert "empty holds no text" in adika("decipher", "--plain", empty, "--cipher", one, "--unit", unit, fails=True)


def test_too_many_letters_are_refused(adika, write):
    files = "--plain", write("sample", "".join(map(chr, range(0x4E00, 0x5000)))), "--cipher", write("cipher", "1 2")
    assert "512 distinct symbols, and the limit" in adika("decipher", *files, "--unit", "letter", fails=True)
