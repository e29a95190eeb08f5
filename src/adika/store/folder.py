"""A model folder, a packed model or a saved aligner that has been checked, as today's format has it."""

import json
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from adika.store.layout import ALIGNER_MANIFEST, CORRECTIONS, EXAMPLES, INDUCED, LEXICON, MANIFEST, TOKENISERS
from adika.store.manifest import beside, read_manifest
from adika.store.migrations import converted
from adika.store.packed.cache import adopted, unpacked
from adika.support.errors import AdikaError
from adika.text.tokeniser import Tokeniser


class Folder:
    """Get one by `model`, `aligner` or `for_words`. Its `files` are at its `path`, or for a pack in the cache."""

    def __init__(self, manifest: Path, kind: str, only: Collection[str] = ()) -> None:
        self.given, self.path = manifest.parent, manifest.parent.resolve()
        self._packed = manifest.name == MANIFEST and self.path.is_file()
        self.files = unpacked(self.given) if self._packed else self.path
        found = read_manifest(self.files / manifest.name if self._packed else manifest, kind, only)
        with self.reading():
            self.manifest, self._converted = converted(self.files, found)
        self.lexicon, self.induced, self.examples = (self.files / name for name in (LEXICON, INDUCED, EXAMPLES))
        self.corrections = self.kept(CORRECTIONS)
        if self._packed and (given := self.files / CORRECTIONS).exists():
            self.corrections = adopted(given, self.corrections)

    def kept(self, name: str) -> Path:
        """The place for a user's own work with this model, which no run touches."""
        return beside(self.path, name) if self._packed else self.path / name

    @staticmethod
    def model(path: Path) -> "Folder":
        return Folder(path / MANIFEST, "a model folder")

    @staticmethod
    def aligner(path: Path) -> "Folder":
        return Folder(path / ALIGNER_MANIFEST, "a saved aligner")

    @staticmethod
    def for_words(path: Path) -> "Folder":
        """Either kind. Only the files that a look-up reads are checked."""
        name = ALIGNER_MANIFEST if (path / ALIGNER_MANIFEST).exists() else MANIFEST
        folder = Folder(path / name, "a model folder or a saved aligner", (LEXICON, INDUCED, EXAMPLES, *TOKENISERS))
        folder.require_lexicon()
        return folder

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, AttributeError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile) as error:
            raise AdikaError(f"{self.given} is damaged ({error!r})") from None

    def require_lexicon(self) -> None:
        if not self.lexicon.is_file():
            raise AdikaError(f"{self.given} has no {LEXICON}; run its experiment again to add one")

    def has(self, name: str) -> bool:
        return name in self._converted or (self.files / name).exists()

    def open(self, name: str) -> IO[bytes]:
        return BytesIO(self._converted[name]()) if name in self._converted else (self.files / name).open("rb")

    def json(self, name: str) -> Any:
        with self.reading(), self.open(name) as stream:
            return json.load(stream)

    @property
    def languages(self) -> Sequence[str]:
        """The source's code and the target's, or nothing if the folder does not name them."""
        match self.manifest.get("languages"):
            case [str(source), str(target)] if (source, target) != ("source", "target"):
                return source, target
        return ()

    def tokenisers(self) -> list[Tokeniser]:
        """The source's and the target's. An aligner of text that is split at blanks has none."""
        with self.reading():
            return [Tokeniser.of(self.json(name)) for name in TOKENISERS if self.has(name)]
