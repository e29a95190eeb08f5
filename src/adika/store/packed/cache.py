"""Opening a pack. It is unpacked once, as a model folder in the user's cache that is named by its digest."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

import portalocker
from platformdirs import user_cache_path

from adika.formats.corrections import Record, read_corrections
from adika.store.layout import CONFIGURATION, CORRECTIONS, MANIFEST
from adika.store.ledger import changing
from adika.store.manifest import read_manifest, write_manifest
from adika.store.packed.container import read_card, unpacker
from adika.support.disk import require_room
from adika.support.errors import AdikaError, FileError
from adika.support.files import read_lines, staged
from adika.support.progress import note
from adika.support.remembered import remembered


@remembered
def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _is_whole(folder: Path) -> bool:
    """Programs that clean caches may take any file."""
    with suppress(AdikaError, OSError):
        return all((folder / name).exists() for name in read_manifest(folder / MANIFEST, "")["files"])
    return False


def _unpack(path: Path, folder: Path) -> None:
    from adika.store.packed.members import get_files

    with path.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != folder.name:
            raise AdikaError(f"{path} is still being written; run the command again")
        stream.seek(0)
        with unpacker(path, stream) as pack, staged(folder) as new:
            require_room(folder.parent, pack.room)
            note(f"Unpacking {path} for its first use, into {folder.parent}, which you may delete")
            new.mkdir()
            try:
                get_files(pack, new, "unpacking")
            except FileError as error:
                raise ValueError(str(error).removeprefix(str(new))) from None
            named = re.findall(r"path=(\S*)", " ".join(read_lines(new / CONFIGURATION)))
            for name in set(named).difference(pack.contents["files"]):
                raise ValueError(f"it names {name}, which is outside it")
            write_manifest(new / MANIFEST, pack.contents["manifest"] | {"format": pack.contents["format"]})
            for given in new.glob(CORRECTIONS):
                given.chmod(0o444)


def adopted(given: Path, own: Path) -> Path:
    """Put a pack's corrections before a user's `own`, but for any that are there, even as undone. Gives the file.

    Beside a pack in a read-only place, there can be none. The `given` file is then read, and its mode refuses changes.
    """
    packed = read_corrections(given)

    def lacking(records: list[Record]) -> list[Record]:
        known = {(record.source, record.target, record.things) for record in records}
        return [record for record in packed if (record.source, record.target, record.things) not in known]

    if not own.exists() and not os.access(own.parent, os.W_OK):
        return given
    if lacking(read_corrections(own)):
        with changing(own) as records:
            records[:0] = lacking(records)
    return own


def unpacked(path: Path) -> Path:
    read_card(path)
    folder = user_cache_path("adika") / "packs" / _digest(path)
    if not _is_whole(folder):
        # It may hold the bitext, which a pack's own mode may keep from other users.
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("a") as lock:
            portalocker.lock(lock, portalocker.LOCK_EX)
            if not _is_whole(folder):
                _unpack(path, folder)
    return folder
