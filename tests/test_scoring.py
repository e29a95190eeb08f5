"""The scoring commands, gold links and dictionaries."""

import subprocess
import sys

import numpy as np
import pytest
import sacrebleu
from click.testing import CliRunner

from adika.align.gold import prepare_gold
from adika.cli.main import main
from adika.data.dictionaries import read_dictionary
from adika.data.prepare import prepare_set
from adika.evaluate.scores import choose_run
from adika.evaluate.words import dictionary_ranks
from adika.formats.lexicon import Entry
from adika.support.errors import FileError
from adika.train.tuning.bleu_tokens import bleu_tokeniser

FOUND = "0-0 1-1 2-2 2-3\n\n0-1\n"
# |A| = 5, |S| = 4, |A ∩ S| = 2, |A ∩ P| = 3
SCORES = ["metric\tvalue", "precision\t60.00", "recall\t50.00", "f1\t54.55", "aer\t44.44"]


@pytest.mark.parametrize(
    "gold",
    [
        "0-0 1?1 2-1\n0-0\n0-1 3p3\n",
        "\ufeff0-0\t1p1  2-1 0-0\r\n0-0\r\n0-1 3?3",
        "0001 1 1 S\n0001 2 2 P\n1 3 2\n\n2 1 1 S 0.5\n2 0 2 S\n3 1 2 1.0\n3 4 4 P\n",
        "103 1 2\n101 1 1\n101 2 2 P\n101 3 2\n102 1 1\n",
    ],
)
def test_each_format_gives_och_and_neys_scores(adika, write, gold):
    assert adika("score-links", write("found", FOUND), "--gold", write("gold", gold)) == SCORES
    assert "f1\t100.00" in adika("score-links", write("same", gold), "--gold", write("gold", gold))


def written(sentences):
    return "".join(" ".join(f"{i}-{j}" for i, j in links) + "\n" for links in sentences)


@pytest.mark.parametrize(
    ("change", "flags", "words"),
    [
        (lambda i, j: (i + 1, j + 1), ["--gold-from-1"], "looks 1-based;"),
        (lambda i, j: (j, i), ["--gold-reversed"], "looks reversed"),
        (lambda i, j: (j + 1, i + 1), ["--gold-from-1", "--gold-reversed"], "looks 1-based and reversed"),
    ],
)
def test_gold_in_another_convention_gets_a_message_and_not_a_low_score(adika, write, change, flags, words):
    rng = np.random.default_rng(0)
    gold = [[(i, i + i // 3) for i in range(9)] for _ in range(20)]
    found = write("found", written([[link for link in links if rng.random() < 0.7] for links in gold]))
    changed = write("changed", written([[change(*link) for link in links] for links in gold]))
    text = write("text", ("f " * 9 + "||| " + "e " * 11 + "\n") * 20)
    for more in ([], ["-i", text]):
        message = adika("score-links", found, "--gold", changed, *more, fails=True)
        assert words in message and all(flag in message for flag in flags)
        right = adika("score-links", found, "--gold", write("gold", written(gold)), *more)
        assert adika("score-links", found, "--gold", changed, *flags, *more) == right
    assert adika("score-links", found, "--gold", changed, "--as-is") != right


@pytest.mark.parametrize(
    ("found", "gold", "message"),
    [
        ("0-0\n0-5\n", "0-0\n0-0\n", "found, line 2: the link 0-5 is outside"),
        ("0-0\n0-0\n", "1 1 1\n\n2 9 9\n", "gold, line 3: the link 8-8 is outside"),
        ("0-0\n0:1\n", "0-0\n0-0\n", "found, line 2: expected a link"),
        ("0-0\n0-0\n", "0-0\n", "found, line 2: no matching line"),
        ("0-0\n0-0\n", "1 1 1\n2 1 x\n", "gold, line 2: expected NAACL"),
        ("0-0\n0-0\n", "1 1 1\n7 1 1\n", "has sentences 1 to 7"),
        ("0-0\n0-0\n", "0?0\n\n", "no sure link"),
    ],
)
def test_faulty_links_are_named(adika, write, found, gold, message):
    files = write("found", found), "--gold", write("gold", gold), "-i", write("text", "a b ||| c d\n" * 2)
    assert message in adika("score-links", *files, fails=True)


def test_gold_columns_are_turned_source_first(write, tmp_path):
    parts = [{"folder": str(tmp_path), "name": "own", "files": "gold", "columns": ["target", "source", "links"]}]
    outs = [tmp_path / name for name in ("source", "target", "out")]
    write("gold", "one\tuno\xa0dos tres\t0-0 0?1\n\n")
    prepare_set(parts, *outs[:2])
    prepare_gold(parts, *outs)
    assert [path.read_text() for path in outs] == ["uno\xa0dos tres\n\n", "one\n\n", "0-0 1?0\n\n"]
    write("gold", "one\tuno\xa0dos tres\t1-0\n\n")
    with pytest.raises(FileError, match=r"gold, line 1: .* outside"):
        prepare_gold(parts, *outs)
    write("gold", "one uno 0-0")
    with pytest.raises(FileError, match="gold, line 1: expected 3 columns"):
        prepare_set(parts, *outs[:2])


def test_score_compares_files_with_the_first(adika, write):
    rng = np.random.default_rng(0)
    lines = [" ".join(rng.choice(list("abcdefg"), 12)) for _ in range(60)]
    damaged = [line.replace("a", "x") for line in lines]
    reference, worse = write("reference", "\n".join(lines)), write("worse", "\r\n".join(damaged))
    rows = [line.split("\t") for line in adika("score", "-r", reference, worse, reference, worse)]
    base, better, same = (row for row in rows if row[2] == "bleu")
    assert float(base[3]) == pytest.approx(sacrebleu.corpus_bleu(damaged, [lines]).score, abs=0.006)
    assert (base[6], better[3], same[6]) == ("", "100.00", "1.0000") and float(better[6]) < 0.001
    mean = adika("score", "-r", reference, "--runs", 2, worse, reference)[1].split("\t")[3]
    assert float(mean) == pytest.approx((float(base[3]) + 100) / 2, abs=0.011)
    assert "no matching line" in adika("score", "-r", reference, write("short", "a\n"), fails=True)


CHINESE = "我们今天在北京的大学里学习 Python。", "我们明天在北京的大学里学习 python。"


@pytest.mark.parametrize("flags", [["--language", "zho_Hans"], []])
def test_chinese_is_scored_as_sacrebleu_scores_it(write, flags):
    files = "-r", str(write("reference", CHINESE[0])), str(write("found", CHINESE[1]))
    done = CliRunner().invoke(main, ["score", *flags, *files])
    rows = {row[2]: row[3] for row in map(str.split, done.stdout.splitlines())}
    wanted = {"bleu": sacrebleu.BLEU(lowercase=True, trg_lang="zh"), "bleu-cased": sacrebleu.BLEU(trg_lang="zh")}
    for name, metric in (wanted | {"chrf-cased": sacrebleu.CHRF()}).items():
        assert rows[name] == f"{metric.corpus_score(CHINESE[1:], [CHINESE[:1]]).score:.2f}"
        assert f"{name}: {metric.get_signature()}" in done.stderr
    assert ("By its script" in done.stderr) == (not flags)


def test_the_median_run_is_chosen_by_the_languages_own_bleu(write, tmp_path, monkeypatch):
    monkeypatch.setattr("adika.evaluate.scores.publish_model", lambda *_: None)
    runs = [write(f"run{kept}", CHINESE[0][:kept]) for kept in (5, 12, 8)]
    out, reference = tmp_path / "out", write("reference", CHINESE[0])
    choose_run(runs, reference, runs, runs, runs, [], [out], tmp_path / "pieces", tmp_path / "model", ["en", "zh"])
    assert out.read_text() == CHINESE[0][:8]


def test_a_code_in_any_form_picks_the_tokeniser():
    assert set(map(bleu_tokeniser, ["zh", "ZH", "zho", "zh-CN", "zh_TW", "zho_Hans", "cmn", "yue-Hant-HK"])) == {"zh"}
    assert set(map(bleu_tokeniser, ["", "en", "kok", "jav", "zha", "zh-Latn", "target"])) == {None}
    assert bleu_tokeniser("target", ["The word 北京 is a name.", ""]) is None


@pytest.mark.parametrize(
    ("code", "longer", "text"),
    [("ja", "jpn_Jpan", "私は東京の大学で学びます。"), ("ko", "kor", "나는 서울에서 공부한다.")],
)
def test_without_mecab_characters_are_scored_and_that_is_said(monkeypatch, capsys, code, longer, text):
    monkeypatch.setattr(f"sacrebleu.tokenizers.tokenizer_{code}_mecab.MeCab", None)
    assert bleu_tokeniser(longer) == bleu_tokeniser("", [text]) == "char"
    assert capsys.readouterr().err.count(f"pip install 'sacrebleu[{code}]'") == 2
    monkeypatch.setattr(
        f"sacrebleu.tokenizers.tokenizer_{code}_mecab.Tokenizer{code.title()}Mecab.__init__", lambda _: None
    )
    monkeypatch.setattr(f"sacrebleu.tokenizers.tokenizer_{code}_mecab.Tokenizer{code.title()}Mecab.signature", str)
    assert bleu_tokeniser(longer) == f"{code}-mecab"


def test_another_script_without_blanks_gets_a_warning(write):
    thai = str(write("thai", "ฉันเรียนอยู่ที่มหาวิทยาลัยในกรุงเทพ"))
    assert "go by chrF" in CliRunner().invoke(main, ["score", "-r", thai, thai]).stderr


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("pairs", "Alika\tdog\nalika  hound\n\nalika\thot dog\nbus bus\n"),
        ("hunalign", "dog @ Alika\nhound @ alika\nhot dog @ alika\nbus @ bus"),
        ("glosses", '{"alika": {"fr": "chien", "en": "dog (a, big),hound, hot dog"}, "bus": {"en": ""}}'),
    ],
)
def test_dictionaries_give_one_word_translations(write, tmp_path, kind, content):
    write("words", content)
    dictionary = read_dictionary(
        [{"folder": str(tmp_path), "name": "", "files": "words", "format": kind, "languages": ["mg", "en"]}]
    )
    assert dictionary == {"alika": {"dog", "hound"}}
    lexicon = [Entry("alika", target, 0, 0, 0) for target in ("alika", "cat", "hound", "dog")]
    assert dictionary_ranks(lexicon, dictionary) == {"alika": 2}


def test_links_are_read_from_a_pipe(write):
    command = [sys.executable, "-m", "adika", "score-links", "--gold", write("gold", FOUND)]
    assert "f1\t100.00" in subprocess.run(command, input=FOUND, capture_output=True, text=True).stdout
