"""Files that a user names: none is lost, and each keeps its kind."""

import gzip
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import adika as api
from adika.support.files import files_under

LINE, DRAFT = "Mahita vary ny alika.\n", "The dog sees rice.\n"


@pytest.fixture
def commands(tiny, write, tmp_path, monkeypatch):
    """Each way to write the file `out`, with a file that the command reads."""
    monkeypatch.chdir(tmp_path)
    text, pairs = write("text", LINE), write("pairs", "a b ||| x y\na ||| x\n")
    cipher = "decipher", "--plain", text, "--cipher", pairs, "--unit", "word"
    return {
        "translate": (("translate", tiny, "-i", text, "-o"), text),
        "terms": (("translate", tiny, "-i", text, "--terms", pairs, "-o"), pairs),
        "model": (("translate", tiny, "-i", text, "-o"), tiny / "moses.ini"),
        "table": (("align", "-i", pairs, "--table"), pairs),
        "page": (("align", "-i", pairs, "--html"), pairs),
        "key": ((*cipher, "--key"), pairs),
        "curve": ((*cipher, "--curve"), text),
        **{own: (("export", tiny, "--format", own), tiny / "lexicon.tsv") for own in ("lift", "tsv", "xlsx")},
    }


@pytest.mark.parametrize(
    "name", ["translate", "terms", "model", "table", "page", "key", "curve", "lift", "tsv", "xlsx"]
)
def test_no_command_loses_a_file(adika, commands, write, tmp_path, name):
    command, read = commands[name]
    before = read.read_bytes()
    (tmp_path / "link").symlink_to(read)
    os.link(read, tmp_path / "twin")
    for spelling in (read, "link", "twin"):
        assert "is an input of this command" in adika(*command, spelling, fails=True)
    assert read.read_bytes() == before

    (out := write("out", "mine")).chmod(0o444)
    assert "out is read-only" in adika(*command, out, fails=True)
    out.chmod(0o600)
    for _ in range(2):
        adika(*command, out)
    [backup] = tmp_path.glob("out.*")
    assert (backup.name, backup.read_text()) == ("out.~1~", "mine") and out.stat().st_size > 4
    assert out.stat().st_mode & 0o777 == backup.stat().st_mode & 0o777 == 0o600
    if name != "xlsx":
        assert adika(*command, "-") == out.read_text().split("\n")[:-1] and not (tmp_path / "-").exists()


def test_backups_are_numbered_and_named_and_are_not_read_as_text(adika, commands, write, tmp_path):
    for edit in ("first", "second"):
        write("drafts/a.txt", edit)
        adika(*commands["translate"][0], "drafts/a.txt")
    write("drafts/a.txt", "third")
    command = [sys.executable, "-m", "adika", *commands["translate"][0], "drafts/a.txt"]
    assert "drafts/a.txt.~3~" in subprocess.run(command, capture_output=True, text=True).stderr
    assert [(tmp_path / f"drafts/a.txt.~{n}~").read_text() for n in (1, 2, 3)] == ["first", "second", "third"]
    assert files_under(tmp_path / "drafts") == [tmp_path / "drafts/a.txt"]


def test_standard_input_is_an_input_too(tiny, write):
    with (text := write("text", LINE)).open() as stream:
        done = subprocess.run([sys.executable, "-m", "adika", "translate", tiny, "-o", text], stdin=stream)
    assert done.returncode and text.read_text() == LINE


def test_it_writes_through_a_link_and_a_pipe(adika, commands, write, tmp_path):
    command, link, pipe = commands["translate"][0], tmp_path / "link.gz", tmp_path / "pipe"
    link.symlink_to(real := write("elsewhere/real", "mine"))
    adika(*command, link)
    assert link.is_symlink() and gzip.decompress(real.read_bytes()).decode() == DRAFT
    assert real.with_name("real.~1~").read_text() == "mine"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        adika(*command, pipe)
    assert received.result() == DRAFT and pipe.is_fifo()


def test_one_file_is_not_meant_for_two_things(adika, commands, tiny):
    assert "already meant for" in adika(*commands["table"][0], "out", "--html", "./out", fails=True)
    assert "already meant for" in adika(*commands["translate"][0], tiny / "corrections.jsonl", fails=True)


def test_tables_and_aligners_in_folders_are_kept_too(adika, commands, write, tmp_path):
    flags = "phrases", "-i", "pairs", "--out", "tables", "--links"
    assert "is an input" in adika(*flags, write("tables/lex.f2e", "0-0\n0-0\n"), fails=True)
    adika(*flags, write("links", "0-0\n0-0\n"))
    assert (tmp_path / "tables/lex.f2e.~1~").read_text() == "0-0\n0-0\n"
    for word in ("x", "x", "y"):
        api.Aligner.train([("a", word)], system="baseline").save("saved")
    assert [api.Lexicon(own).lookup("a")[0].target for own in sorted(tmp_path.glob("saved*"))] == ["y", "x"]
