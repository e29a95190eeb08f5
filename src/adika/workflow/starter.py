"""The config that `adika init` writes."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from adika.data.download import is_url, place_of
from adika.data.parts import Part, document_kind
from adika.formats.reading import Request
from adika.formats.registry import format_of
from adika.support.config import Settings, checked
from adika.support.errors import AdikaError
from adika.support.files import read_lines
from adika.support.output import write_output
from adika.support.resources import read_resource, resource_path
from adika.workflow.launch import CONFIG
from adika.workflow.parsers import INSTALL, can_parse

# By the names of `adika init`'s options.
Texts = Mapping[str, Sequence[str]]
# The option that chooses the columns of each kind of file.
_COLUMNS = dict.fromkeys(("pairs", "tune_pairs", "test_pairs"), "columns") | {"word_list": "word_list_columns"}
_COLUMNS |= dict.fromkeys(("source_mono", "target_mono"), "column")
ADJACENT = "With no treebank for the target language, decipherment uses adjacent bigrams."


def _seen_from(folder: Path, name: str) -> str:
    """A path inside the folder moves with it."""
    if is_url(name):
        return name
    Part(".", name).paths(name)
    path, folder = Path(os.path.abspath(name)), Path(os.path.abspath(folder))  # noqa: PTH100 (links stay links)
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _needs_languages(name: str) -> bool:
    if is_url(name):
        return name.lower().removesuffix(".gz").endswith((".tmx", ".zip"))
    path = Part(".", name).paths(name)[0]
    return path.suffix.lower() == ".zip" or (path.is_file() and format_of(Request(path, ())) == "tmx")


def _has_documents(name: str, language: str) -> bool:
    paths = [Path(place_of(name))] if is_url(name) else Part(".", name).paths(name)
    kinds = [format_of(Request(path, [language])) for path in paths if path.is_file()]
    # Scripture is paired by verse, whatever lies beside its books.
    return "usfm" not in kinds and any(document_kind(Request(path, [language])) for path in paths)


def config_for(
    folder: Path, languages: tuple[str, str] | None, texts: Texts, documents: bool = False, both_ways: bool = False
) -> Settings:
    """`documents` says that plain text is not line for line. Of other formats that is known."""
    named = {option: names for option, names in texts.items() if option not in _COLUMNS.values()}
    paths = {option: [_seen_from(folder, name) for name in names] for option, names in named.items()}
    for choice in dict.fromkeys(_COLUMNS.values()):
        options = [option for option in _COLUMNS if _COLUMNS[option] == choice]
        if texts.get(choice) and not any(map(paths.get, options)):
            raise AdikaError(f"--{choice} is for the files of --{', --'.join(options)}".replace("_", "-"))

    def files(option: str) -> list[Settings]:
        chosen = texts.get(_COLUMNS.get(option, ""))
        if not chosen:
            return [{"files": path} for path in paths[option]]
        key, kind = ("column", str) if isinstance(chosen, str) else ("columns", list)
        return [{"files": path, key: kind(chosen)} for path in paths[option]]

    def parallel(prefix: str) -> list[Settings]:
        sources, targets = paths[f"{prefix}source"], paths[f"{prefix}target"]
        if len(sources) != len(targets):
            raise AdikaError(f"give --{prefix}source and --{prefix}target equally often".replace("_", "-"))
        for path in () if languages or texts.get("columns") else filter(_needs_languages, texts[f"{prefix}pairs"]):
            raise AdikaError(f"give --languages, to say which side of {path} is the source")
        found = [{"source": f, "target": e} for f, e in zip(sources, targets, strict=True)]
        for part, *names in zip(found, texts[f"{prefix}source"], texts[f"{prefix}target"], strict=True):
            if (documents and not prefix) or any(map(_has_documents, names, languages or ("", ""))):
                part["format"] = "documents"
        return found + files(f"{prefix}pairs")

    if not parallel(""):
        raise AdikaError("give the translated text, by --source and --target or by --pairs")
    if documents and not paths["source"]:
        raise AdikaError("--documents is for the files of --source and --target")
    if both_ways and paths["treebank"]:
        raise AdikaError("a treebank serves one direction, so give either --treebank or --both-ways")
    source, target = languages or ("source", "target")
    monolingual = {side: parts for side in ("source", "target") if (parts := files(f"{side}_mono"))}
    config = {
        "experiment": re.sub(r"[^\w.-]", "", f"{source}-{target}", flags=re.ASCII).strip("._-") or "mine",
        "languages": {"source": source, "target": target},
        "train": parallel(""),
        "word_lists": files("word_list"),
        "tune": parallel("tune_"),
        "test": parallel("test_") and {"test": parallel("test_")},
        "monolingual": monolingual,
        "parsers": files("treebank") and {"target": {"treebank": files("treebank")}},
        "systems": ["baseline", *["joint"] * (len(monolingual) == 2), "joint-plus"],
    }
    config = {key: value for key, value in config.items() if value}
    checked(config)
    return config | ({"pairs": {config["experiment"]: {"both_ways": True}}} if both_ways else {})


def _commented(config: Settings) -> Iterator[str]:
    yield "# adika's docs/config.md lists every key."
    for key, (comment, example) in read_resource("resources/starter.yaml").items():
        yield from ["", f"# {comment}"] if comment else []
        if key in config:
            yield yaml.safe_dump(
                {key: config[key]},
                default_flow_style=None if key != "experiment" else False,
                allow_unicode=True,
                sort_keys=False,
                width=1000,
            ).strip()
        else:
            yield f"# {key}: {example}"


def write_starter(
    folder: Path, languages: tuple[str, str] | None, texts: Texts, documents: bool = False, both_ways: bool = False
) -> Iterator[str]:
    """Yields what the user should know."""
    if (path := folder / CONFIG).exists():
        raise AdikaError(f"{path} is there already; edit it, or remove it first")
    if not (languages or documents or both_ways or any(texts.values())):
        write_output(path, [*read_lines(resource_path("config/demo.yaml")), *["bigrams: adjacent"] * (not can_parse())])
        yield "No files were named, so this is the demo, on generated languages."
    else:
        config = config_for(folder, languages, texts, documents, both_ways)
        write_output(path, _commented(config))
        for part in (own for own in config["train"] if own.get("format") == "documents"):
            yield f"The sentences of {part['source']} and {part['target']} will be paired, and not taken line for line."
        yield from (
            f"The {key} set will be held out of the training text." for key in ("tune", "test") if key not in config
        )
        if "joint" not in config["systems"]:
            yield "Without untranslated text in both languages, unseen words are guessed from their spelling alone."
        elif "parsers" not in config:
            yield ADJACENT
        elif not can_parse():
            yield f"The treebank needs {INSTALL}"
    yield f"Wrote {path}. Next: cd {shlex.quote(os.fspath(folder))} && adika check && adika run"
