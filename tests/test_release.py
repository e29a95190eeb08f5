"""What a release promised. tests/stored/N holds what the release of format N wrote, and the outputs that it gave."""

import json
import shutil
from pathlib import Path

import pytest
from surface import surface

import adika as api
from adika.support.files import read_lines

STORED = Path(__file__).with_name("stored")
OUTPUTS = {path.parent: json.loads(path.read_bytes()) for path in sorted(STORED.glob("*/outputs.json"))}
FOLDERS = [f"{release.name}/{name}" for release, own in OUTPUTS.items() for name in own["folders"]]


def outputs_of(adika, folder, release, commands):
    arguments = {
        "translate": (folder, "-i", release / "story.txt"),
        "align": ("--load", folder, "-i", release / "pairs.txt"),
        "lookup": (folder, *OUTPUTS[release]["words"]),
    }
    return {command: adika(command, *arguments[command]) for command in commands}


@pytest.mark.parametrize("name", FOLDERS)
def test_a_stored_folder_gives_the_outputs_that_it_gave(adika, name, tmp_path):
    folder = STORED / name
    wanted = OUTPUTS[folder.parent]["folders"][folder.name]
    assert outputs_of(adika, folder, folder.parent, wanted) == wanted
    # And again: an aligner once today's code has saved it, and a model without its indexes.
    if "align" in wanted:
        api.Aligner.load(folder).save(tmp_path / "again")
    else:
        shutil.copytree(folder, tmp_path / "again", ignore=shutil.ignore_patterns("*.index"))
    assert outputs_of(adika, tmp_path / "again", folder.parent, wanted) == wanted


@pytest.mark.parametrize("system", ["baseline", "joint-plus"])
def test_an_aligner_of_three_words_opens(system):
    folder = STORED / f"aligner-1-{system}"
    assert api.Aligner.load(folder).align([("c a b", "x y z")]) == [[(0, 2), (1, 0), (2, 1)]]
    assert api.Lexicon(folder).lookup("a")[0].target == "x"


@pytest.mark.parametrize("release", OUTPUTS, ids=lambda path: path.name)
def test_no_command_flag_config_key_or_python_name_has_gone(release):
    promised = set(read_lines(release / "surface.txt"))
    assert len(promised) > 300 and not promised.difference(surface())
