"""An experiment's finished runs, each in a numbered folder that no later run touches."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.files import checksum, read_json, read_lines, staged, write_json

HISTORY = "history"
_FORMAT, _RECORD, _COUNTS = 1, "run.json", "counts.json.gz"


class Run:
    """Its files lie as they did in the experiment's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.record = folder, read_json(folder / _RECORD)
        if self.record.get("format") != _FORMAT:
            raise AdikaError(f"{folder} is not of the format that this release keeps runs in")
        self.config: Settings = self.record["config"]
        self.systems: list[str] = self.record["systems"]
        self.tests: list[str] = self.record["sets"][1:]

    def __str__(self) -> str:
        return f"{self.folder} ({self.record['date']})"

    def _lines(self, pattern: str, sets: Sequence[str]) -> list[str]:
        return [line for name in sets for line in read_lines(self.folder / pattern.format(name))]

    def text(self, side: str, sets: Sequence[str]) -> list[str]:
        return self._lines(f"common/{{}}.{side}", sets)

    def published(self, system: str, sets: Sequence[str]) -> list[str]:
        return self._lines(f"{system}/{{}}.hyp", sets)

    def tuning_runs(self, system: str, sets: Sequence[str]) -> list[list[str]]:
        runs = range(1, self.config["tuning"]["runs"] + 1)
        return [self._lines(f"{system}/runs/{run}/{{}}.hyp", sets) for run in runs]

    def counts(self) -> Counter[str]:
        """Of the words on the bitext's target side."""
        return Counter(read_json(self.folder / _COUNTS))


def _numbers(history: Path) -> list[int]:
    return sorted(int(path.name) for path in history.glob("*") if path.name.isdecimal())


def kept_runs(folder: Path) -> list[Run]:
    """Those of an experiment, oldest first; or the one that the folder is."""
    folders = [folder, *(folder / HISTORY / str(number) for number in _numbers(folder / HISTORY))]
    return [Run(own) for own in folders if (own / _RECORD).is_file()]


def keep_run(
    experiment: Path, about: Settings, files: Sequence[Path], data: Sequence[Path], counts: Mapping[str, int]
) -> None:
    """Copy the `files`, and describe the `data`. A run that is just like the last one is not kept again."""
    record: dict[str, Any] = {"format": _FORMAT, **about}
    record["files"] = {str(path.relative_to(experiment)): checksum(path) for path in files}
    record["data"] = {path.name: {"lines": sum(1 for _ in read_lines(path)), "sum": checksum(path)} for path in data}
    if any(record.items() <= last.record.items() for last in kept_runs(experiment)[-1:]):
        return
    with staged(experiment / HISTORY / str(max(_numbers(experiment / HISTORY), default=0) + 1)) as folder:
        for name in record["files"]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(experiment / name, folder / name)
        write_json(folder / _COUNTS, counts)
        write_json(folder / _RECORD, record | {"date": f"{datetime.now(UTC):%F %R} UTC", "release": version("adika")})
