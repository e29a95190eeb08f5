import numpy as np
import pytest
import sacrebleu

from adika.evaluate.bootstrap import interval, p_value, resample
from adika.evaluate.scores import score_systems
from adika.evaluate.verdicts import verdict, verdicts
from adika.evaluate.words import hits, top_candidates, trials
from adika.support.files import read_table
from adika.systems.lexicon import Entry


def compare(system, baseline, seed=0):
    """Arrays are [runs, sentences] of scores, which are averaged."""
    rows = {name: np.stack([scores, np.ones_like(scores)], axis=2) for name, scores in (("a", system), ("b", baseline))}
    return resample(rows, lambda totals: totals[0] / totals[1], 300, seed).values()


def test_pairing_finds_a_small_steady_gain_among_very_different_sentences():
    rng = np.random.default_rng(0)
    baseline = rng.normal(50, 20, (1, 200))
    better, worse = compare(baseline + rng.normal(0.5, 0.5, 200), baseline)
    assert interval(better.samples)[0] < worse.value
    assert p_value(better, worse) < 0.01


def test_a_gain_from_one_lucky_run_is_not_significant():
    baseline = np.random.default_rng(0).normal(50, 20, (1, 200)).repeat(3, axis=0)
    assert p_value(*compare(baseline + np.array([[1], [1], [1]]), baseline)) < 0.01
    assert p_value(*compare(baseline + np.array([[-1], [0], [4]]), baseline)) > 0.1
    assert p_value(*compare(baseline, baseline)) == 1


def test_equal_systems_are_seldom_called_different():
    rng = np.random.default_rng(0)

    def system():
        return rng.normal(0, 0.1, (3, 1)) + rng.normal(0, 1, (1, 100))

    assert 0.01 < np.mean([p_value(*compare(system(), system(), seed)) < 0.05 for seed in range(150)]) < 0.12


def test_scores_are_sacrebleus_averaged_over_runs(write, tmp_path):
    rng = np.random.default_rng(0)
    sets = ["tune", "one", "two"]

    def text():
        return {name: [" ".join(rng.choice(["The", "the", "cat's", "sat,"], 9)) for _ in range(5)] for name in sets}

    def files(prefix, lines):
        return [write(f"{prefix}.{name}", "\n".join(lines[name])) for name in sets]

    reference, runs = text(), [text() for _ in range(4)]
    hypotheses = [path for number, run in enumerate(runs) for path in files(number, run)]
    score_systems(
        ["base", "new"],
        "base",
        sets,
        files("ref", reference),
        hypotheses,
        {"resamples": 100, "seed": 1},
        tmp_path / "out",
        tmp_path / "more",
    )
    rows = {(row["system"], row["set"], row["metric"]): row for row in read_table(tmp_path / "out")}
    metrics = {"bleu": sacrebleu.BLEU(lowercase=True, tokenize="intl"), "chrf": sacrebleu.CHRF(lowercase=True)}
    for name, metric in metrics.items():
        scores = [
            metric.corpus_score(run["one"] + run["two"], [reference["one"] + reference["two"]]).score for run in runs
        ]
        assert float(rows["new", "all", name]["value"]) == pytest.approx(np.mean(scores[2:]), abs=0.006)
    assert len(rows) == 16
    assert all((row["p"] == "") == (system == "base") for (system, _, _), row in rows.items())


def scored(system, gain, p):
    return {"system": system, "metric": "bleu", "against": {"baseline": {"value": gain, "low": 0, "high": 0, "p": p}}}


@pytest.mark.parametrize(
    ("gain", "p", "words"), [(1, 0.01, "beats"), (-1, 0.01, "loses to"), (1, 0.2, "cannot be told apart from")]
)
def test_the_verdict_says_what_happened(gain, p, words):
    assert verdict(scored("joint", gain, p), "baseline").startswith(f"joint {words} baseline")


def test_a_gain_is_never_claimed_without_a_word_on_its_placebo():
    rows = {"joint": scored("joint", 1, 0.01), "sham": scored("sham", 0.75, 0.01)}
    (with_placebo,) = verdicts(rows, "baseline", {"joint": "sham"})
    assert "by 1.00 BLEU" in with_placebo and "shuffled, the difference is +0.75" in with_placebo
    assert "no placebo" in next(verdicts(rows, "baseline", {"joint": None}))


def test_the_hit_rate_passes_over_copies_short_words_and_common_answers():
    pairs = [(["alika", "saka", "paris", "ny", "seen", "abc1"], {"the", "dog", "paris"})]
    tokens = trials(pairs, {"seen": 1}, range(1))
    assert [word for word, _ in tokens] == ["alika", "saka"]
    lexicon = [
        Entry(f, e, 0, 0, 0) for f, e in (("alika", "alika"), ("alika", "dog"), ("saka", "the"), ("saka", "cat"))
    ]
    assert hits(tokens, top_candidates(lexicon, {"the"})) == ["alika"]
