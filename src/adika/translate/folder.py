"""A model folder: all that translation needs, under relative names."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from adika.support.errors import AdikaError
from adika.support.files import read_json, share, staged
from adika.translate.ini import Configuration, read_configuration, write_configuration

FORMAT = 1
MANIFEST, CONFIGURATION, CASING = "adika.json", "moses.ini", "casing.txt"


def open_model(folder: Path) -> tuple[Configuration, dict[str, Any]]:
    """The decoder's configuration, and the settings of the source's and the target's tokeniser."""
    path = folder / MANIFEST
    if not path.is_file():
        raise AdikaError(f"{folder} is not a model folder: it has no {MANIFEST}")
    match read_json(path):
        case {"format": int(version)} if version > FORMAT:
            raise AdikaError(f"{folder} has format {version}, and this adika reads up to {FORMAT}; upgrade adika")
        case {"format": int(), "tokenisers": {"source": dict(), "target": dict()} as tokenisers}:
            return read_configuration(folder / CONFIGURATION), tokenisers
    raise AdikaError(f"{path} is damaged: it should give a format and two tokenisers")


def with_weights(configuration: Configuration, weights: Path) -> Configuration:
    return replace(configuration, weights=read_json(weights)["weights"])


def copy_with_weights(model: Path, weights: Path, out: Path) -> None:
    """Make a model folder that shares its large files with another, and has a tuning run's weights."""
    with staged(out) as folder:
        shutil.copytree(model, folder, copy_function=share, ignore=shutil.ignore_patterns(CONFIGURATION, ".*"))
        write_configuration(folder / CONFIGURATION, with_weights(open_model(model)[0], weights))
