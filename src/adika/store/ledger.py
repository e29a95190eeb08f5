"""Changing a file of corrections, which other processes may be changing too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import portalocker

from adika.formats.corrections import Record, correction_line, read_corrections
from adika.support.output import replacing


@contextmanager
def changing(path: Path) -> Iterator[list[Record]]:
    """Yield all the records, which no other process can change meanwhile. They are on the disk when this returns."""
    with path.with_name(".learning").open("a") as lock:
        portalocker.lock(lock, portalocker.LOCK_EX)
        yield (records := read_corrections(path))
        # The file is replaced and never written to, so a copy of the folder that shares it by a hard link is safe.
        if records:
            with replacing(path, backup=False) as new:
                new.write_bytes("".join(map(correction_line, records)).encode())
