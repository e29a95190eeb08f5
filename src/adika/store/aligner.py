"""A saved aligner's folder."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from adika.formats.lexicon import SIGNALS, read_lexicon, write_lexicon
from adika.lexicon.entries import Lexicon
from adika.store.examples import read_examples, write_examples
from adika.store.folder import Folder
from adika.store.layout import ALIGNER_MANIFEST, CHANCES, EXAMPLES, FEATURES, FORMAT, INDUCED, LEXICON, TOKENISERS
from adika.store.manifest import write_manifest
from adika.support.config import Settings
from adika.support.errors import AdikaError
from adika.support.files import read_json, write_json
from adika.support.jit import Array
from adika.support.output import replacing, require_writable
from adika.support.stored import read_stored, write_stored
from adika.text.tokeniser import Tokeniser


class Saved(NamedTuple):
    recipe: Settings
    models: dict[str, Any]
    lexicon: Lexicon
    examples: Iterable[Sequence[str]]  # the training pairs, with their links
    chances: Array | None  # of those links
    tokenisers: Sequence[Tokeniser]


def save_lexicon(folder: Path, lexicon: Lexicon) -> None:
    write_lexicon(folder / LEXICON, lexicon.entries)
    write_lexicon(folder / INDUCED, lexicon.induced, SIGNALS)
    write_json(folder / FEATURES, lexicon.weights)


def require_room(folder: Path) -> None:
    """Saving replaces the folder, so it may hold nothing but an earlier aligner."""
    require_writable(folder)
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    own = read_json(folder / ALIGNER_MANIFEST).get("files", ()) if ALIGNER_MANIFEST in held else ()
    if held.difference(own, [ALIGNER_MANIFEST]):
        raise AdikaError(f"{folder} holds other files; save the aligner in a new folder")


def write_aligner(folder: Path, saved: Saved) -> None:
    require_room(folder)
    with replacing(folder.resolve()) as new:
        for name, model in saved.models.items():
            write_stored(new / f"{name}.npz", model)
        save_lexicon(new, saved.lexicon)
        write_examples(new / EXAMPLES, saved.examples)
        if saved.chances is not None:
            np.save(new / CHANCES, saved.chances)
        for tokeniser, name in zip(saved.tokenisers, TOKENISERS, strict=False):
            tokeniser.save(new / name)
        write_manifest(new / ALIGNER_MANIFEST, {"format": FORMAT, "models": list(saved.models), "recipe": saved.recipe})


def read_aligner(folder: Folder, kinds_for: Callable[[Settings], Mapping[str, Any]]) -> Saved:
    """`kinds_for` gives the types of a recipe's models. All is read now, since the folder may later be replaced."""
    with folder.reading():
        recipe, models = folder.manifest["recipe"], {}
        for name in folder.manifest["models"]:
            with folder.open(f"{name}.npz") as stream:
                models[name] = read_stored(stream, kinds_for(recipe)[name])
        tables = (list(read_lexicon(own)) if own.exists() else [] for own in (folder.lexicon, folder.induced))
        lexicon = Lexicon(next(tables), next(tables), folder.json(FEATURES))
        chances = np.load(folder.files / CHANCES) if folder.has(CHANCES) else None
        return Saved(recipe, models, lexicon, list(read_examples(folder.examples)), chances, folder.tokenisers())
