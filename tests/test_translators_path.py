"""The commands of docs/drafting.md, from USFM to a corrected draft and a dictionary."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest
from lxml import etree
from running import quicker, script_of, shell

import adika as api
from adika.data.parts import Part
from adika.support.files import read_lines, write_lines

NOTE = r"\f + \fr 1:1 \ft Selah\f*"


def book(code, verses):
    yield f"\\id {code}"
    for number, verse in enumerate(verses):
        yield from [f"\\c {number // 50 + 1}", "\\p"] * (number % 50 == 0)
        yield f"\\v {number % 50 + 1} {verse}"


@pytest.fixture(scope="module")
def walked(generated, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("home")
    english, other = (list(read_lines(generated / f"train.{side}"))[:300] for side in ("target", "source"))
    mark = [rf"The \nd holy spirit\nd*{NOTE} came.", "The lord came.", *english[:3]]
    for name, verses in {
        "en/MAT": english,
        "mg/MAT": other,
        "en/MRK": mark,
        "checked/MRK": ["Tonga ny fanahy madio.", ""],
    }.items():
        write_lines(tmp_path / f"{name}.usfm", book(name[-3:], verses))
    script = quicker(script_of("drafting"), "[joint-plus]", 2)
    return tmp_path, shell(f"{script}\nadika run $model/ --forcerun choose_run", tmp_path)


def test_the_walk_through(walked):
    tmp_path, printed = walked
    folder = tmp_path / "bible"
    source, draft, second = (
        path.read_text() for path in (tmp_path / "en/MRK.usfm", folder / "draft/MRK.usfm", folder / "second/MRK.usfm")
    )
    assert re.findall(r"\\\w+\*?", source) == re.findall(r"\\\w+\*?", draft) == re.findall(r"\\\w+\*?", second)
    assert rf"\nd Fanahy Masina\nd*{NOTE}" in draft and re.search("Tompo|Jehovah", draft)
    assert "\\v 1 Tonga ny fanahy madio.\n" in re.sub(r"\\nd\*|\\nd ", "", second.replace(NOTE, ""))
    assert "term" in [own["origin"] for own in json.loads((folder / "weak.jsonl").read_text())["words"]]
    assert "USFM: 300 pairs" in printed and re.search(r"^holy spirit\n.*\(corrections 1\)", printed, re.MULTILINE)
    assert len(etree.parse(folder / "dictionary.lift").xpath("//entry[lexical-unit/form/@lang='mg']/sense/gloss")) > 50
    # The model has been made again, and its corrections are training text.
    kept = Part(str(folder), "", files="results/en-mg/joint-plus/model/corrections.jsonl", languages=["en", "mg"])
    assert list(kept.pairs()) == [("The holy spirit came.", "Tonga ny fanahy madio.")]


def test_corrections_that_are_made_during_runs_survive_them_and_their_kills(walked):
    model, folder = "results/en-mg/joint-plus/model", walked[0] / "bible"
    translator = api.Translator(folder / model, threads=1)
    wanted = [own.target for own in translator.corrections()]
    for last in ("rule choose_run", "Finished jobid", "never"):
        command = [sys.executable, "-m", "adika", "run", "--verbose", model, "--forcerun", "choose_run"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
            for line in (line for line in run.stderr if re.search("rule |Finished jobid", line)):
                translator.learn([("The lord came.", target := f"Tonga {len(wanted)}.")])
                wanted.append(target)
                if last in line:
                    os.killpg(run.pid, signal.SIGKILL)
        assert run.returncode == (0 if last == "never" else -signal.SIGKILL)
    shell("adika run --delete-all-output", folder)
    again = api.Translator(folder / model, threads=1)
    assert [own.target for own in again.corrections()] == wanted and again.translate(["The lord came."]) == wanted[-1:]
