"""Fetching a data set from a mirror or from its origin, and checking it; and fetching a user's URL."""

import hashlib
import lzma
import os
import re
import subprocess
import tarfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import requests

from adika.support.errors import AdikaError
from adika.support.files import staged
from adika.support.progress import note, progress


def folder_digest(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for the folder's files in byte order."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    listing = "".join(f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}\n" for name in names)
    return hashlib.sha256(listing.encode()).hexdigest()


def _unpack(archive: Path, folder: Path) -> None:
    if not archive.is_file():
        raise AdikaError("no such file")
    with tarfile.open(archive, "r:xz") as opened:
        opened.extractall(folder, filter="data")


def _check_out(repository: str, commit: str, paths: Sequence[str], folder: Path) -> None:
    """Take only the listed paths of one commit: several origins are far larger than what is used."""
    # A user's line-end conversion would change the digest.
    git = ["git", f"--git-dir={folder.with_name('git')}", f"--work-tree={folder}", "-c", "core.autocrlf=false"]
    for arguments in (
        ["init", "--quiet"],
        ["remote", "add", "--", "origin", repository],
        ["sparse-checkout", "set", "--no-cone", "--", *(f"/{path}" for path in paths)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit],
        ["checkout", "--quiet", "FETCH_HEAD"],
    ):
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        done = subprocess.run([*git, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise AdikaError(" ".join(done.stderr.split()))


def download(
    name: str, repository: str, commit: str, paths: Sequence[str], digest: str, mirrors: Sequence[str], out: Path
) -> None:
    """Fill `out` from the first place whose files have the right digest."""
    archives = [Path(mirror, f"{name}.tar.xz") for mirror in mirrors]
    places: dict[str, Callable[[Path], None]] = {str(archive): partial(_unpack, archive) for archive in archives}
    places[f"{repository} at {commit[:12]}"] = partial(_check_out, repository, commit, paths)
    failures = []
    for place, fetch in places.items():
        note(f"{name}: trying {place}")
        try:
            with staged(out.absolute()) as folder:
                folder.mkdir()
                fetch(folder)
                if (found := folder_digest(folder)) != digest:
                    raise AdikaError(f"the files have digest {found}, not {digest}")
            return
        except (AdikaError, OSError, EOFError, tarfile.TarError, lzma.LZMAError) as error:
            failures.append(f"\n  {place}: {error}")
    raise AdikaError(f"could not get the data set {name}. Tried:{''.join(failures)}")


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def place_of(url: str) -> str:
    """Where a URL's file is kept. Its name still tells its format."""
    name = re.sub(r"[^\w.-]", "_", urlsplit(url).path.rpartition("/")[2][-100:], flags=re.ASCII).lstrip(".")
    return f"data/urls/{hashlib.sha256(url.encode()).hexdigest()[:12]}-{name}"


def fetch_url(url: str, out: Path) -> None:
    try:
        with staged(out) as partial, partial.open("wb") as stream, requests.get(url, stream=True, timeout=60) as answer:
            answer.raise_for_status()
            stream.writelines(progress(answer.iter_content(1 << 20), f"{out.name}, MB"))
    except requests.RequestException as error:
        raise AdikaError(f"could not download {url}: {error}") from None
