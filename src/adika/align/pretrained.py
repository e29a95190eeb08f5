"""A pretrained model in a folder or on the Hugging Face hub: its revision, and its encoder if the weights fit."""

import hashlib
import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from adika.support.errors import AdikaError
from adika.support.files import checksum, files_under, share, staged
from adika.support.progress import note

INSTALL = "the extra `encoder`: run `pip install '.[encoder]'` in adika's folder"


class Pretrained(NamedTuple):
    tokeniser: Any
    encoder: Any
    revision: str


def require_encoder() -> None:
    if not (find_spec("transformers") and find_spec("torch")):
        raise AdikaError(f"an encoder needs {INSTALL}")


def model_files(folder: Path) -> list[Path]:
    """Nothing is loaded from a subfolder."""
    return [path for path in files_under(folder) if path.parent == folder]


def _snapshot(name: str, revision: str | None) -> Path:
    """The folder of the hub's cache that has a commit's files, and is named after it."""
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(name, "config.json", revision=revision)).parent


def _revision(name: str, wanted: str | None) -> str:
    """A hub model's commit, or a digest of a folder's files."""
    if not Path(name).is_dir():
        return _snapshot(name, wanted).name
    listing = [(path.name, checksum(path)) for path in model_files(Path(name))]
    digest = hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:16]
    if wanted not in (None, digest):
        raise AdikaError(
            f"the encoder {name} has changed since the aligner was trained; restore its files, or train again"
        )
    return digest


@contextmanager
def _reading(name: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except AdikaError:
        raise
    except Exception as error:  # The hub, the readers of weights and the tokenisers share no class of error.
        own, cause = f"{name} at revision {revision}" if revision else name, str(error).strip().partition("\n")[0]
        raise AdikaError(f"the encoder {own} is no folder or Hugging Face model that can be read: {cause}") from None


def _misfits(model: Any, encoder: Any, report: dict[str, Any]) -> list[str]:
    """Only what the encoder runs counts: no pooler, head or decoder, and no layer that is left out."""
    inside = set(encoder.modules())
    parts = {name for name, own in model.named_modules() if own in inside and "pooler" not in name}
    faults = dict.fromkeys(report["missing_keys"], "is missing")
    faults |= {key: "has another shape" for key, *_ in report["mismatched_keys"]}
    faults = {key: fault for key, fault in faults.items() if key.rpartition(".")[0] in parts}
    layers = tuple(f"{name}." for name in parts if name.rpartition(".")[2].isdigit())
    for key in report["unexpected_keys"]:
        if key.removeprefix(f"{model.base_model_prefix}.").startswith(layers) and key.endswith(".weight"):
            faults[key] = "has no place"
    return [f"{key} {fault}" for key, fault in sorted(faults.items())]


def _encoder(name: str, layer: int | None, revision: str) -> Any:
    import torch
    import transformers

    config = transformers.AutoConfig.from_pretrained(name, revision=revision)
    if (layer := layer or -(-config.num_hidden_layers // 2)) > config.num_hidden_layers:
        raise AdikaError(f"the encoder {name} has only {config.num_hidden_layers} layers")
    config.num_hidden_layers = layer
    for key in {"decoder_layers", "num_decoder_layers"}.intersection(config.to_dict()):
        setattr(config, key, 1)
    options = {"dtype": torch.float32, "ignore_mismatched_sizes": True, "output_loading_info": True}
    model, report = transformers.AutoModel.from_pretrained(name, config=config, revision=revision, **options)
    # The config of a T5 that was saved without its decoder denies that the architecture has one.
    encoder = model.get_encoder() if "decoder_input_ids" in inspect.signature(model.forward).parameters else model
    if misfits := _misfits(model, encoder, report):
        cause = misfits[0] + f", and {len(misfits) - 1} more do not fit" * (len(misfits) > 1)
        raise AdikaError(f"the weights of {name} do not fit its architecture, {config.model_type}: {cause}")
    return encoder.eval()


def load_pretrained(name: str, layer: int | None, revision: str | None) -> Pretrained:
    """The encoder's layers up to `layer`, or the middle one. With no `revision`, it is the model as it is now."""
    require_encoder()
    import transformers

    transformers.logging.set_verbosity_error()  # It would list the weights of the layers that are left out.
    transformers.logging.disable_progress_bar()
    with _reading(name, revision):
        encoder = _encoder(name, layer, revision := _revision(name, revision))
        # Words are split one by one, and each is to have the tokens that it has after a blank.
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, revision=revision, add_prefix_space=True)
        # Where its files are missing, transformers makes a tokeniser that knows no word.
        if not any(tokeniser.decode([own], skip_special_tokens=True).strip() for own in range(tokeniser.vocab_size)):
            raise AdikaError(f"the encoder {name} has no tokeniser")
        if tokeniser.vocab_size > (size := len(encoder.get_input_embeddings().weight)):
            raise AdikaError(
                f"the tokeniser of {name} has {tokeniser.vocab_size} tokens, and its weights are for {size}"
            )
        encoder(input_ids=tokeniser("a", return_tensors="pt")["input_ids"])
    return Pretrained(tokeniser, encoder, revision)


def fetch_encoder(name: str, out: Path) -> None:
    """Give a hub model a folder of its own, with the files that loading it fetches."""
    revision = load_pretrained(name, 1, None).revision
    with staged(out) as folder:
        folder.mkdir()
        for path in model_files(_snapshot(name, revision)):
            share(path.resolve(), folder / path.name)
    note(f"fetched {name} at revision {revision}")
