import subprocess
import tarfile

import pytest

from adika.corpus.download import download, folder_digest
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
