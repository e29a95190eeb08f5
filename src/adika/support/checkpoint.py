"""The state of a long stage after each iteration, so that a run that was killed goes on from there."""

import hashlib
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from adika.support.files import checksum, files_under, staged
from adika.support.progress import note

_State = TypeVar("_State")


class Checkpoint(NamedTuple):
    """With no folder, nothing is kept. A state is taken up only under the key that it was saved with."""

    folder: Path | None = None
    key: str = ""

    @staticmethod
    def of(folder: Path, job: str, paths: Iterable[Path]) -> "Checkpoint":
        """For a stage's settings and code, and the content of those of its files that exist."""
        files = (file for path in paths for file in (files_under(path) if path.is_dir() else [path]))
        listing = [job, *(checksum(file) for file in files if file.is_file())]
        return Checkpoint(folder, hashlib.sha256("\n".join(listing).encode()).hexdigest())

    def load(self, name: str, fresh: _State) -> _State:
        if not self.folder or not (self.folder / name).is_file():
            return fresh
        with (self.folder / name).open("rb") as stream:
            try:
                if stream.read(len(self.key)) != self.key.encode():
                    return fresh
                iterations, state = pickle.load(stream)
            except (EOFError, pickle.UnpicklingError):  # cut short by a loss of power
                return fresh
        note(f"{name}: resuming after iteration {iterations}")
        return state

    def save(self, name: str, iterations: int, state: object) -> None:
        if self.folder:
            with staged(self.folder / name) as partial, partial.open("wb") as stream:
                stream.write(self.key.encode())
                pickle.dump((iterations, state), stream, pickle.HIGHEST_PROTOCOL)


NO_CHECKPOINT = Checkpoint()
