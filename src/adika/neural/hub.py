"""Where a pretrained model is, in a folder or on the Hugging Face hub, and which revision it is."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from adika.support.errors import AdikaError
from adika.support.files import checksum, files_under

INSTALL = "the extra `encoder`: run `pip install '.[encoder]'` in adika's folder"
# A repository may have the same weights for several libraries.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]


def require_extra(name: str) -> None:
    if not (find_spec("transformers") and find_spec("torch")):
        raise AdikaError(f"the pretrained model {name} needs {INSTALL}")


def model_files(folder: Path) -> list[Path]:
    """Nothing is loaded from a subfolder."""
    return [path for path in files_under(folder) if path.parent == folder]


def snapshot(name: str, revision: str | None) -> Path:
    """The folder of the hub's cache that has a commit's files, and is named after it."""
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(name, "config.json", revision=revision)).parent


def revision_of(name: str, wanted: str | None) -> str:
    """A hub model's commit, or a digest of a folder's files."""
    if not Path(name).is_dir():
        return snapshot(name, wanted).name
    listing = [(path.name, checksum(path)) for path in model_files(Path(name))]
    digest = hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:16]
    if wanted not in (None, digest):
        raise AdikaError(f"the pretrained model {name} has changed since training; restore its files, or train again")
    return digest


@contextmanager
def reading(name: str, revision: str | None) -> Iterator[None]:
    require_extra(name)
    try:
        yield
    except AdikaError:
        raise
    except Exception as error:  # The hub, the readers of weights and the tokenisers share no class of error.
        own, cause = f"{name} at revision {revision}" if revision else name, str(error).strip().partition("\n")[0]
        command = " ".join(["hf download", name, *(["--revision", revision] if revision else [])])
        advice = "Put its files in that folder" if Path(name).is_absolute() else f"To get a hub model, run `{command}`"
        raise AdikaError(
            f"the pretrained model {own} is no folder or Hugging Face model that can be read: {cause}\n{advice}."
        ) from None


def download(name: str) -> None:
    """Into the hub's cache, unless it is there or is a folder."""
    with reading(name, None):
        if Path(name).is_dir():
            (Path(name) / "config.json").stat()
        else:
            from huggingface_hub import snapshot_download

            snapshot_download(name, revision=revision_of(name, None), allow_patterns=_WANTED, ignore_patterns="*/*")
