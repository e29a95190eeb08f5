"""A model folder: all that translation needs, under relative names."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adika.corpus.layout import CONFIGURATION, CORRECTIONS, FORMAT, MANIFEST, TOKENISERS
from adika.support.errors import AdikaError
from adika.support.files import read_json, read_lines, share, staged
from adika.support.manifest import read_manifest, write_manifest
from adika.translate.ini import Configuration, read_configuration, write_configuration
from adika.writing.legacy import FixedTokeniser
from adika.writing.tokeniser import Tokeniser


def open_model(folder: Path, weights: Path | None = None) -> tuple[Configuration, list[Tokeniser]]:
    """The decoder's configuration, with any tuning run's weights, and the source's and the target's tokeniser."""
    manifest = read_manifest(folder / MANIFEST, "a model folder", FORMAT)
    try:
        if manifest["format"] == 1:
            forms: dict[str, Any] = {"source": [], "target": read_lines(folder / "casing.txt")}
            tokenisers: list[Tokeniser] = [
                FixedTokeniser(manifest["tokenisers"][side], own) for side, own in forms.items()
            ]
        else:
            tokenisers = [Tokeniser.load(folder / name) for name in TOKENISERS]
    except (KeyError, TypeError, AttributeError, ValueError, RuntimeError):
        raise AdikaError(f"{folder} is damaged: it should give two tokenisers") from None
    configuration = read_configuration(folder / CONFIGURATION)
    return configuration.weighted(read_json(weights)["weights"]) if weights else configuration, tokenisers


def copy_with_weights(
    model: Path, weights: Path, out: Path, further: Sequence[Path] = (), languages: Sequence[str] = ()
) -> None:
    """Make a model folder that shares its large files with another, and has a tuning run's weights."""
    with staged(out) as folder:
        shutil.copytree(model, folder, copy_function=share, ignore=shutil.ignore_patterns(CONFIGURATION, ".*"))
        for path in further:
            shutil.copyfile(path, folder / path.name)
        write_configuration(folder / CONFIGURATION, open_model(model, weights)[0])
        manifest = read_json(model / MANIFEST) | {"languages": list(languages)}
        write_manifest(folder / MANIFEST, manifest, editable=[CONFIGURATION, CORRECTIONS])
