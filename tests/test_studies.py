"""Studies, and the thinned texts that they train on."""

import re
from collections import Counter

import pytest
from generators import bitext_of

from adika.data.bigrams import adjacent_bigrams
from adika.data.thinning import thinned_bitext, thinned_text
from adika.evaluate.plots import study_plot
from adika.support.errors import AdikaError
from adika.support.resources import read_resource
from adika.text.arrays import encode
from adika.text.marks import GAP
from adika.workflow.experiment import Experiment

DEMO = read_resource("config/demo.yaml")


def test_smaller_texts_lie_inside_larger_ones_and_keep_their_lines():
    bitext = bitext_of([([f"f{line}"], [f"e{line}"]) for line in range(100)])
    small, large = ({word[1:] for word in thinned_bitext(bitext, 1, share).target.words} for share in (0.1, 0.5))
    assert (len(small), len(large)) == (10, 50) and small < large
    source = thinned_bitext(bitext, 1, 0.1).source
    assert list(source.sentences()) == [[f"f{line}"] * (str(line) in small) for line in range(100)]
    assert adjacent_bigrams(thinned_text(encode(["abc"] * 100), 1, tokens=31), 9).counts["adjacent"].sum() == 20


def test_the_placebo_keeps_the_words_and_loses_their_order():
    text = encode([["a", "b", GAP], ["c", "d", GAP]] * 500)
    shuffled = list(thinned_text(text, 1, shuffled=True).sentences())
    assert Counter(word for line in shuffled for word in line) == {**dict.fromkeys("abcd", 500), GAP: 1000}
    pairs = Counter(map(tuple, shuffled))
    assert len(pairs) == 16 and max(pairs.values()) < 100 and {line[2] for line in pairs} == {GAP}


def test_a_study_reuses_the_systems_and_the_training_that_it_can():
    studies = {
        "alpha": {"systems": ["joint", "baseline"], "vary": "alpha", "values": [3, 5], "translate": [5]},
        "table": {"systems": ["joint"], "vary": "second_table", "values": [False]},
    }
    experiment = Experiment(DEMO | {"alpha": 3, "studies": studies})
    assert experiment.compared("alpha") == ["baseline", "joint", "joint+alpha=5"]
    assert experiment.compared("alpha", translated=True) == ["baseline", "joint+alpha=5"]
    assert experiment.trainer("joint+second_table=false") == "joint"
    assert experiment.trainer("joint+alpha=5") == "joint+alpha=5"
    assert list(experiment.systems) == ["baseline", "disjoint", "joint", "joint-plus"]


def test_a_value_that_cannot_name_a_folder_is_numbered():
    values = [{"causal-lm": "a/b"}, {"causal-lm": "c/d"}]
    study = {"systems": ["joint-plus-neural"], "vary": "pretrained", "values": values}
    experiment = Experiment(DEMO | {"studies": {"judge": study}})
    names = experiment.compared("judge")[1:]
    assert names == [f"joint-plus-neural+pretrained=judge.{place}" for place in (1, 2)]
    assert [experiment.trainable[name].pretrained["causal-lm"] for name in names] == ["a/b", "c/d"]


def test_an_ablation_repeats_only_the_stages_that_its_part_touches():
    parts = ["aligner", "stems", "weighting", "second-table"]
    study = {"systems": ["joint-plus"], "vary": "without", "values": [None, *parts]}
    experiment = Experiment(DEMO | {"studies": {"ablation": study}})
    whole, *names = experiment.compared("ablation")[1:]
    assert [experiment.trainer(name) == whole for name in names] == [True, False, True, True]
    assert [experiment.phraser(name) == whole for name in names] == [False, False, False, True]
    assert [experiment.trainable[name].weighted for name in names] == [True, True, False, True]


def test_taking_a_feature_away_learns_nothing_again():
    study = {"systems": ["joint-plus"], "vary": "without", "values": [None, "word-order", "features"]}
    experiment = Experiment(DEMO | {"studies": {"ablation": study}})
    whole, fewer, none = (set(experiment.learned(name)) for name in experiment.compared("ablation")[1:])
    assert whole - fewer == {"joint-plus/features/word-order"} and "common/features/class-lm" in fewer and not none
    with pytest.raises(AdikaError, match=r"recipes\.own\.features: unknown feature 'shap'"):
        Experiment(DEMO | {"systems": ["own"], "recipes": {"own": {"extends": "baseline", "features": ["shap"]}}})


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"vary": "alhpa", "values": [1]}, "studies.own: unknown key 'alhpa'"),
        ({"vary": "alpha", "values": [-1]}, "studies.own: alpha: -1 is less than"),
        ({"vary": "alpha", "values": [1], "translate": [2]}, "2 is not among the values"),
        ({"vary": "without", "values": ["stems"]}, "joint: without does nothing without agreement"),
        ({"systems": ["joint-plus"], "vary": "without", "values": ["stem"]}, "unknown part 'stem'"),
        ({"systems": ["joint-plus"], "vary": "alpha", "values": [1]}, "alpha does nothing with agreement"),
    ],
)
def test_a_fault_in_a_study_is_named(study, message):
    with pytest.raises(AdikaError, match=message):
        Experiment(DEMO | {"studies": {"own": {"systems": ["joint"]} | study}})


def test_a_placebo_is_paired_with_its_own_system():
    experiment = Experiment(DEMO | {"systems": ["baseline", "joint-adjacent", "joint", "joint-placebo"]})
    assert experiment.placebos() == {"joint-adjacent": None, "joint": "joint-placebo"}


def test_a_plot_is_as_wide_as_its_legend():
    def width(system):
        scores = {(system, name, "bleu"): {"value": 2, "low": 1, "high": 3} for name in ("tune", "all")}
        return float(re.search(r'width="([\d.]+)pt"', study_plot("alpha", [(system, "1", system)], scores, system))[1])

    assert width("a" * 60) > 1.5 * width("a")
