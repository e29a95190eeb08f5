"""A model folder: all that translation needs, under relative names."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from adika.store.ini import Configuration, read_configuration, write_configuration
from adika.store.layout import CONFIGURATION, CORRECTIONS, FORMAT, MANIFEST, TOKENISERS, own_files
from adika.store.manifest import read_manifest, write_manifest
from adika.support.errors import AdikaError
from adika.support.files import checksum, read_json, read_lines, scratch, share
from adika.support.output import keep_backup
from adika.text.legacy import FixedTokeniser
from adika.text.tokeniser import Tokeniser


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


def publish_model(
    model: Path, weights: Path, out: Path, further: Sequence[Path] = (), languages: Sequence[str] = ()
) -> None:
    """Make `out` a model folder that shares its large files with another, and has a tuning run's weights.

    It is filled in place, so its corrections, and whatever else a user has put there, are never moved.
    """
    with scratch(out) as folder:
        new = shutil.copytree(
            model, folder / out.name, copy_function=share, ignore=shutil.ignore_patterns(CONFIGURATION, MANIFEST, ".*")
        )
        for path in further:
            shutil.copyfile(path, new / path.name)
        write_configuration(new / CONFIGURATION, open_model(model, weights)[0])
        manifest = read_json(model / MANIFEST) | {"languages": list(languages), "tuned": checksum(new / CONFIGURATION)}
        write_manifest(new / MANIFEST, manifest, editable=[CONFIGURATION])
        out.mkdir(exist_ok=True)
        if _is_edited(out) and checksum(out / CONFIGURATION) != manifest["tuned"]:
            keep_backup(out / CONFIGURATION)
        # With no manifest, what a kill leaves does not pass for a model. The old one is the first name.
        old = dict.fromkeys(path.relative_to(out).parts[0] for path in own_files(out))
        for name in (
            name for name in (*old, *(path.name for path in new.iterdir())) if name != CORRECTIONS and ".." not in name
        ):
            (shutil.rmtree if (out / name).is_dir() else partial(Path.unlink, missing_ok=True))(out / name)
        for path in sorted(new.iterdir(), key=lambda path: path.name == MANIFEST):
            path.rename(out / path.name)


def _is_edited(folder: Path) -> bool:
    """Whether its moses.ini may be other than tuning left it."""
    with suppress(AdikaError, OSError, AttributeError):
        return read_json(folder / MANIFEST).get("tuned") != checksum(folder / CONFIGURATION)
    return (folder / CONFIGURATION).exists()
