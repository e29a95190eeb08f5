"""Kept runs, and what is said of the difference between two."""

import re

import pytest
import sacrebleu

from adika.evaluate.changes import record_run
from adika.store.history import kept_runs

RIGHT = [f"the cat sat on mat {number} today" for number in range(40)]
WRONG = [line.replace("cat", "dog") for line in RIGHT]


@pytest.fixture
def run(write, tmp_path):
    """Finish a run whose systems give these lines."""

    def finish(systems, references=RIGHT, bitext="the cat\n" * 3, **config):
        texts = {"common/{}.source": [f"source {number}" for number in range(40)], "common/{}.target": references}
        for name, lines in systems.items():
            texts |= {f"{name}/{{}}.hyp": lines, f"{name}/runs/1/{{}}.hyp": lines}
        files = [write(f"x/{name.format('news')}", "\n".join(lines)) for name, lines in texts.items()]
        config |= {"languages": {"target": "en"}, "tuning": {"runs": 1}, "headline": "bleu-cased"}
        about = {"config": config | {"seed": 1, "resamples": 200}, "systems": list(systems), "sets": ["tune", "news"]}
        train = [write(f"x/common/train.{side}", bitext) for side in ("source", "target")]
        record_run(about, write("x/scores.tsv", str(systems)), files, train, [], tmp_path / "x/changes.json")
        return tmp_path / "x"

    return finish


def test_a_comparison_names_the_setting_the_text_the_gain_and_the_words(adika, run):
    run({"own": WRONG}, bitext="a\n", alpha=1)
    text = "\n".join(adika("compare", run({"own": RIGHT}, alpha=2)))
    was = sacrebleu.corpus_bleu(WRONG, [RIGHT]).score
    for pattern in (
        r"alpha +1 +2",
        r"text train.target +1 lines, sum \w+ +3 lines",
        rf"own +Cased BLEU +better +{was:.2f} +100.00 +\+{100 - was:.2f}",
        r"2 to 4 +80 +66.7 +100.0 +\+33.3",
        r"cat +40 +0.0 of 0.0 +40.0 of 40.0 +\+40.0",
        r"dog +0 +0.0 of 40.0 +0.0 of 0.0 +\+40.0",
        r"  before +the dog sat.*\n  after +the cat sat",
    ):
        assert re.search(f"^{pattern}", text, re.MULTILINE), pattern
    assert not re.search("^(sat|seed) ", text, re.MULTILINE)


def test_a_run_is_kept_once_and_no_later_run_changes_it(adika, run):
    for lines in (WRONG, WRONG, RIGHT, WRONG):
        folder = run({"own": lines})
    assert [own.published("own", ["news"]) for own in kept_runs(folder)] == [WRONG, RIGHT, WRONG]
    assert "worse" in "".join(adika("compare", folder))
    assert "No translation changed for own" in "".join(adika("compare", folder / "history/1", folder))


def test_scores_on_other_references_are_not_compared(adika, run):
    run({"own": WRONG})
    text = "\n".join(adika("compare", run({"own": WRONG}, references=WRONG)))
    assert "no test set in common" in text and "BLEU" not in text


def test_two_systems_of_one_run_are_compared_and_their_text_stays_text(adika, run, tmp_path):
    folder = run({"a": [f"\x1b[2J{line}" for line in WRONG], "b": RIGHT})
    text = "\n".join(adika("compare", folder, "--systems", "a", "b"))
    assert re.search("a to b +Cased BLEU +better", text) and "[2J" in text and "\x1b" not in text
    assert "only one run" in adika("compare", folder, fails=True)
    assert "unknown system 'c'" in adika("compare", folder, "--systems", "a", "c", fails=True)
    assert "no finished run" in adika("compare", tmp_path, fails=True)
