"""The file in a stored folder that gives its format, and by which damage to the other files is seen."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from adika.store.layout import ALIGNER_MANIFEST, CONFIGURATION, CORRECTIONS, FORMAT, MANIFEST
from adika.support.errors import AdikaError
from adika.support.files import checksum, files_under, read_json, write_json
from adika.support.index import checks_itself


def write_manifest(path: Path, content: dict[str, Any], editable: Collection[str] = ()) -> None:
    listed = (own for own in files_under(path.parent) if own != path and not checks_itself(own))
    files = {own.relative_to(path.parent).as_posix(): own for own in listed}
    write_json(path, content | {"files": {name: checksum(own) for name, own in files.items() if name not in editable}})


def read_manifest(path: Path, kind: str, only: Collection[str] = ()) -> dict[str, Any]:
    """Checks the listed files, or `only` some. One in a subfolder, as an index is, may go with all of that."""
    folder = path.parent
    if not path.is_file():
        raise AdikaError(f"{folder} is not {kind}: it has no {path.name}")
    match manifest := read_json(path):
        case {"format": int(version)} if version > FORMAT:
            raise AdikaError(f"{folder} has format {version}, and this adika reads up to {FORMAT}; upgrade adika")
        case {"format": int()} if isinstance(files := manifest.get("files", {}), dict):
            for name in filter(files.__contains__, only or files):
                if not (own := folder / name).is_file() and own.parent.is_dir():
                    raise AdikaError(f"{folder} is damaged: {name} is missing")
                if own.is_file() and checksum(own) != files[name]:
                    advice = f"If you changed it yourself, take its entry out of {path.name}"
                    raise AdikaError(f"{folder} is damaged: {name} is not as it was saved. {advice}")
            return manifest
    raise AdikaError(f"{path} is damaged: it should give a format")


def beside(pack: Path, name: str) -> Path:
    """Where a packed model has what a folder would have under this name, since a pack is never changed."""
    return (real := pack.resolve()).with_name(f"{real.name}.{name}")


def own_files(folder: Path) -> list[Path]:
    """Those that make up a model or a saved aligner, as opposed to any that a user has put beside them."""
    if folder.is_file():
        return [folder, beside(folder, CORRECTIONS)]
    names = [MANIFEST, ALIGNER_MANIFEST, CONFIGURATION, CORRECTIONS]
    for manifest in names[:2]:
        with suppress(AdikaError, OSError, KeyError, TypeError):
            names += read_json(folder / manifest)["files"]
    return [*(folder / name for name in names), *folder.glob("*.index/*/*")]
