"""From what earlier releases stored to today's format. No other code knows that there were others.

A folder is converted in memory each time that it is opened, so it is never changed, and may be read-only.
"""

import copy
import json
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from adika.store.layout import CORRECTIONS, FEATURES, FORMAT, MANIFEST, TOKENISERS
from adika.support.files import read_lines, share

_FIRST_PRIOR = """spelling spelling<2 spelling<0 spelling>5 spelling/length identical one-mark other-kind
    frequency frequency>2 length vectors cosine cosine*count count csls csls>-0.4 csls>-0.25 csls>-0.1"""


class Converted(NamedTuple):
    manifest: dict[str, Any]
    files: dict[str, Callable[[], bytes]]  # what makes those that are not as they lie in the folder


def _tokeniser(settings: dict[str, Any], casing: Path | None) -> bytes:
    """Its rules of spacing were fixed, and become a style that has seen each once."""
    touching = [f"gap {word} {mark}" for word in ("word", "digit") for mark in [*".!?,;:%)]}", "...", "clitic"]]
    touching += [f"gap {mark} {word}" for word in ("word", "digit") for mark in "([{¿¡$£#"]
    style = {context: {"": 1} for context in touching}
    return json.dumps(
        {"settings": settings, "style": style, "casing": list(read_lines(casing)) if casing else []}
    ).encode()


def _named_prior(path: Path) -> bytes:
    names = np.frombuffer("".join(f"{name}\n" for name in _FIRST_PRIOR.split()).encode(), np.uint8)
    with np.load(path) as arrays:
        np.savez(packed := BytesIO(), **arrays, **{"model.prior.weighing.names": names})  # type: ignore[arg-type]
    return packed.getvalue()


def _from_1(folder: Path, old: Converted) -> Converted:
    """Its indexes have no checksums of their own, and so are passed over for the text that they were made from."""
    manifest = old.manifest
    if "models" not in manifest:
        sides = zip(TOKENISERS, ("source", "target"), (None, folder / "casing.txt"), strict=True)
        return Converted(
            manifest, {name: partial(_tokeniser, manifest["tokenisers"][side], own) for name, side, own in sides}
        )
    # An aligner gave no recipe, but its models tell its kind.
    recipe = {"links": manifest["links"], **dict.fromkeys(manifest["models"])}
    files: dict[str, Callable[[], bytes]] = {
        FEATURES: lambda: b"{}",
        "agreement.npz": partial(_named_prior, folder / "agreement.npz"),
    }
    return Converted(manifest | {"recipe": recipe}, files)


def _from_2(_: Path, old: Converted) -> Converted:
    """Format 3 only adds: to the lines of corrections, to a model's manifest, and to an aligner's recipe."""
    return old


def converted(folder: Path, manifest: dict[str, Any]) -> Converted:
    found = Converted(manifest, {})
    for step in (_from_1, _from_2)[max(manifest["format"], 1) - 1 :]:
        found = step(folder, found)
    return Converted(found.manifest | {"format": FORMAT}, found.files)


def rescue_corrections(model: Path) -> None:
    """Under format 2, a run deleted a model that it was to make again. If it was killed, only a copy beside is left."""
    kept = model.with_name(CORRECTIONS)
    if kept.is_file() and not any((model / name).exists() for name in (MANIFEST, CORRECTIONS)):
        share(kept, model / CORRECTIONS)


def converted_config(config: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A copy with today's keys, and what the user should know of that."""
    config, said = copy.deepcopy(config), []
    pairs = config["pairs"].values() if isinstance(config.get("pairs"), dict) else ()
    for own in (config, *pairs):
        if isinstance(own, dict) and isinstance(own.get("parsing"), dict) and own["parsing"].pop("self_training", 0):
            said = ["parsing.self_training is passed over, since it raised no score. Remove it from the config."]
    return config, said
