"""A model folder: all that translation needs, under relative names."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from adika.decode.configuration import Configuration
from adika.decode.features.guard import Guard
from adika.store.folder import Folder
from adika.store.ini import read_configuration, write_configuration
from adika.store.layout import CONFIGURATION, CORRECTIONS, FORMAT, MANIFEST, TOKENISERS
from adika.store.loading import load_configuration, weighted
from adika.store.manifest import own_files, write_manifest
from adika.store.migrations import rescue_corrections
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.files import checksum, read_json, scratch, share, write_json
from adika.support.output import keep_backup
from adika.text.tokeniser import Tokeniser


def open_model(folder: Folder, weights: Path | None = None) -> tuple[Configuration, list[Tokeniser]]:
    """The decoder's configuration, with any tuning run's weights, and the source's and the target's tokeniser."""
    if len(tokenisers := folder.tokenisers()) != len(TOKENISERS):
        raise AdikaError(f"{folder.given} is damaged: it should give two tokenisers")
    configuration = load_configuration(folder.files / CONFIGURATION, weights, folder.path.parent)
    return replace(configuration, features=[*configuration.features, Guard(())]), tokenisers


def complete_model(folder: Path, configuration: Configuration, tokenisers: Sequence[Tokeniser]) -> None:
    """Make a model of a folder that has the files of these features."""
    for tokeniser, name in zip(tokenisers, TOKENISERS, strict=True):
        tokeniser.save(folder / name)
    write_configuration(folder / CONFIGURATION, configuration)
    write_json(folder / MANIFEST, {"format": FORMAT})


def publish_model(
    model: Path,
    weights: Path,
    out: Path,
    further: Sequence[Path] = (),
    languages: Sequence[str] = (),
    about: Settings | None = None,
) -> None:
    """Make `out` a model folder that shares its large files with another, and has a tuning run's weights.

    `about` has its data and its scores, for a card.
    It is filled in place, so its corrections, and whatever else a user has put there, are never moved.
    """
    with scratch(out) as folder:
        new = shutil.copytree(
            model, folder / out.name, copy_function=share, ignore=shutil.ignore_patterns(CONFIGURATION, MANIFEST, ".*")
        )
        for path in further:
            shutil.copyfile(path, new / path.name)
        write_configuration(new / CONFIGURATION, weighted(read_configuration(model / CONFIGURATION), weights))
        manifest = read_json(model / MANIFEST) | {"languages": list(languages), "tuned": checksum(new / CONFIGURATION)}
        manifest |= {"about": about} if about else {}
        write_manifest(new / MANIFEST, manifest, editable=[CONFIGURATION])
        out.mkdir(exist_ok=True)
        rescue_corrections(out)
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
