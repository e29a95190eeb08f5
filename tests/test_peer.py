import re
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from running import snakemake

from adika.support.errors import AdikaError
from adika.support.files import read_table
from adika.support.resources import read_resource
from adika.workflow.experiment import Experiment

installed = pytest.mark.skipif(not find_spec("eflomal"), reason="needs eflomal, which `make setup` builds")
EFLOMAL = "align", "--system", "eflomal"


@installed
def test_eflomal_links_each_line_source_first_whatever_blanks_its_words_hold(adika, write):
    rows = [np.random.default_rng(seed).permutation(12)[:3] for seed in range(150)]
    lines = [f"f\xa0{a} f\xa0{b} f\xa0{c} ||| e{b} e{c} e{a}" for a, b, c in rows]
    found = adika(*EFLOMAL, "-i", write("pairs", "\n".join(["", "a |||", *lines])))
    assert found[:2] == ["", ""] and len(found) == 152
    assert found.count("0-2 1-0 2-1") > 140


@installed
def test_eflomal_takes_no_pair_that_it_would_pass_over(adika, write):
    assert "pair 2 has" in adika(*EFLOMAL, "-i", write("long", f"a ||| b\n{'a ' * 1100}||| b"), fails=True)
    assert adika(*EFLOMAL, "-i", write("empty", "a |||\n")) == [""]


def test_an_experiment_leaves_eflomal_out_where_it_is_not_installed(monkeypatch):
    monkeypatch.setattr("adika.workflow.experiment.find_spec", lambda _: None)
    demo = read_resource("config/demo.yaml")
    experiment = Experiment(demo | {"systems": ["eflomal", "joint"]})
    assert (list(experiment.systems), experiment.missing, experiment.baseline) == (["joint"], ["eflomal"], "joint")
    with pytest.raises(AdikaError, match="eflomal is not installed"):
        Experiment(demo | {"systems": ["eflomal"]})


def test_the_fair_peer_lacks_nothing_but_the_aligner(monkeypatch):
    monkeypatch.setattr("adika.workflow.experiment.find_spec", lambda _: True)
    ours, theirs = Experiment(
        read_resource("config/demo.yaml") | {"systems": ["joint-plus", "eflomal-plus"]}
    ).systems.values()
    assert replace(theirs, training=ours.training) == ours and theirs.aligner.induces


@installed
def test_the_fair_peer_aligns_afresh_for_each_run_and_induces_translations(tmp_path):
    texts = {
        side: [{"dataset": "demo", "files": f"monolingual.{side}", "lines": 5000}] for side in ("source", "target")
    }
    config, peer = {"systems": ["eflomal-plus"], "monolingual": texts}, tmp_path / "results/demo/eflomal-plus"
    snakemake(tmp_path, "results/demo/eflomal-plus/induced.tsv", **config)
    planned = snakemake(tmp_path, "results/demo/eflomal-plus/model", "--dry-run", **config)
    inputs = dict(re.findall(r"rule (\w+):\n +input: (.*)", planned))
    assert "output: results/demo/eflomal-plus/runs/2/links.txt" in planned
    assert all(f"eflomal-plus/{own}" in inputs["choose_run"] for own in ("untuned", "runs/2/untuned", "runs/2/lexicon"))
    key = {row["f"]: row["e"] for row in read_table(tmp_path / "data/demo/key.tsv")}
    best = {row["f"]: row["e"] for row in reversed(list(read_table(peer / "induced.tsv"))) if row["count"] == "0"}
    assert np.mean([best[word] == key[word] for word in best.keys() & key]) > 0.5
