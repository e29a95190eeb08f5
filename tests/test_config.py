import subprocess
import sys

import pytest
from running import ROOT

from adika.support.errors import AdikaError
from adika.support.resources import read_resource, resource_path
from adika.workflow.experiment import Experiment
from adika.workflow.launch import snakemake_command
from adika.workflow.pairs import Plan

DEMO = read_resource("config/demo.yaml")


@pytest.mark.parametrize("name", sorted(path.name for path in resource_path("config").glob("*.yaml")))
def test_each_shipped_config_is_valid(name):
    config = read_resource(f"config/{name}")
    if name in ("ablation.yaml", "claims.yaml", "controls.yaml", "moses.yaml", "neural.yaml", "peers.yaml"):
        config = read_resource("config/config.yaml") | config | {"engine": "adika"}
    assert all(own.systems for own in Plan(config).experiments)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alhpa": 1}, "unknown key 'alhpa'; did you mean 'alpha'?"),
        ({"tuning": {"run": 1}}, "tuning: unknown key 'run'; did you mean 'runs'?"),
        ({"tuning": {"runs": 2.0}}, "tuning.runs: 2.0 is not of type 'integer'"),
        ({"train": [{"source": "a"}]}, "train.0: 'target' is a required property"),
        ({"systems": ["jiont"]}, "unknown system 'jiont'; did you mean 'joint'?"),
        ({"systems": ["common"]}, "the name 'common' is reserved"),
        ({"systems": ["a"], "recipes": {"a": {"extends": "a"}}}, "in a circle"),
        (
            {"systems": ["a"], "recipes": {"a": {"links": "union"}}},
            "recipes.a: give links_file, or links and a schedule",
        ),
        ({"recipes": {"joint": {"alpha": 2}}}, "recipes.joint: that system is built in"),
        ({"parsers": {}, "bigrams": "dependency"}, "dependency bigrams, which need parsers.target"),
        ({"systems": ["a"], "recipes": {"a": {"extends": "baseline", "target_tokens": 9}}}, "deciphers bigrams"),
        ({"parsers": {"target": {}}}, "parsers.target: give either treebank or stanza"),
        ({"monolingual": {}}, "the system disjoint needs monolingual.source and monolingual.target"),
        (
            {"tune": [{"dataset": "mury", "source": "a", "target": "b"}]},
            "unknown data set 'mury'; did you mean 'muri'?",
        ),
    ],
)
def test_a_fault_in_the_config_is_named(change, message):
    with pytest.raises(AdikaError) as failure:
        Experiment(DEMO | change)
    assert message in str(failure.value)


def test_target_tokens_thins_only_the_targets_bigrams():
    recipes = {"mine": {"extends": "joint", "target_tokens": 9, "shuffled": True}}
    experiment = Experiment(DEMO | {"systems": ["mine"], "recipes": recipes})
    found = [experiment.thinnings[experiment.systems["mine"].bigram_files(side)] for side in ("source", "target")]
    assert found == [{"shuffled": True}, {"shuffled": True, "tokens": 9}]


def test_a_recipe_overrides_the_config_which_overrides_the_defaults():
    change = {"alpha": 3, "systems": ["joint", "mine"], "recipes": {"mine": {"extends": "joint", "alpha": 7}}}
    joint, mine = Experiment(DEMO | change).systems.values()
    assert joint.training["alpha"] == 3
    assert mine.training == joint.training | {"alpha": 7}


def test_corrected_trees_go_to_the_source_parser_and_not_to_the_seed():
    source = {"treebank": [{"files": "gold"}], "corrected": [{"files": "mended"}]}
    parsers = Experiment(DEMO | {"parsers": DEMO["parsers"] | {"source": source}}).syntax.parsers
    assert parsers["source"].gold == ["source.treebank", "source.corrected"] and parsers["source"].projected
    assert parsers["source-seed"].gold == ["source.treebank"] and not parsers["source-seed"].projected


def test_the_slurm_profile_is_found_by_name_and_is_not_held_to_this_machines_cores(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/env/python")
    *before, flag, folder = snakemake_command(["--profile=slurm"])
    assert flag == "--profile" and read_resource(f"{folder}/config.yaml")["executor"] == "slurm"
    assert "--cores" not in before and "--cores" in snakemake_command([])
    monkeypatch.setattr(sys, "executable", "/my env/python")
    with pytest.raises(AdikaError, match="no blank"):
        snakemake_command(["--profile", "slurm"])


def test_the_reference_is_made_from_the_schema_as_it_stands():
    made = subprocess.run([sys.executable, ROOT / "docs/templates/keys.py"], capture_output=True, check=True)
    assert made.stdout == (ROOT / "docs/config.md").read_bytes(), "run `make format`"
