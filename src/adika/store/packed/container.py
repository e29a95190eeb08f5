"""A pack's file: a zip of the card, the contents and the compressed pieces that those name by number."""

import bz2
import errno
import hashlib
import json
import lzma
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

from adika.store.layout import FORMAT
from adika.support.disk import amount
from adika.support.errors import AdikaError
from adika.support.files import DAMAGED

CARD, _CONTENTS, _PIECES = "README.txt", "contents.json", "pieces.bin"
# A pack may unpack to this many times its size, and this many bytes more. A real one needs under a tenth of that.
_GROWTH, _SPARE = 100, 100_000_000
# Pieces have few long repeats, so a shallow search loses little.
_LZMA = [{"id": lzma.FILTER_LZMA2, "mf": lzma.MF_HC4, "depth": 4, "nice_len": 32, "dict_size": 1 << 20, "lc": 4}]
_WRONG = ArithmeticError, AttributeError, LookupError, MemoryError, RuntimeError, TypeError, ValueError
Node = Any  # of the contents: JSON that says how something is made from pieces


def _require_plausible(path: Path, size: int, unpacked: int) -> None:
    if unpacked > _GROWTH * size + _SPARE:
        limit = f"the limit is {_GROWTH} times its size, plus {amount(_SPARE)}"
        raise AdikaError(f"{path} would unpack to {amount(unpacked)}, and {limit}")


class Packer:
    """Equal pieces are stored once."""

    def __init__(self, pool: Executor) -> None:
        self._pool, self._size = pool, 0
        self._pieces: dict[tuple[bytes, bool], tuple[int, Future[bytes]]] = {}

    def spend(self, size: int) -> None:
        """Count bytes that unpacking will make."""
        self._size += size

    def put(self, data: bytes, text: bool = False) -> Node:
        self.spend(len(data))
        if (key := (hashlib.sha256(data).digest(), text)) not in self._pieces:
            method = bz2.compress if text else partial(lzma.compress, format=lzma.FORMAT_RAW, filters=_LZMA)
            self._pieces[key] = len(self._pieces), self._pool.submit(method, data)
        return [self._pieces[key][0], len(data), text]

    def wait(self) -> None:
        for _, piece in self._pieces.values():
            piece.result()

    def write(self, path: Path, stream: IO[bytes], card: str, contents: dict[str, Any]) -> None:
        pieces = [own.result() for _, own in self._pieces.values()]
        starts = list(accumulate(map(len, pieces), initial=0))
        _require_plausible(path, starts[-1], self._size)
        listed = json.dumps({"format": FORMAT, "size": self._size, "starts": starts} | contents, separators=(",", ":"))
        with ZipFile(stream, "w") as archive:
            for name, data in ((CARD, card), (_CONTENTS, listed), (_PIECES, b"".join(pieces))):
                # With no date, the same model gives the same file.
                member = ZipInfo(name)
                member.external_attr = 0o644 << 16
                archive.writestr(member, data)


def _member(archive: ZipFile, name: str) -> bytes:
    """None is compressed, so none is larger than the file."""
    if archive.getinfo(name).compress_type != ZIP_STORED:
        raise ValueError(f"{name} has been zipped again")
    return archive.read(name)


@contextmanager
def _checked(path: Path, stream: IO[bytes]) -> Iterator[ZipFile]:
    if stream.read(30 + len(CARD))[30:] != CARD.encode():
        raise AdikaError(f"{path} is not a model: give a model folder, or a file that `adika pack` wrote")
    try:
        with ZipFile(stream) as archive:
            yield archive
    except (*DAMAGED, *_WRONG, OSError) as error:
        # bz2's errors have no number. A damaged offset makes a seek invalid, and a file may be missing.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL, errno.ENOENT):
            raise
        raise AdikaError(f"{path} is damaged or cut short ({error!r:.200}); get another copy") from None


def read_card(path: Path) -> str:
    with path.open("rb") as stream, _checked(path, stream) as archive:
        return _member(archive, CARD).decode()


class Unpacker:
    """It makes no more bytes than the contents declare."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.contents = json.loads(_member(archive, _CONTENTS))
        if (version := self.contents["format"]) > FORMAT:
            raise AdikaError(f"{path} has format {version}, and this adika reads up to {FORMAT}; upgrade adika")
        self._pieces, self.room = _member(archive, _PIECES), int(self.contents["size"])
        _require_plausible(path, len(self._pieces), self.room)

    def spend(self, size: int) -> None:
        if not 0 <= size <= self.room:
            raise ValueError("it holds more than it declares")
        self.room -= size

    def get(self, node: Node) -> bytes:
        number, size, text = node
        self.spend(size)
        method = bz2.BZ2Decompressor() if text else lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_LZMA)
        return method.decompress(self._pieces[slice(*self.contents["starts"][number : number + 2])], size)


@contextmanager
def unpacker(path: Path, stream: IO[bytes]) -> Iterator[Unpacker]:
    """Whatever fails in the block on account of the contents is reported as damage."""
    with _checked(path, stream) as archive:
        yield Unpacker(path, archive)
