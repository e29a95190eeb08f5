import gzip
import socket
import subprocess
import tarfile
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler

import pytest
from running import serving

from adika.data.download import download, fetch_url, folder_digest, place_of
from adika.support.errors import AdikaError
from adika.support.resources import read_resource

WANTED = {"data/a.txt": "one\r\n", "data/b c.txt": "two\n", "LICENSE": "free\n"}
OTHERS = {"data/deep/c.txt": "no", "other/LICENSE": "no", "other/data/a.txt": "no"}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def origin(write, tmp_path):
    """A repository whose pinned commit is no longer its last."""
    for name, text in (WANTED | OTHERS).items():
        write(f"origin/{name}", text)
    for name, text in WANTED.items():
        write(f"wanted/{name}", text)

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "core.autocrlf=false"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path / "origin", text=True).strip()

    git("init", "-q")
    git("config", "uploadpack.allowFilter", "true")
    git("add", ".")
    git("commit", "-qm", "First")
    commit = git("rev-parse", "HEAD")
    write("origin/data/a.txt", "changed")
    git("commit", "-qam", "Second")
    digest = folder_digest(tmp_path / "wanted")
    return {
        "repository": (tmp_path / "origin").as_uri(),
        "commit": commit,
        "paths": ["data/*.txt", "LICENSE"],
        "digest": digest,
    }


def mirror(tmp_path, name, folder):
    (tmp_path / name).mkdir()
    with tarfile.open(tmp_path / name / "set.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / folder, ".")
    return tmp_path / name


def test_the_origin_gives_just_the_listed_paths_of_the_pinned_commit(origin, tmp_path):
    download("set", **origin, mirrors=[tmp_path / "absent"], out=tmp_path / "data/set")
    assert contents(tmp_path / "data") == {f"set/{name}": text for name, text in WANTED.items()}


def test_a_bad_mirror_is_passed_over_for_a_good_one(origin, tmp_path):
    mirrors = [mirror(tmp_path, "bad", "origin/data"), mirror(tmp_path, "good", "wanted")]
    download("set", **origin | {"repository": str(tmp_path / "gone")}, mirrors=mirrors, out=tmp_path / "data/set")
    assert contents(tmp_path / "data/set") == WANTED


def test_a_failure_names_each_place_and_leaves_nothing(origin, tmp_path, write):
    mirrors = [tmp_path / "absent", write("cut/set.tar.xz", "junk").parent]
    with pytest.raises(AdikaError) as failure:
        download("set", **origin | {"digest": "0" * 64}, mirrors=mirrors, out=tmp_path / "data/set")
    title, absent, cut, wrong = str(failure.value).splitlines()
    assert "data set set" in title
    assert "absent/set.tar.xz: no such file" in absent
    assert "cut/set.tar.xz" in cut
    assert origin["repository"] in wrong and origin["digest"] in wrong
    assert not list((tmp_path / "data").iterdir())


def test_the_manifest_agrees_with_a_real_mirror(shared, tmp_path):
    origin = read_resource("resources/datasets.yaml")["ntrex"]["origin"] | {"repository": str(tmp_path / "gone")}
    download("ntrex", **origin, mirrors=[shared("corpora")], out=tmp_path / "ntrex")
    assert sorted(contents(tmp_path / "ntrex")) == origin["paths"]


TEXT = b"<b>alika</b>\tdog\n" * 50
PACKED = gzip.compress(TEXT, mtime=0)
GZIP, HTML = {"Content-Encoding": "gzip"}, {"Content-Type": "text/html"}
SIGN_IN = b'\n<!-- portal -->\n<!DOCTYPE html>\n<html><form><input type="password"></form></html>'


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serve these (status, headers, body) in turn, the last for ever. Gives the address and the paths asked for."""
    monkeypatch.setattr("adika.data.download._PAUSE", 0)

    def start(*answers):
        asked = []

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = answers[min(len(asked), len(answers) - 1)]
                asked.append(self.path)
                self.send_response(status)
                for header in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        return stack.enter_context(serving(tmp_path, Handler)), asked

    with ExitStack() as stack:
        yield start


@pytest.mark.parametrize(
    ("name", "headers", "body", "wanted"),
    [
        ("a.tsv.gz", {}, PACKED, PACKED),
        ("a.tsv.gz", GZIP, PACKED, PACKED),
        ("a.tsv.gz", GZIP, gzip.compress(PACKED), PACKED),
        ("a.tsv", GZIP, PACKED, TEXT),
        ("a.php", HTML, TEXT, TEXT),
    ],
    ids=["packed", "mislabelled", "packed twice", "packed on the way", "called html"],
)
def test_a_file_is_stored_as_its_name_says(server, tmp_path, name, headers, body, wanted):
    fetch_url(f"{server((200, headers, body))[0]}/{name}", tmp_path / "got" / name)
    assert [path.read_bytes() for path in (tmp_path / "got").iterdir()] == [wanted]


def test_a_gz_that_the_server_unpacked_is_packed_again(server, tmp_path):
    fetch_url(server((200, {}, TEXT))[0], tmp_path / "a.gz")
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == TEXT


def test_a_busy_server_and_a_broken_transfer_are_tried_again(server, tmp_path):
    cut = 200, {"Content-Length": len(TEXT)}, TEXT[:99]
    address, asked = server((503, {}, b""), (429, {"Retry-After": 0}, b""), cut, (200, {}, TEXT))
    fetch_url(address, tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == TEXT and len(asked) == 4


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz"])
@pytest.mark.parametrize(
    ("answers", "words", "requests"),
    [
        (
            [(302, {"Location": "/login"}, b""), (200, HTML, SIGN_IN)],
            "web page from http.*/login, perhaps to sign in",
            2,
        ),
        ([(200, GZIP, gzip.compress(SIGN_IN))], "web page", 1),
        ([(200, HTML, b"<div><form action=in>Sign in</form></div>")], "web page", 1),
        ([(200, {}, b"version https://git-lfs.github.com/spec/v1\n")], "LFS pointer", 1),
        ([(200, {}, b"")], "empty file", 1),
        ([(404, {}, b"")], "404", 1),
        ([(503, {}, b"")], "503", 5),
        ([(200, {"Content-Length": 999}, b"a")], "broke off", 5),
    ],
)
def test_what_is_not_the_file_is_refused_and_leaves_nothing(server, tmp_path, name, answers, words, requests):
    address, asked = server(*answers)
    with pytest.raises(AdikaError, match=f"could not download {address}/{name}: .*{words}"):
        fetch_url(f"{address}/{name}", tmp_path / "got" / name)
    assert len(asked) == requests and not list((tmp_path / "got").iterdir())


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("download.php?f=a.zip", "a.zip"),
        ("download.php?v=1.2&f=Books%2Fv1%2Fen-mg.tmx.gz&by=a.org", "en-mg.tmx.gz"),
        ("get?a.zip", "a.zip"),
        ("export?gid=0&format=csv", "export.csv"),
        ("a.tsv?from=b.zip", "a.tsv"),
        ("train.mg?raw=true", "train.mg"),
    ],
)
def test_a_name_that_tells_the_format_is_kept(ending, name):
    assert place_of(f"http://127.0.0.1/{ending}").partition("-")[2] == name


def test_git_tries_a_busy_server_again(server, tmp_path):
    address, asked = server((503, {}, b""), (404, {}, b""))
    with pytest.raises(AdikaError, match="not found"):
        download("set", address, "0" * 40, ["a"], "", [], tmp_path / "set")
    assert len(asked) == 2


@pytest.mark.parametrize(("limit", "words"), [("_SILENCE", "too slow"), ("_GIT_LIMIT", "did not finish")])
def test_git_gives_up_on_a_silent_server(tmp_path, monkeypatch, limit, words):
    monkeypatch.setattr(f"adika.data.download.{limit}", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(AdikaError, match=words):
        download("set", f"http://127.0.0.1:{silent.getsockname()[1]}", "0" * 40, ["a"], "", [], tmp_path / "set")
