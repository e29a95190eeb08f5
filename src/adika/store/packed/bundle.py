"""Packing a model. Only what translation and look-ups read goes in, whatever else lies in the folder."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from adika.decode.features.feature import Feature
from adika.formats.corrections import correction_line, current, read_corrections
from adika.store.examples import read_examples
from adika.store.folder import Folder
from adika.store.ini import read_configuration, write_configuration
from adika.store.layout import CONFIGURATION, CORRECTIONS, TOKENISERS
from adika.store.packed.card import card_of
from adika.store.packed.container import Packer
from adika.store.packed.members import feature_files, put_files
from adika.store.pretrained import needed_models, packed_records
from adika.support.files import checksum


class Pack:
    """The `bitext` is also the translation memory. Of the `corrections`, only those that count are taken."""

    def __init__(self, model: Folder, bitext: bool, corrections: bool) -> None:
        self._model, self._configuration = model, read_configuration(model.files / CONFIGURATION)
        self._files: dict[Path, Feature | None] = dict(feature_files(self._configuration.features))
        records = read_corrections(model.corrections) if corrections else []
        self._corrections = [records[place] for place in current(records)]
        with model.reading():
            self._about = self._described()
            words = [path for path in (model.lexicon, model.induced) if path.exists()]
            self._files |= dict.fromkeys(words + [model.examples] * (bitext := bitext and model.examples.exists()))
            needed = needed_models(self._configuration.features)
            self._records = packed_records(self._configuration.features)
            self.card = card_of(model.languages, self._about, needed, bool(words), bitext, len(self._corrections))

    def _described(self) -> dict[str, Any]:
        """A file that was edited is not in the manifest, and moses.ini has a checksum of its own."""
        manifest, ours = self._model.manifest, checksum(self._model.files / CONFIGURATION)
        about = dict(manifest.get("about", {}))
        if manifest.get("tuned", ours) != ours or any(
            path.name not in manifest.get("files", ()) for path in self._files
        ):
            about["edited"] = True
        if self._model.examples.exists():
            about["pairs"] = sum(bool(own.target) for own in read_examples(self._model.examples))
        return about

    def _small(self) -> dict[str, bytes]:
        """moses.ini is written anew, without a user's comments and paths."""
        with tempfile.TemporaryDirectory() as folder:
            write_configuration(path := Path(folder, CONFIGURATION), self._configuration)
            found = {CONFIGURATION: path.read_bytes()}
        for name in TOKENISERS:
            with self._model.open(name) as stream:
                found[name] = stream.read()
        found |= {path.name: record for path, record in self._records.items()}
        lines = "".join(map(correction_line, self._corrections))
        return found | ({CORRECTIONS: lines.encode()} if lines else {})

    def write(self, path: Path, stream: IO[bytes], threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool, self._model.reading():
            large = {own: feature for own, feature in self._files.items() if own not in self._records}
            files = put_files(pack := Packer(pool), large, self._small())
            manifest = {"languages": list(self._model.languages), "about": self._about}
            pack.write(path, stream, self.card, {"manifest": manifest, "files": files})
