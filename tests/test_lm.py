import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from generators import sentences
from hypothesis import given
from hypothesis import strategies as st
from twins import log_probability, parse_arpa, run_probability

from adika.lm.model import read_model, score_phrases, word_numbers
from adika.support.errors import AdikaError
from adika.support.files import read_lines
from adika.support.scan import hash_words

texts = st.lists(sentences("abcdefg", 0, 8), min_size=1, max_size=30).filter(any)


def arpa_lines(adika, write, text, *flags):
    return adika("lm", *flags, "-i", write("text", "".join(" ".join(words) + "\n" for words in text)))


def score(model, words):
    return score_phrases(model, word_numbers(model, hash_words(words)), np.array([0, len(words)]))[0]


def kneser_ney(text, order):
    """p(n-gram's last word | the others), straight from Chen and Goodman."""
    wrapped = [("<s>", *words, "</s>") for words in text]
    raw = Counter(
        words[at : at + n] for words in wrapped for n in range(1, order + 1) for at in range(len(words) - n + 1)
    )
    before = Counter(gram[1:] for gram in raw)
    counts = {gram: raw[gram] if len(gram) == order or gram[0] == "<s>" else before[gram] for gram in raw}
    del counts["<s>",]

    @cache
    def discounts(length):
        n = Counter(count for gram, count in counts.items() if len(gram) == length)
        found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] if n[1] and n[k] else 0 for k in (1, 2, 3)]
        return [0, *found] if min(found) > 0 else [0, 0.5, 1, 1.5]

    @cache
    def probability(gram):
        if not gram:
            return 1 / (1 + sum(len(other) == 1 for other in counts))
        rivals = [count for other, count in counts.items() if other[:-1] == gram[:-1]]
        discount, own = discounts(len(gram)), counts.get(gram, 0)
        freed = sum(discount[min(count, 3)] for count in rivals)
        return (own - discount[min(own, 3)] + freed * probability(gram[1:])) / sum(rivals)

    return {gram: probability(gram) for gram in [*counts, ("<unk>",)]}


@given(texts, st.integers(1, 4))
def test_estimates_equal_the_textbook_formula(adika, write, text, order):
    arpa = parse_arpa(arpa_lines(adika, write, text, "--order", order))
    del arpa["<s>",]
    assert {gram: 10**value for gram, (value, _) in arpa.items()} == pytest.approx(kneser_ney(text, order), rel=1e-5)


@given(texts, sentences("abcz"), st.sampled_from(["", "0,0,1", "0,1,2"]))
def test_each_history_gives_a_distribution_pruned_or_not(adika, write, text, history, prune):
    arpa = parse_arpa(arpa_lines(adika, write, text, "--order", 4, "--prune", prune))
    words = [gram[0] for gram in arpa if len(gram) == 1 and gram != ("<s>",)]
    assert sum(math.exp(log_probability(arpa, ["<s>", *history], word)) for word in words) == pytest.approx(1, rel=1e-4)


@given(texts, sentences("abcz", 0, 9), st.integers(1, 5), st.sampled_from(["", "0,1"]))
def test_the_automaton_equals_backing_off(adika, write, text, words, order, prune):
    lines = arpa_lines(adika, write, text, "--order", order, "--prune", prune if order > 1 else "")
    model, arpa = read_model(write("lm.arpa", "\n".join(lines))), parse_arpa(lines)
    for sentence in (words, ["<s>", *words, "</s>"], ["<s>", *text[0], *words]):
        assert score(model, sentence) == pytest.approx(run_probability(arpa, sentence), rel=1e-5)


def test_the_model_equals_lmplz(adika, small):
    ours, theirs = (
        parse_arpa(adika("lm", "--order", 3, "-i", small / "lm.en")),
        parse_arpa(read_lines(small / "lm.arpa.gz")),
    )
    assert ours.keys() == theirs.keys()
    assert np.abs([np.subtract(ours[gram], theirs[gram]) for gram in ours]).max() < 0.001


def test_kenlm_reads_a_pruned_model_and_agrees(adika, write):
    kenlm = pytest.importorskip("kenlm", reason="`make setup` installs KenLM")
    text = [[f"w{word}" for word in words] for words in np.random.default_rng(0).zipf(1.5, (600, 9))]
    path = write("lm.arpa", "\n".join(arpa_lines(adika, write, text[:500], "--prune", "0,0,1")) + "\n")
    ours, theirs = read_model(path), kenlm.Model(str(path))
    for words in text[450:]:
        assert score(ours, ["<s>", *words, "</s>"]) == pytest.approx(
            theirs.score(" ".join(words)) * math.log(10), rel=1e-5
        )


def test_markers_in_the_text_stay_words(adika, write):
    arpa = parse_arpa(arpa_lines(adika, write, [["a", "<s>", "<unk>"]], "--order", 2))
    assert ("&lt;s&gt;", "&lt;unk&gt;") in arpa
    assert ("a", "<s>") not in arpa


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\end\\", "", "no .end. line"),
        ("\t<s> a\t", "\t<s> q\t", "line 14: a word of this n-gram is not among"),
        ("\t<s> a\t", "\tb a\t", "line 19: the file does not list this n-gram's context"),
        ("0\t<s>\t", "zero\t<s>\t", "line 8: expected a number, found 'zero'"),
    ],
)
def test_a_damaged_model_is_refused(adika, write, old, new, message):
    text = "\n".join(arpa_lines(adika, write, ["ab"], "--order", 3))
    with pytest.raises(AdikaError, match=message):
        read_model(write("lm.arpa", text.replace(old, new)))
