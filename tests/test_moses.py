"""Against the real programs, in the folder that the environment variable MOSES names."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from running import snakemake

from adika.decode.options import COPIED, FIRST_TABLE
from adika.phrases.build import PHRASE_TABLE, REORDERING_TABLE, build_phrases
from adika.store.ini import read_configuration, write_configuration
from adika.support.files import read_json, read_lines, read_table, write_lines
from adika.text.tokeniser import Tokeniser
from adika.train.moses.decoder import _translation
from adika.train.moses.installation import PROGRAMS, workshop
from adika.train.moses.train import extract_with_moses, train_model

ODD = ["<", "<b>", "</b>", "&", "&lt;", "&amp;", "|", "|||", "a|b", "[", "[x]", "<s>", "<unk>", "null", "é"]
SETTINGS = {"parsers": {}, "systems": ["baseline", "joint-plus"], "tuning": {"runs": 1, "iterations": 2, "nbest": 30}}


@pytest.fixture(scope="module")
def moses():
    if "MOSES" not in os.environ:
        pytest.skip("needs a built Moses: set MOSES to its folder")
    return os.environ["MOSES"]


@pytest.fixture(scope="module")
def results(moses, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with blank")
    for side, line in (("source", "A | b <c> & [d]"), ("target", "none")):
        write_lines(folder / side, [line, "", "Last"])
    tests = {"news": [{"dataset": "demo", "source": "test.source", "target": "test.target"}]}
    tests["odd"] = [{"source": "source", "target": "target"}]
    snakemake(folder, engine="moses", moses=moses, test=tests, **SETTINGS)
    return folder / "results/demo"


def test_an_ini_has_the_arguments_of_the_first_format_which_moses_is_known_to_read(tmp_path):
    stored = Path(__file__).with_name("stored") / "1/model-joint-plus/moses.ini"
    write_configuration(tmp_path / "moses.ini", read_configuration(stored))
    ours, theirs = ([sorted(line.split()) for line in read_lines(path)] for path in (tmp_path / "moses.ini", stored))
    assert ours == theirs


def test_moses_segmentation_gives_each_word_its_phrase_and_marks_copies():
    found = _translation("x y |1-2| new |0-0| , |3-3| a&#124;b |4-4|", ["new", "b", "c", ",", "a|b"], {"x", "y", ","})
    assert found.words == ["x", "y", "new", ",", "a|b"]
    expected = [[1, 3, FIRST_TABLE]] * 2 + [[0, 1, COPIED], [3, 4, FIRST_TABLE], [4, 5, COPIED]]
    assert found.origins == [[*own, -1] for own in expected]


def test_what_moses_cannot_run_is_named_and_left_out(tmp_path, write):
    for path in PROGRAMS.values():
        write(f"moses/{path}", "").chmod(0o755)
    output = snakemake(tmp_path, "--dry-run", engine="moses", moses="moses", systems=["joint-plus"])
    assert "Moses cannot run the feature variants, " in output and "tuning.metric: mean" in output
    assert "tune_weights" in output and "learn_feature" not in output


def test_each_missing_program_is_named_before_any_job(tmp_path, write):
    for path in PROGRAMS.values():
        write(f"moses/{path}", "").chmod(0o755)
    for name in ("lmplz", "mert-moses.pl"):
        (tmp_path / "moses" / PROGRAMS[name]).unlink()
    output = snakemake(tmp_path, fails=True, engine="moses", moses="moses")
    assert "bin/lmplz" in output and "mert-moses.pl" in output and "bin/score" not in output
    assert "Traceback" not in output and not (tmp_path / "results").exists()


def test_both_engines_make_the_same_weighted_tables_of_words_that_are_moses_syntax(moses, tmp_path, write):
    rng = np.random.default_rng(0)
    source, target = (write(side, "".join(" ".join(line) + "\n" for line in rng.choice(ODD, (40, 3)))) for side in "fe")
    monolingual = [write("news", " ".join(ODD[:8] * 3 + ODD))] * 2
    thinning = {"seed": 1, "share": 1, "monolingual": {}}
    arguments = (
        [source, target, *monolingual],
        [Tokeniser({})] * 2,
        write("links", "0-1 1-0 2-2\n" * 40),
        3,
        True,
        thinning,
    )
    build_phrases(*arguments, tmp_path / "adika", 1)
    extract_with_moses(*arguments, moses, tmp_path / "moses", 2)
    for name, size in ((PHRASE_TABLE, 8), (REORDERING_TABLE, 6)):
        rows = ([line.split(" ||| ") for line in read_lines(tmp_path / engine / name)] for engine in ("adika", "moses"))
        ours, theirs = ({(f, e): list(map(float, scores.split())) for f, e, scores, *_ in own} for own in rows)
        assert ours.keys() == theirs.keys() and len(ours) > 100
        for pair, scores in ours.items():
            assert len(scores) == size and scores == pytest.approx(theirs[pair], rel=0.005)


def test_the_engine_fills_the_same_report_and_model_folder(adika, results):
    scores = {(row["system"], row["set"], row["metric"]): row["value"] for row in read_table(results / "scores.tsv")}
    assert float(scores["joint-plus", "news", "bleu"]) > float(scores["baseline", "news", "bleu"]) > 10
    assert "decoding are Moses" in (results / "report.html").read_text()
    trace = read_json(results / "joint-plus/runs/1/weights.json")["bleu"]
    assert max(trace) > trace[0]
    odd, blank, last = read_lines(results / "joint-plus/odd.hyp")
    assert sorted(odd.replace(" ", "")) == sorted("A|b<c>&[d]") and (blank, last) == ("", "Last")
    own = adika("translate", results / "joint-plus/model", "-i", results / "common/news.source")
    assert np.mean(np.array(own) == list(read_lines(results / "joint-plus/news.hyp"))) > 0.9


def require_the_same_scores(adika, moses, ini, text):
    """Both decoders find translations of the same model score, but for the odd error of search."""
    with text.open("rb") as stream:
        flags = "-v", "0", "-n-best-list", "-", "1", "-search-algorithm", "1", "-cube-pruning-pop-limit", "1000"
        command = [Path(moses, "bin/moses").resolve(), "-f", ini.name, *flags]
        theirs = subprocess.run(
            command, cwd=ini.parent, stdin=stream, capture_output=True, text=True, check=True
        ).stdout
    ours = adika("decode", "-f", ini, "--n-best", 1, "--pop-limit", 1000, "-i", text)
    scores = [[float(line.split("|||")[3]) for line in lines] for lines in (ours, theirs.splitlines())]
    assert len(ours) == 60 and np.mean(np.isclose(*scores, atol=0.002, rtol=1e-5)) > 0.95


@pytest.fixture
def text(results, write):
    lines = list(read_lines(results / "common/news.source"))[:60]
    return write("input", "".join(line.lower().replace(".", " .") + "\n" for line in lines))


def test_moses_decodes_a_model_that_adika_made(adika, moses, text, tmp_path):
    snakemake(tmp_path, "results/demo/joint-plus/model", **SETTINGS)
    require_the_same_scores(adika, moses, tmp_path / "results/demo/joint-plus/model/moses.ini", text)


def test_adika_decodes_a_model_that_moses_scripts_made(adika, moses, results, text):
    with workshop(moses) as own:
        for name, path in {"corpus.f": "common/train.source", "corpus.e": "common/train.target"}.items():
            lines = [line.lower() for line in read_lines(results / path)]
            write_lines(own.folder / name, lines[:-50] + [""] * 50)
            write_lines(own.folder / f"tune.{name[-1]}", lines[-50:])
        write_lines(own.folder / "links.given", list(read_lines(results / "baseline/links.txt"))[:-50] + [""] * 50)
        own.run("lmplz", "-o", 3, "-S", "100M", "--discount_fallback", read="corpus.e", write="lm.arpa")
        options = "-last-step", 9, "-reordering", "msd-bidirectional-fe", "-lm", f"0:3:{own.folder}/lm.arpa:8"
        ini = train_model(own, "made", 7, 1, *options) / "moses.ini"
        flags = f"--mertdir={own.path('mert').parent}", "--maximum-iterations=2"
        own.run("mert-moses.pl", own.folder / "tune.f", own.folder / "tune.e", own.path("moses"), ini, *flags)
        require_the_same_scores(adika, moses, own.folder / "mert-work/moses.ini", text)
