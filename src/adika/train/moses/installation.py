"""Finding and running Moses' programs."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import AdikaError

_BINARIES = """lmplz build_binary extract score consolidate lexical-reordering-score moses
    mert extractor pro kbmira evaluator"""
_SCRIPTS = ("train-model.perl", "mert-moses.pl", "filter-model-given-input.pl")
PROGRAMS = {name: f"bin/{name}" for name in _BINARIES.split()} | {name: f"scripts/training/{name}" for name in _SCRIPTS}


def _require_plain(path: Path, what: str) -> None:
    if odd := re.search(r"[^\w/.+-]", str(path)):
        raise AdikaError(f"{what}, {path}, has {odd[0]!r} in its path, which Moses' scripts cannot take")


def check_installation(folder: str) -> None:
    root = Path(folder).expanduser().resolve()
    missing = [str(root / path) for path in PROGRAMS.values() if not os.access(root / path, os.X_OK)]
    missing += [] if shutil.which("perl") else ["perl"]
    if missing:
        raise AdikaError("engine: moses needs programs that are missing:" + "".join(f"\n  {name}" for name in missing))
    _require_plain(root, "Moses' folder")


class Workshop(NamedTuple):
    """An installation, and a temporary folder to run it in. Its scripts quote nothing, so they see no other path."""

    root: Path
    folder: Path

    def path(self, program: str) -> Path:
        return self.root / PROGRAMS[program]

    def run(self, program: str, *arguments: object, read: str | None = None, write: str | None = None) -> None:
        """`read` and `write` name files in the folder, for its standard input and output."""
        with ExitStack() as stack:
            done = subprocess.run(
                [self.path(program), *map(str, arguments)],
                cwd=self.folder,
                stdin=stack.enter_context((self.folder / read).open("rb")) if read else subprocess.DEVNULL,
                stdout=stack.enter_context((self.folder / write).open("wb")) if write else sys.__stderr__,
            )
        if done.returncode:
            raise AdikaError(f"{self.path(program)} failed with status {done.returncode}; its messages are above")


@contextmanager
def workshop(installation: str) -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory(prefix="adika-moses-") as folder:
        _require_plain(Path(folder).resolve(), "the temporary folder")
        yield Workshop(Path(installation).expanduser().resolve(), Path(folder))
