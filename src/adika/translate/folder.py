"""A model folder: all that translation needs, under relative names."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from adika.corpus.layout import CONFIGURATION, FORMAT, MANIFEST
from adika.corpus.tokenise import Tokeniser
from adika.support.errors import AdikaError
from adika.support.files import read_json, share, staged
from adika.support.manifest import read_manifest, write_manifest
from adika.translate.ini import Configuration, read_configuration, write_configuration


def open_model(folder: Path) -> tuple[Configuration, dict[str, Any]]:
    """The decoder's configuration, and the settings of the source's and the target's tokeniser."""
    manifest = read_manifest(folder / MANIFEST, "a model folder", FORMAT)
    try:
        for side in ("source", "target"):
            Tokeniser(**manifest["tokenisers"][side])
    except (KeyError, TypeError, AttributeError):
        raise AdikaError(f"{folder / MANIFEST} is damaged: it should give two tokenisers") from None
    return read_configuration(folder / CONFIGURATION), manifest["tokenisers"]


def with_weights(configuration: Configuration, weights: Path) -> Configuration:
    return replace(configuration, weights=read_json(weights)["weights"])


def copy_with_weights(model: Path, weights: Path, out: Path, further: Sequence[Path] = ()) -> None:
    """Make a model folder that shares its large files with another, and has a tuning run's weights."""
    with staged(out) as folder:
        shutil.copytree(model, folder, copy_function=share, ignore=shutil.ignore_patterns(CONFIGURATION, ".*"))
        for path in further:
            shutil.copyfile(path, folder / path.name)
        write_configuration(folder / CONFIGURATION, with_weights(open_model(model)[0], weights))
        write_manifest(folder / MANIFEST, read_json(model / MANIFEST), editable=[CONFIGURATION])
