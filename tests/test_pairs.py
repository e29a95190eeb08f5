"""Several language pairs in one config: their directions, their one DAG, and the overview of their scores."""

import json
import re
from pathlib import Path

import pytest
import yaml
from lxml import html
from running import ROOT, snakemake

from adika.data.hold_out import hold_out
from adika.data.parts import Part
from adika.evaluate.overview import write_overview
from adika.support.errors import AdikaError
from adika.support.files import read_table
from adika.support.resources import read_resource, resource_path
from adika.workflow.launch import read_config
from adika.workflow.pairs import Plan
from adika.workflow.reversal import reversed_name

LANGUAGES = {"source": "en", "target": "hau"}
PAIR = {"languages": LANGUAGES, "train": [{"source": "a.en", "target": "a.hau"}], "both_ways": True}
ROWS = [(f"this is source line s{line}", f"that is target line t{line}") for line in range(30)]


@pytest.fixture(autouse=True)
def texts(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, side in (("a.en", 0), ("a.hau", 1)):
        write(name, "".join(f"{row[side]}\n" for row in ROWS))


def config_of(pair=None, **shared):
    return {"experiment": "mine", "systems": ["joint-plus"], "pairs": {"en-hau": PAIR | (pair or {})}} | shared


def training_pairs(experiment):
    parts = experiment.parts(experiment.training)
    return [tuple(map(str.strip, pair)) for part in parts for pair in Part(**part).pairs()]


def test_a_pair_joins_mappings_and_replaces_lists():
    own = {"tuning": {"runs": 2}, "systems": ["baseline"]}
    config = config_of(own, tuning={"runs": 1, "nbest": 7})
    config["pairs"]["other"] = PAIR | {"both_ways": False}
    directions = Plan(config).directions
    assert {name: (*own.systems, len(own.runs), own.config["tuning"]["nbest"]) for name, own in directions.items()} == {
        "en-hau": ("baseline", 2, 7),
        "hau-en": ("baseline", 2, 7),
        "other": ("joint-plus", 1, 7),
    }


@pytest.mark.parametrize(
    ("name", "turned"), [("en-hau", "hau-en"), ("a.en-hau_2", "a.hau-en_2"), ("men-hau", "men-hau-reversed")]
)
def test_the_other_direction_is_named_by_its_codes(name, turned):
    assert reversed_name(name, LANGUAGES) == turned


def test_both_ways_exchanges_all_that_has_a_side():
    own = {"monolingual": {"source": [{"files": "a.en"}]}, "tokenisers": {"target": {"split": "blanks"}}}
    back = Plan(config_of(own | {"test": {"own": PAIR["train"]}})).directions["hau-en"]
    assert back.config["languages"] == {"source": "hau", "target": "en"}
    assert back.config["monolingual"] == {"source": [], "target": [{"files": "a.en", "column": "en"}]}
    assert back.tokenisers["source"] == {"split": "blanks"} and "clitics" in back.tokenisers["target"]
    assert back.sets["own"] == [PAIR["train"][0] | {"turned": True}]
    assert training_pairs(back) == [row[::-1] for row in ROWS]


@pytest.mark.parametrize(
    ("name", "header", "line", "more"),
    [
        ("a.tsv", "hau\ten\n", "{1}\t{0}\n", {}),
        ("a.csv", "id,left,right\n", "1,{0},{1}\n", {"columns": ["left", "right"]}),
        ("a.tsv", "source\ttarget\n", "{0}\t{1}\n", {"columns": [1, 2]}),
        ("a.txt", "", "{0} ||| {1}\n", {"columns": [1, 2]}),
        ("a.txt", "", "{0} ||| {1}\n", {}),
        ("a.txt", "", "{1} ||| {0}\n", {"columns": ["target", "source"]}),
        ("a.txt", "", "{1} ||| {0}\n", {"turned": True}),
        ("a.jsonl", "", '{{"translation": {{"en": "{0}", "hau": "{1}"}}}}\n', {}),
    ],
)
def test_a_file_of_both_sides_is_read_the_other_way(write, name, header, line, more):
    write(name, header + "".join(line.format(*row) for row in ROWS))
    there, back = Plan(config_of({"train": [{"files": name} | more]})).experiments
    assert training_pairs(there) == ROWS and training_pairs(back) == [row[::-1] for row in ROWS]


def test_init_both_ways_holds_out_the_same_pairs_for_both_directions(adika, write):
    write("a.tsv", "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in ROWS))
    adika("init", "--both-ways", "--languages", "en", "hau", "--pairs", "a.tsv")
    assert {line.removeprefix("warning: ")[:6] for line in adika("check")} == {"en-hau", "hau-en"}
    drawn = []
    for name, own in Plan(read_config(None)).directions.items():
        paths = [[Path(f"{name}.{part}.{side}") for part in own.held_out] for side in (0, 1)]
        parts, config = own.parts(own.training), own.config
        hold_out(parts, [*own.tokenisers.values()], own.held_out, config["clean"], config["seed"], [], [], *paths)
        drawn.append([[path.read_text() for path in side] for side in paths])
    assert drawn[0] == drawn[1][::-1] and "source line" in drawn[0][0][0]
    assert "either --treebank" in adika(
        "init", "b", "--both-ways", "--pairs", "a.tsv", "--treebank", "a.en", fails=True
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (config_of(pairs={}), "pairs: {} should be non-empty"),
        (config_of(pairs={"a/b": PAIR}), "pairs: 'a/b' does not match"),
        (config_of(pairs={"a": None}), "pairs.a: None is not of type 'object'"),
        (config_of(pairs={"mean": PAIR}), "pairs.mean: the name 'mean' is reserved"),
        (config_of(pairs={"en-hau": PAIR, "hau-en": PAIR}), "pairs.hau-en: another pair gives the direction hau-en"),
        (config_of(sytems=[]), "unknown key 'sytems'; did you mean 'systems'?"),
        (config_of({"tuning": {"run": 1}}), "pairs.en-hau: the config is not valid:\n  tuning: unknown key 'run'"),
        (config_of({"both_ways": "yes"}), "pairs.en-hau.both_ways: 'yes' is not of type 'boolean'"),
        (config_of({"mirrors": []}), "pairs.en-hau: mirrors holds for all pairs"),
        (config_of({"train": [{"files": "gone"}]}), "pairs.en-hau: no file matches gone"),
        (config_of({"dictionary": [{"files": "a.en", "columns": ["source", "target"]}]}), "of a.en by number"),
        (config_of({"tune": [PAIR["train"][0] | {"links": "a.en"}]}), "tune: both_ways cannot turn gold links"),
        (config_of({"parsers": {"target": {"stanza": {"lang": "en"}}}}), "parsers: both_ways cannot turn"),
        (config_of({"dictionary": [{"files": "a.en", "format": "glosses"}]}), "cannot turn the format glosses"),
        (config_of(systems=["own"], recipes={"own": {"links_file": "a.en"}}), "recipes.own: both_ways cannot turn"),
        (
            config_of(published={"credit": "", "scores": {"x": {"en-hua": {}}}}),
            "published.scores.x: unknown direction 'en-hua'; did you mean 'en-hau'?",
        ),
        (config_of(published={"credit": "", "scores": {"x": {"en-hau": {"blue": 1}}}}), "'blue' is not one of"),
        (config_of(published={"credit": "", "scores": {"a\tb": {}}}), "published.scores: 'a\\tb' does not match"),
        (read_resource("config/demo.yaml") | {"published": {"credit": "", "scores": {}}}, "'pairs' is a dependency"),
    ],
)
def test_a_fault_is_named(config, message):
    with pytest.raises(AdikaError) as failure:
        Plan(config)
    assert message in str(failure.value)


def test_check_names_each_direction(adika, write):
    write("config.yaml", yaml.safe_dump(config_of()))
    lines = [line.removeprefix("warning: ") for line in adika("check") if line != "No fault was found."]
    assert {line.partition(": ")[0] for line in lines} == {"en-hau", "hau-en"}


def test_all_directions_are_one_dag_that_downloads_once(tmp_path):
    shared = {"monolingual": {"target": [{"dataset": "masakhanews", "files": "data/hau/*.tsv"}]}}
    config = config_of(shared, studies={"size": {"systems": ["baseline"], "vary": "parallel_share", "values": [0.5]}})
    # The Snakefile has a variable of this name.
    config["pairs"]["plan"] = PAIR | {"both_ways": False, "word_lists": [{"files": "http://127.0.0.1/words.tsv"}]}
    output = snakemake(tmp_path, "all", "studies", "--dry-run", base=config)
    jobs = dict(re.findall(r"^(\S+) +(\d+)$", output, re.MULTILINE))
    assert [jobs[rule] for rule in ("download_dataset", "fetch_url", "write_overview")] == ["1"] * 3
    for name in ("en-hau", "hau-en", "plan"):
        assert jobs[f"{name}_tune_weights"] == "3" and jobs[f"{name}_plot_study"] == "1"
        assert f"results/mine/{name}/joint-plus/model" in output


def test_the_manuals_example_is_valid(write):
    [block] = re.findall(r"```yaml\n(experiment:.*?)```", (ROOT / "docs/experiments.md").read_text(), re.DOTALL)
    for name in ("hausa/train.en", "hausa/train.hau", "news.en", "news.hau", "bambara.tsv"):
        write(name, "")
    assert list(Plan(yaml.safe_load(block)).directions) == ["en-hau", "hau-en", "fr-bam"]


def test_news_has_eight_directions_with_published_scores_and_no_text_that_holds_its_tests():
    plan = Plan(read_resource("config/news.yaml"))
    assert len(plan.directions) == 8
    assert all(list(scores) == list(plan.directions) for scores in plan.published["scores"].values())
    for name, own in plan.directions.items():
        further = {"en": ["allsides"], "fr": ["orangesum"]}.get(name.partition("-")[2], [])
        assert set(own.credits()) == {"mafand", "masakhanews", *further}


@pytest.fixture
def overview(write, tmp_path):
    """Write the overview of two directions, in which the system `own` scores 10 and 21."""

    def make(published):
        paths = []
        for direction, value in (("a-b", 10), ("b-a", 21)):
            rows = [
                {"system": "own", "set": name, "metric": metric, "value": value + more, "low": 1, "high": 30}
                | {"against": {}}
                for name, more in (("tune", 5), ("all", 0))
                for metric in ("bleu", "chrf", "bleu-cased", "chrf-cased")
            ]
            paths.append(write(f"{direction}.json", json.dumps({"scores": rows, "baseline": "own"})))
        table, page = tmp_path / "scores.tsv", tmp_path / "report.html"
        template = resource_path("workflow/report/overview.html.j2")
        write_overview(
            "mine", ["a-b", "b-a"], published, [], "bleu-cased", template, paths, table, page, tmp_path / "summary"
        )
        return [tuple(row.values()) for row in read_table(table)], html.fromstring(page.read_bytes())

    return make


def shown(page):
    return [[cell.text_content() for cell in row] for row in page.xpath("//tr")]


def test_the_overview_has_means_only_of_systems_with_every_direction(overview):
    scores = {"own": {"a-b": {"bleu-cased": 2}, "b-a": {"bleu-cased": 4}}, "half": {"b-a": {"bleu-cased": 9}}}
    rows, page = overview({"credit": "Someone", "scores": scores})
    assert ("a-b", "own", "chrf", "10.00", "1.00", "30.00", "adika") in rows
    assert [row for row in rows if row[0] == "mean" and row[2] == "bleu-cased"] == [
        ("mean", "own", "bleu-cased", "15.50", "", "", "adika"),
        ("mean", "own", "bleu-cased", "3.00", "", "", "published"),
    ]
    assert shown(page) == [
        ["", "Ours", "Published"],
        ["Direction", "own", "own", "half"],
        ["a-b", "10.0", "2.0", "–"],
        ["b-a", "21.0", "4.0", "9.0"],
        ["Mean", "15.5", "3.0", "–"],
    ]
    assert page.xpath("//a/@href") == ["a-b/report.html", "b-a/report.html"] and len(page.xpath("//svg")) == 1


def test_without_published_scores_the_headline_metrics_are_shown(overview, tmp_path):
    _, page = overview({"credit": "", "scores": {}})
    assert shown(page)[-1] == ["Mean", "15.5 / 15.5"] and "Published" not in page.text_content()
    assert "Cased BLEU / Cased chrF" in page.text_content()
    assert re.search(r"b-a +Cased BLEU .*\nown +21.00", (tmp_path / "summary").read_text())


def test_a_users_text_stays_text(overview):
    name = "_<b>$x^$</b> & co"
    _, page = overview({"credit": "<i>Someone</i>", "scores": {name: {"a-b": {"bleu": 1}}}})
    assert not page.xpath("//b | //i") and "<i>Someone</i>" in page.text_content()
    assert name in shown(page)[1] and f"{name} (published)" in page.xpath("//svg//text/text()")


def test_systems_that_differ_only_after_training_train_once(tmp_path):
    output = snakemake(tmp_path, "--dry-run", systems=["joint-plus-no-rounds", "joint-plus"], parsers={})
    jobs = dict(re.findall(r"^(\S+) +(\d+)$", output, re.MULTILINE))
    rules = "train_system", "extract_phrases", "copy_training", "learn_feature"
    assert [int(jobs[rule]) for rule in rules] == [1, 1, 1, 12]
    assert "results/demo/joint-plus/links.txt" in output
