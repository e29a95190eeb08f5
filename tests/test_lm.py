import gzip
import math
from collections import Counter
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from generators import sentences
from hypothesis import given
from hypothesis import strategies as st
from twins import log_probability, parse_arpa, run_probability

from adika.lm.model import score_phrases, word_numbers
from adika.lm.reading import read_model
from adika.support.errors import AdikaError
from adika.support.files import read_lines
from adika.support.hashing import hash_words

texts = st.lists(sentences("abcdefg", 0, 8), min_size=1, max_size=30).filter(any)


def arpa_lines(adika, write, text, *flags):
    with patch("adika.lm.estimate._BUCKET", 16 if len(text) < 100 else 1000):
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
        ("0\t<s>\t", "0.5\t<s>\t", "line 8: expected the logarithm"),
        ("\\data\\", "iARPA\n\n\\data\\", "line 1: not an ARPA file: .* iARPA; convert"),
        ("\\data\\", "qARPA 3 256 256 256\n\n\\data\\", "line 1: not an ARPA file: .* qARPA"),
        ("\\data\\", "", "line 1: no .data. line"),
        ("ngram 2=3", "ngram 2=4", "line 3: the header counts 4 2-grams, but the file lists 3"),
        ("ngram 3=2", "ngram 3=1", "line 4: the header counts 1 3-grams, but the file lists 2"),
        ("ngram 3=2", "ngram 3=2\nngram 4=1", "line 23: expected .4-grams:"),
        ("ngram 3=2\n", "", "line 17: expected .end."),
        ("ngram 2=3", "ngram 2=many", "line 3: expected ngram 2=COUNT"),
        ("\tb\t", "\ta\t", "line 11: this n-gram is listed already, on line 10"),
        ("\tb </s>\t", "\t<s> a\t", "line 1.: this n-gram is listed already, on line 1."),
    ],
)
def test_a_damaged_model_is_refused(adika, write, old, new, message):
    text = "\n".join(arpa_lines(adika, write, ["ab"], "--order", 3))
    with pytest.raises(AdikaError, match=message):
        read_model(write("lm.arpa", text.replace(old, new)))


def arpa_of(*orders):
    head = "".join(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(orders, 1))
    body = "".join(f"\n\\{n}-grams:\n" + "".join(f"{line}\n" for line in own) for n, own in enumerate(orders, 1))
    return f"\\data\\\n{head}{body}\n\\end\\\n"


MARKERS = ["-99\t<s>\t-0.5", "-1\t</s>"]
UNK, CAPITAL = ("-2\t<unk>\t-0.1", "-0.3\t<unk> </s>"), ("-3\t<UNK>\t-0.2", "-0.4\t<UNK> </s>")
# One Yoruba letter with a tone: composed, decomposed, and with its marks in the other order.
COMPOSED = "-2\t\u1ecd\u0301\t-0.1", "-0.3\t\u1ecd\u0301 </s>"
DECOMPOSED = "-3\to\u0323\u0301\t-0.2", "-0.4\to\u0323\u0301 </s>"
REORDERED = "-4\to\u0301\u0323\t-0.3", "-0.6\to\u0301\u0323 </s>"


@pytest.mark.parametrize(
    ("entries", "wanted", "as_kenlm"),
    [
        ([CAPITAL], -3.9, True),
        ([UNK, CAPITAL], -3.8, True),
        ([CAPITAL, UNK], -2.9, True),
        ([COMPOSED, DECOMPOSED], -2.8, True),
        ([DECOMPOSED, COMPOSED], -2.8, True),
        ([DECOMPOSED], -3.9, False),
        ([REORDERED, DECOMPOSED], -3.9, False),
        ([DECOMPOSED, REORDERED], -3.9, False),
    ],
)
def test_a_word_in_several_spellings_has_one_score(write, capsys, entries, wanted, as_kenlm):
    singles, pairs = zip(*entries, strict=True)
    path = write("lm.arpa", arpa_of([*MARKERS, *singles], [*pairs, "-1\t<s> </s>"]))
    for own in (path, write("lm.arpa.gz", gzip.compress(path.read_bytes()))):
        model = read_model(own)
        assert score(model, ["<s>", "\u1ecd\u0301", "</s>"]) / math.log(10) + 99 == pytest.approx(wanted, abs=1e-4)
        assert ("both composed and decomposed" in capsys.readouterr().err) == (
            DECOMPOSED in entries and len(entries) > 1
        )
    if as_kenlm:
        kenlm = pytest.importorskip("kenlm", reason="`make setup` installs KenLM")
        assert kenlm.Model(str(path)).score("\u1ecd\u0301") == pytest.approx(wanted)


def test_a_comment_may_come_first_and_the_longest_ngrams_never_back_off(write):
    text = arpa_of([*MARKERS, "-2\ta"], ["-0.25\t<s> a\t-7"]).replace("ngram 1=", "ngram  1=    ")
    model = read_model(write("lm.arpa", f"Data formats:\nngram 1=nr\n\\1-grams:\np_1 wd_1\n\n{text}"))
    assert score(model, ["<s>", "a", "</s>"]) / math.log(10) == pytest.approx(-100.25)
