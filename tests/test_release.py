"""What a release promised. tests/stored/N holds what the release of format N wrote, and the outputs that it gave."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

import adika as api
from adika.apps.offered import Served
from adika.apps.server import application
from adika.evaluate.faithfulness import numbers_in
from adika.store.model import publish_model
from adika.translate.translator import Translator
from adika.workflow.pairs import Plan

STORED = Path(__file__).with_name("stored")
OUTPUTS = {path.parent: json.loads(path.read_bytes()) for path in sorted(STORED.glob("*/outputs.json"))}
FOLDERS = [f"{release.name}/{name}" for release, own in OUTPUTS.items() for name in own["folders"]]


def outputs_of(adika, folder, release, commands):
    arguments = {
        "translate": (folder, "-i", release / "story.txt"),
        "align": ("--load", folder, "-i", release / "pairs.txt"),
        "lookup": (folder, "--top", 6, *OUTPUTS[release]["words"]),
    }
    return {command: adika(command, *arguments[command]) for command in commands}


def letters(lines):
    return [re.sub(r"\W", "", line).lower() for line in lines]


def looked_up(lines):
    """The releases showed examples as tokens, and did not put the decoder's choice before the five likeliest."""
    return Counter(re.sub(r"\W", "", line) if line.startswith(" " * 9) else line for line in lines)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_stored_folder_gives_the_outputs_that_it_gave_and_is_not_changed(adika, name, tmp_path):
    release, wanted = (STORED / name).parent, dict(OUTPUTS[(STORED / name).parent]["folders"][Path(name).name])
    folder = shutil.copytree(STORED / name, tmp_path / "folder")
    before = {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}
    found = outputs_of(adika, folder, release, wanted)
    assert {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))} == before
    # And again: an aligner once today's code has saved it, and a model without its indexes.
    if "align" in wanted:
        api.Aligner.load(folder).save(tmp_path / "again")
    else:
        shutil.copytree(folder, tmp_path / "again", ignore=shutil.ignore_patterns("*.index"))
    assert outputs_of(adika, tmp_path / "again", release, wanted) == found
    if "translate" in wanted:
        # The releases lost numbers and tore pairs of marks. Format 1's tokeniser shaped marks otherwise.
        story = (release / "story.txt").read_text().splitlines()
        assert list(map(numbers_in, found["translate"])) == list(map(numbers_in, story))
        for own in (found, wanted):
            lines = [
                line for line, source in zip(own["translate"], story, strict=True) if not re.search("[(“«:]", source)
            ]
            own["translate"] = letters(lines) if release.name == "1" else lines
    if (folder / "corrections.jsonl").exists():
        # What a correction does to other sentences is no part of a format. The first line is a corrected one.
        found["translate"], wanted["translate"] = found["translate"][:1], wanted["translate"][:1]
        stored = map(json.loads, (folder / "corrections.jsonl").read_text().splitlines())
        assert [own.target for own in api.Translator(folder).corrections()] == [own["target"] for own in stored]
    assert looked_up(found.pop("lookup", [])) >= looked_up(wanted.pop("lookup", [])) and found == wanted


@pytest.mark.parametrize("release", [own for own in OUTPUTS if "packs" in OUTPUTS[own]], ids=lambda path: path.name)
def test_stored_packs_open_with_the_work_that_was_done_at_the_desk(adika, release, tmp_path, monkeypatch):
    monkeypatch.setattr("adika.store.packed.cache.user_cache_path", lambda _: tmp_path / "cache")
    for path in release.glob("*.adika*"):
        shutil.copy(path, tmp_path)
    for name, lines in OUTPUTS[release]["packs"].items():
        assert adika("translate", tmp_path / name, "-i", release / "story.txt") == lines
    served, desk = Served(Translator(tmp_path / "whole.adika", 1), None), OUTPUTS[release]["desk"]
    client = application({("mg", "en"): served}, 1000, ["localhost"]).test_client()
    assert client.get(f"/desk/mg-en/{desk['path']}/file").text == desk["file"]
    assert client.get("/desk/mg-en/documents").json[0]["confirmed"] == 1
    assert client.get("/desk/mg-en/terms").json == [{"source": "vary", "target": "paddy"}]
    assert len(served.translator.memory.records) == 3


@pytest.mark.parametrize("release", OUTPUTS, ids=lambda path: path.name)
def test_a_stored_config_opens(release, tmp_path, monkeypatch):
    config = json.loads((release / "config.yaml").read_bytes())
    monkeypatch.chdir(tmp_path)
    for name in re.findall(r"\w+\.(?:mg|en)", json.dumps(config)):
        Path(name).touch()
    assert list(Plan(config).experiments[0].systems) == config["systems"]
    own = {"parsing": {"self_training": 1000, "shards": 3}}
    for plan in (Plan(config | own), Plan(config | {"pairs": {"mg-en": own}})):
        assert plan.experiments[0].config["parsing"]["shards"] == 3 and "self_training" in plan.warnings()[0]


def test_corrections_that_a_killed_run_left_beside_their_model_come_back(tiny_model, tmp_path):
    shutil.copy(STORED / "2/model-joint/corrections.jsonl", tmp_path)
    publish_model(tiny_model.parent / "untuned", tiny_model.parent / "weights", tmp_path / "model")
    assert api.Translator(tmp_path / "model").translate(["Tia vary ny alika."]) == ["The hound likes rice."]


@pytest.mark.parametrize("system", ["baseline", "joint-plus"])
def test_an_aligner_of_three_words_opens(system):
    folder = STORED / f"aligner-1-{system}"
    assert api.Aligner.load(folder).align([("c a b", "x y z")]) == [[(0, 2), (1, 0), (2, 1)]]
    assert api.Lexicon(folder).lookup("a")[0].target == "x"
