"""The files of a model, into a pack and out again. The decoder's indexes are not stored, but made again."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
from xopen import xopen

from adika.decode.features.feature import Feature
from adika.decode.features.further_models import ClassLM
from adika.decode.features.language_model import KENLM
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.phrases.reading import load_phrase_table, read_phrase_table, read_reordering_table
from adika.phrases.tables import PhraseTable
from adika.store.packed.arrays import NO_HASHES, get_array, put_array, with_hashes
from adika.store.packed.container import Node, Packer, Unpacker
from adika.store.packed.tabular import get_lines, put_lines
from adika.store.packed.trie import get_model, put_model
from adika.support.arrays import stored_fields
from adika.support.errors import AdikaError
from adika.support.files import create
from adika.support.index import index_arrays, write_index, write_index_arrays
from adika.support.jit import Array
from adika.support.progress import progress
from adika.support.stored import write_arrays

_NAME = re.compile(r"\w[\w.+-]{0,99}")
_TABLE = [f"model.table.{name}" for name in stored_fields(PhraseTable)]


def feature_files(features: Iterable[Feature]) -> Iterator[tuple[Path, Feature | None]]:
    """All that the decoder reads."""
    for feature in features:
        if feature.path:
            yield feature.path, feature
            yield from [(feature.path.with_name(ClassLM.CLASSES), None)] * isinstance(feature, ClassLM)


def _safe(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name} is no name for a model's file")
    return name


def _known_after(known: Array, name: str, arrays: Mapping[str, Array]) -> Array:
    """A phrase table's arrays come first in a file that has one, and its hashes serve the rest."""
    return with_hashes(known, PhraseTable(*(arrays[own] for own in _TABLE))) if name == _TABLE[-1] else known


def _put_arrays(pack: Packer, arrays: Mapping[str, Array], known: Array) -> Node:
    found = {}
    for name in sorted(arrays, key=lambda name: name not in _TABLE):
        pack.spend((array := arrays[name]).nbytes)
        found[name], known = put_array(pack, array, known), _known_after(known, name, arrays)
    return found


def _get_arrays(pack: Unpacker, node: Node, known: Array) -> dict[str, Array]:
    found = {}
    for name, own in node.items():
        found[_safe(name)] = get_array(pack, own, known)
        pack.spend(found[name].nbytes)
        known = _known_after(known, name, found)
    return found


def _put_text(pack: Packer, path: Path) -> Node:
    with xopen(path, "rb", threads=0) as stream:
        return put_lines(pack, stream)


def put_files(pack: Packer, files: Mapping[Path, Feature | None], small: Mapping[str, bytes]) -> dict[str, Node]:
    """By name, in the order that they must be made in. `small` gives the content of further ones."""
    found: dict[str, Node] = {name: {"bytes": pack.put(data, text=True)} for name, data in small.items()}
    known = NO_HASHES
    for path, feature in progress(files.items(), "packing"):
        if path.name in found or not _NAME.fullmatch(path.name):
            raise AdikaError(f"{path} cannot be packed; give it a name of letters and digits that no other file has")
        match feature:
            case PhraseDictionaryMemory():
                known = with_hashes(known, load_phrase_table(path, len(feature.weights)))
                found[path.name] = {"lines": _put_text(pack, path), "scores": len(feature.weights)}
            case LexicalReordering():
                found[path.name] = {"lines": _put_text(pack, path), "reordering": True}
            case KENLM():
                found[path.name] = {"ngrams": put_model(pack, path)}
            case _ if path.suffix == ".npz":
                with np.load(path) as arrays:
                    found[path.name] = {"arrays": _put_arrays(pack, arrays, known)}
            case _:
                found[path.name] = {
                    "lines": _put_text(pack, path),
                    "index": _put_arrays(pack, index_arrays(path), known),
                }
        pack.wait()
    return found


def get_files(pack: Unpacker, folder: Path, label: str) -> None:
    known = NO_HASHES
    for name, node in progress(pack.contents["files"].items(), label):
        path = folder / _safe(name)
        if "ngrams" in node:
            get_model(pack, node["ngrams"], path)
        elif "arrays" in node:
            write_arrays(path, _get_arrays(pack, node["arrays"], known).items())
        else:
            with create(path) as stream:
                for block in [pack.get(node["bytes"])] if "bytes" in node else get_lines(pack, node["lines"]):
                    # Readers would open an archive in its place, at any size.
                    if "\0" in block.decode():
                        raise ValueError(f"{name} is no text")
                    stream.write(block)
        if "scores" in node:
            write_index(path, table := read_phrase_table(path, node["scores"]))
            known = with_hashes(known, table)
        if "reordering" in node:
            write_index(path, read_reordering_table(path))
        if node.get("index"):
            write_index_arrays(path, _get_arrays(pack, node["index"], known))
