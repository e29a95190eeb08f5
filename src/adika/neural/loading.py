"""Loading a pretrained encoder or causal language model, if its weights fit its architecture."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from adika.neural.hub import model_files, reading, revision_of, snapshot
from adika.support.errors import AdikaError

# A model folder from someone else may name any model, so no code that comes with one is run, or asked about.
_NO_CODE = {"trust_remote_code": False}


class Pretrained(NamedTuple):
    tokeniser: Any
    model: Any
    revision: str
    files: list[Path]


def _misfits(model: Any, used: Any, report: dict[str, Any]) -> list[str]:
    """Only what the `used` part runs counts: no pooler, and no head, decoder or layer that is left out."""
    inside = set(used.modules())
    parts = {name for name, own in model.named_modules() if own in inside and "pooler" not in name}
    faults = dict.fromkeys(report["missing_keys"], "is missing")
    faults |= {key: "has another shape" for key, *_ in report["mismatched_keys"]}
    faults = {key: fault for key, fault in faults.items() if key.rpartition(".")[0] in parts}
    layers = tuple(f"{name}." for name in parts if name.rpartition(".")[2].isdigit())
    for key in report["unexpected_keys"]:
        if key.removeprefix(f"{model.base_model_prefix}.").startswith(layers) and key.endswith(".weight"):
            faults[key] = "has no place"
    return [f"{key} {fault}" for key, fault in sorted(faults.items())]


def _fitted(maker: Any, name: str, config: Any, revision: str, part: Callable[[Any], Any]) -> Any:
    import torch

    options = {"dtype": torch.float32, "ignore_mismatched_sizes": True, "output_loading_info": True}
    model, report = maker.from_pretrained(name, config=config, revision=revision, **options, **_NO_CODE)
    if misfits := _misfits(model, used := part(model), report):
        cause = misfits[0] + f", and {len(misfits) - 1} more do not fit" * (len(misfits) > 1)
        raise AdikaError(f"the weights of {name} do not fit its architecture, {config.model_type}: {cause}")
    return used.eval().requires_grad_(False)


def _encoder_of(model: Any) -> Any:
    """The config of a T5 that was saved without its decoder denies that the architecture has one."""
    return model.get_encoder() if "decoder_input_ids" in inspect.signature(model.forward).parameters else model


def _encoder(depth: Callable[[int], int], name: str, config: Any, revision: str) -> Any:
    import transformers

    if (layer := depth(config.num_hidden_layers)) > config.num_hidden_layers:
        raise AdikaError(f"the encoder {name} has only {config.num_hidden_layers} layers")
    config.num_hidden_layers = layer
    for key in {"decoder_layers", "num_decoder_layers"}.intersection(config.to_dict()):
        setattr(config, key, 1)
    return _fitted(transformers.AutoModel, name, config, revision, _encoder_of)


def _causal(name: str, config: Any, revision: str) -> Any:
    import transformers

    if config.is_encoder_decoder or not getattr(config, "is_decoder", True):
        raise AdikaError(f"{name} is no causal language model, as GPT-2 is: its architecture is {config.model_type}")
    # It is the same function, in one pass over memory and not seven.
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"
    config.use_cache = False
    return _fitted(transformers.AutoModelForCausalLM, name, config, revision, lambda model: model)


def _load(name: str, revision: str | None, build: Callable[[str, Any, str], Any], **splitting: bool) -> Pretrained:
    with reading(name, revision):
        import transformers

        transformers.logging.set_verbosity_error()  # It would list the weights of the layers that are left out.
        transformers.logging.disable_progress_bar()
        revision = revision_of(name, revision)
        model = build(name, transformers.AutoConfig.from_pretrained(name, revision=revision, **_NO_CODE), revision)
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, revision=revision, **splitting, **_NO_CODE)
        # Where its files are missing, transformers makes a tokeniser that knows no word.
        if not any(tokeniser.decode([own], skip_special_tokens=True).strip() for own in range(tokeniser.vocab_size)):
            raise AdikaError(f"the pretrained model {name} has no tokeniser")
        if tokeniser.vocab_size > (size := len(model.get_input_embeddings().weight)):
            raise AdikaError(
                f"the tokeniser of {name} has {tokeniser.vocab_size} tokens, and its weights are for {size}"
            )
        model(input_ids=tokeniser("a", return_tensors="pt")["input_ids"])
        folder = Path(name) if Path(name).is_dir() else snapshot(name, revision)
    return Pretrained(tokeniser, model, revision, model_files(folder))


def load_encoder(name: str, depth: Callable[[int], int], revision: str | None) -> Pretrained:
    """`depth` says how many of its layers to load, given how many it has. With no `revision`, it is as it is now."""
    # Words are split one by one, and each is to have the tokens that it has after a blank.
    return _load(name, revision, partial(_encoder, depth), add_prefix_space=True)


def load_causal(name: str, revision: str | None) -> Pretrained:
    return _load(name, revision, _causal)


def meaning_layer(layers: int) -> int:
    """A `depth` for telling which words translate each other. LaBSE's later layers are no better at it."""
    return -(-2 * layers // 3)
