"""Fetching a data set from a mirror or from its origin, and checking it; and fetching a user's URL."""

import gzip
import hashlib
import lzma
import os
import re
import shutil
import subprocess
import tarfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from adika.support.disk import DiskFullError
from adika.support.errors import AdikaError
from adika.support.files import DAMAGED, staged
from adika.support.progress import note, progress

# Seconds: how long a server may stay silent, how long one git command may take, and the unit of the pauses.
_SILENCE, _GIT_LIMIT, _PAUSE = 60, 1800, 0.5
_TRIES = 5
_TRANSIENT = 408, 429, 500, 502, 503, 504
_GIT_TRANSIENT = re.compile(rf"(error:|HTTP) ({'|'.join(map(str, _TRANSIENT))})|early EOF|Connection reset")
_ENDINGS = "gz|xz|bz2|zst|zip|tmx|tsv|csv|txt|xlsx|jsonl?|conllu"
_GZIP = b"\x1f\x8b"
_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?xml[^>]*>|<!--.*?-->)*+<(!doctype\s+html|html|head|body|meta|script|form)[\s>]",
    re.I | re.S,
)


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


def _run_git(command: Sequence[str], folder: Path) -> None:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    environment |= {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(_SILENCE)}
    for tries in range(1, _TRIES + 1):
        try:
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=_GIT_LIMIT)
        except subprocess.TimeoutExpired:
            raise AdikaError(f"git did not finish in {_GIT_LIMIT} seconds") from None
        if not done.returncode:
            return
        message = " ".join(done.stderr.decode(errors="replace").split())
        if tries == _TRIES or not _GIT_TRANSIENT.search(message):
            raise AdikaError(message)
        time.sleep(_PAUSE * 2**tries)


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
        _run_git([*git, *arguments], folder)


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
        except DiskFullError:
            raise
        except (AdikaError, OSError, EOFError, tarfile.TarError, lzma.LZMAError) as error:
            failures.append(f"\n  {place}: {error}")
    raise AdikaError(f"could not get the data set {name}. Tried:{''.join(failures)}")


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _name_in(url: str) -> str:
    """The path's last part, unless only the query tells the format: download.php?f=a.zip, export?format=csv."""
    parts = urlsplit(url)
    own, query = parts.path.rpartition("/")[2], parse_qsl(parts.query)
    names = [own, *((value or key).rpartition("/")[2] for key, value in parse_qsl(parts.query, True))]
    names += [f"{own}.{value}" for key, value in query if key.lower() in ("format", "output")]
    return next((name for name in names if re.search(rf"\.({_ENDINGS})$", name, re.I)), own)


def place_of(url: str) -> str:
    """Where a URL's file is kept. Its name still tells its format."""
    name = re.sub(r"[^\w.-]", "_", _name_in(url)[-100:], flags=re.ASCII).lstrip(".")
    return f"data/urls/{hashlib.sha256(url.encode()).hexdigest()[:12]}-{name}"


def _head(path: Path, unpacked: bool = False) -> bytes:
    with gzip.open(path) if unpacked else path.open("rb") as stream:
        return stream.read(1 << 14)


def _save(answer: requests.Response, out: Path) -> None:
    """Servers call a .gz file's own compression its Content-Encoding, or add another, or take the file's own off."""
    packed = out.suffix.lower() == ".gz"
    as_sent = packed and answer.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")
    with out.open("wb") as stream:
        stream.writelines(progress(answer.raw.stream(1 << 20, decode_content=not as_sent), f"{out.name}, MB"))
    if not packed:
        return
    received = out.with_suffix(".received")
    if not _head(out).startswith(_GZIP):
        with out.rename(received).open("rb") as source, gzip.GzipFile(out, "wb", 1, mtime=0) as target:
            shutil.copyfileobj(source, target)
    elif as_sent and _head(out, unpacked=True).startswith(_GZIP):
        with gzip.open(out.rename(received)) as inner, out.open("wb") as stream:
            shutil.copyfileobj(inner, stream)


def _require_data(answer: requests.Response, path: Path) -> None:
    """Content-Type alone says little, since scripts call whatever they send text/html."""
    head = _head(path, unpacked=_head(path).startswith(_GZIP))
    called_html = "html" in answer.headers.get("Content-Type", "").lower()
    if _PAGE.match(head) or (called_html and re.match(rb"(?is)\s*<.*<(form|/head|/body|/html)[\s>]", head)):
        where = f" from {answer.url}" if answer.history else ""
        raise AdikaError(
            f"the server sent a web page{where}, perhaps to sign in, and not the file. "
            "Give the file's direct address, or download it in a browser and give its path"
        )
    if head.startswith(b"version https://git-lfs."):
        raise AdikaError("the server sent a Git LFS pointer, and not the file. Give the file's direct address")
    if not head:
        raise AdikaError("the server sent an empty file")


def _fetch(session: requests.Session, url: str, out: Path) -> None:
    """urllib3 repeats a request only until the body starts, so a body that breaks off is asked for again here."""
    for tries in range(1, _TRIES + 1):
        with session.get(url, stream=True, timeout=_SILENCE) as answer:
            answer.raise_for_status()
            try:
                _save(answer, out)
            except (urllib3.exceptions.ProtocolError, urllib3.exceptions.ReadTimeoutError):
                if tries == _TRIES:
                    raise AdikaError(f"the transfer broke off {tries} times") from None
            else:
                _require_data(answer, out)
                return


def fetch_url(url: str, out: Path) -> None:
    retry = urllib3.Retry(
        _TRIES - 1,
        connect=2,
        read=2,
        status_forcelist=_TRANSIENT,
        backoff_factor=2 * _PAUSE,
        raise_on_status=False,
        retry_after_max=2 * _SILENCE,
    )
    try:
        with staged(out) as partial, requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            _fetch(session, url, partial)
    except (AdikaError, requests.RequestException, urllib3.exceptions.HTTPError, *DAMAGED) as error:
        raise AdikaError(f"could not download {url}: {error}") from None
