"""A checked config, and the answers that rules need from it."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from adika.data.check.cost import disk_bytes
from adika.data.download import is_url, place_of
from adika.data.parts import Part
from adika.decode.features.registry import OPTIONAL
from adika.decode.features.rescoring import Rescorer
from adika.formats.versification import is_setting
from adika.neural.hub import model_files
from adika.support.config import Settings, checked, unknown
from adika.support.digest import code_digest
from adika.support.errors import AdikaError
from adika.support.files import checksum
from adika.support.resources import read_resource
from adika.text.codes import settings_of
from adika.train.moses.installation import check_installation
from adika.train.recipes import ROUNDS, System
from adika.workflow.parsers import INSTALL, Parsers, can_parse
from adika.workflow.studies import study_points

SIDES = ("source", "target")
DEMO, PAIRED = "demo", "data/paired"
_PATHS = (*SIDES, "files", "links", "listed")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
# The tokens that a gigabyte allows: in each language's sample, and in the text of one n-gram model.
_SAMPLE, _PORTION = 3_000_000, 80_000_000
# Folders and files of these names stand beside the systems' and the test sets' own.
_RESERVED = {
    "systems": {"common", "logs", "benchmarks", "report.html", "studies", "scores.tsv", "parsers.tsv", "words.tsv"}
    | {"check.txt", "summary.txt", "table.tsv", "table.tex", "checkpoints"},
    "test": {"tune", "all", "train", "monolingual", "dictionary"},
}


@cache
def content_of(paths: tuple[str, ...]) -> str:
    """A digest of a user's files, for a rule's settings. Snakemake goes by dates, and would miss an older file."""
    listing = [(path, checksum(Path(path))) for path in paths if Path(path).is_file()]
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:16]


def stage(
    name: str, /, watched: Callable[[Any], Sequence[str]] = lambda _: (), **settings: Any
) -> Callable[[Any], str]:
    """A rule's one parameter: its MODULE:FUNCTION and settings as JSON, with a digest of the code that it runs.

    A setting may be a function of the rule's wildcards. `watched` gives any of the user's files that are in no part.
    """
    code = code_digest(f"adika.{name.partition(':')[0]}")

    def for_job(wildcards: Any) -> str:
        values = {key: value(wildcards) if callable(value) else value for key, value in settings.items()}
        return json.dumps(
            {"stage": name, "code": code, "files": content_of(tuple(watched(wildcards))), "settings": values}
        )

    return for_job


def _own_files(part: Settings) -> Iterator[str]:
    own = Part(".", "", documents=part.get("documents", "all"))
    for name in filter(None, map(part.get, () if "dataset" in part else _PATHS)):
        paths = [] if is_url(name) else own.paths(name)
        # A book's versification is read from beside it.
        folders = sorted({path.parent for path in paths})
        paths += [path for folder in folders for path in sorted(folder.iterdir()) if is_setting(path)]
        yield from map(str, dict.fromkeys(paths)) if paths else [place_of(name)]


def _is_documents(part: Settings) -> bool:
    return part.get("format") == "documents"


def rest_of(pairs: str) -> str:
    """The list of what is left out of a file of documents' pairs."""
    return f"{pairs.removesuffix('.tsv')}.left-out.tsv"


class Experiment:
    def __init__(self, config: Settings) -> None:
        self.config = config = checked(config)
        for key, reserved in _RESERVED.items():
            for name in reserved.intersection(config.get(key, ())):
                raise AdikaError(f"{key}: the name {name!r} is reserved")
        if config["engine"] == "moses":
            if "moses" not in config:
                raise AdikaError("engine: moses needs the key moses, with the folder of an installation")
            check_installation(config["moses"])
        self.systems = {name: System.named(name, config) for name in config["systems"]}
        programs = {name: system.aligner.program for name, system in self.systems.items()}
        self.missing = [name for name, program in programs.items() if program and not find_spec(program)]
        self.systems = {name: system for name, system in self.systems.items() if name not in self.missing}
        if not self.systems:
            raise AdikaError(f"systems: {', '.join(self.missing)} cannot run, since eflomal is not installed")
        self.baseline = "baseline" if "baseline" in self.systems else next(iter(self.systems))
        self.runs = range(1, config["tuning"]["runs"] + 1)
        # A set with no parts is held out of the training text.
        self.sets = {"tune": config.get("tune", []), **config.get("test", {"held-out": []})}
        sizes = config["hold_out"]
        self.held_out = {name: sizes["tune" if name == "tune" else "test"] for name in self.sets if not self.sets[name]}
        self.given_sets = [name for name in self.sets if name not in self.held_out]
        self.training = config["train"] + [part | {"format": "words"} for part in config["word_lists"]]
        self.monolingual_sides = [side for side in SIDES if config["monolingual"][side]]
        self.syntax = Parsers(config["parsers"])
        self.aligns = config["task"] == "alignment"
        for name, parts in self.sets.items():
            if self.aligns and not all("links" in part or "links" in part.get("columns", ()) for part in parts):
                raise AdikaError(f"the task is alignment, so each part of the set {name} needs links")
        # Trees are projected across the baseline's links, whether or not it is among the systems compared.
        self.trainable = self.systems | {"baseline": System.named("baseline", config)}
        self.studies = {name: study_points(name, config, self.trainable) for name in config["studies"]}
        for name in set(config["report_studies"]).difference(self.studies):
            raise AdikaError(f"report_studies: {unknown('study', name, self.studies)}")
        for name, system in self.trainable.items():
            for key in (key for key in system.features if key not in OPTIONAL):
                raise AdikaError(f"recipes.{name}.features: {unknown('feature', key, OPTIONAL)}")
            if system.bigrams == "dependency" and not self.syntax.parsers:
                raise AdikaError(f"the system {name} uses dependency bigrams, which need parsers.target")
            if system.bigrams and len(self.monolingual_sides) < len(SIDES):
                raise AdikaError(f"the system {name} needs monolingual.source and monolingual.target")
            for key in (key for key in system.features if OPTIONAL[key].pretrained and key not in system.pretrained):
                raise AdikaError(f"recipes.{name}.features: {key} needs a model, so name it under `pretrained`")
            for own in (own for own in system.models if not (Path(own).is_dir() or _HUB_NAME.fullmatch(own))):
                raise AdikaError(f"{name}: the model {own} is no folder, and no name of a Hugging Face model")
        self.named = list(self.trainable)
        self.trainable |= {
            self.drawn(name, run): self.trainable[name].draw(run) for name in self.named for run in self.runs
        }
        self.uses_trees = any(system.bigrams == "dependency" for system in self.systems.values())
        run = chain(*map(self.compared, [None, *config["report_studies"]]))
        if any(self.trainable[name].bigrams == "dependency" for name in run) and not can_parse():
            raise AdikaError(f"dependency bigrams need {INSTALL}. Or set `bigrams: adjacent`")
        self.thinnings = {
            system.bigram_files(side): system.bigram_thinning(side)
            for system in self.trainable.values()
            for side in SIDES
            if system.bigrams
        }
        self.sample, self.portion = (round(own * config["memory"]) for own in (_SAMPLE, _PORTION))
        patterns = read_resource("resources/patterns.yaml")
        if (name := config["parsing"]["patterns"]) not in patterns:
            raise AdikaError(f"parsing.patterns: {unknown('set', name, patterns)}")
        self.patterns = patterns[name]
        self.tokenisers = {
            side: settings_of(config["languages"][side]) | config["tokenisers"].get(side, {}) for side in SIDES
        }
        self.manifest = read_resource("resources/datasets.yaml")
        self.text_parts = [*chain(self.training, *self.sets.values(), *config["monolingual"].values())]
        self.other_parts = [*chain(*self.syntax.groups(), config["dictionary"])]
        parts = self.text_parts + self.other_parts
        self._used = dict.fromkeys(part["dataset"] for part in parts if "dataset" in part)
        self.urls = {place_of(name): name for part in parts for key in _PATHS if is_url(name := part.get(key, ""))}
        for name in self._used.keys() - {DEMO, *self.manifest}:
            raise AdikaError(unknown("data set", name, self.manifest))

    def engine_stage(self, name: str, moses: str, /, **settings: Any) -> Callable[[Any], str]:
        """Like `stage`, for one that either engine can run."""
        if self.config["engine"] == "moses":
            return stage(moses, installation=self.config["moses"], **settings)
        return stage(name, **settings)

    def compared(self, study: str | None, translated: bool = False) -> list[str]:
        """The systems that the report scores, or those that a study does, with the baseline."""
        if not study:
            return list(self.systems)
        names = (point.name for point in self.studies[study] if point.translated or not translated)
        return list(dict.fromkeys([self.baseline, *names]))

    def drawn(self, name: str, run: int) -> str:
        """Whose model a system has in a tuning run."""
        system = self.trainable[name]
        return name if system.draw(run) == system else f"{name}/runs/{run}"

    def _first_alike(self, name: str, **ignored: Any) -> str:
        """A system uses the files of the first that differs from it only in the ignored fields."""
        ignored["pretrained"] = {}
        own = replace(self.trainable[name], **ignored)
        return next(other for other, system in self.trainable.items() if replace(system, **ignored) == own)

    def trainers(self, own: bool) -> list[str]:
        """The systems that train their own aligner, or those that do not."""
        return [name for name in self.trainable if (self.trainer(name) == name) == own]

    def trainer(self, name: str) -> str:
        """Whose links and lexicon a system has."""
        return self._first_alike(name, second_table={}, weighted=False, baseline_links=False, features=(), rounds={})

    def phraser(self, name: str) -> str:
        """Whose phrase and reordering tables a system has."""
        return self._first_alike(name, second_table={}, features=(), rounds={})

    def features(self, name: str) -> list[str]:
        """The optional features that a system's model has."""
        return [] if self.config["engine"] == "moses" else list(self.trainable[name].features)

    def learned(self, name: str) -> list[str]:
        """The folders of its features' files."""
        return [
            f"{self._runner(name)}/{ROUNDS}" if key == ROUNDS else f"{self._owner(name, key)}/features/{key}"
            for key in self.features(name)
            if OPTIONAL[key].file
        ]

    def _runner(self, name: str) -> str:
        """Whose rounds a system has. One that is compared has its own, unless it has rescorers or pretrained models."""
        kinds = map(OPTIONAL.__getitem__, self.trainable[name].features)
        own = name in self.systems and not any(kind.pretrained or issubclass(kind, Rescorer) for kind in kinds)
        return name if own else self._first_alike(name, second_table={}, weighted=False, features=())

    def _owner(self, name: str, key: str) -> str:
        """Who learns a feature for a system."""
        system = self.trainable[name]
        if model := system.pretrained.get(key):
            alike = (other for other, own in self.trainable.items() if own.pretrained.get(key) == model)
            return next(other for other in alike if self.trainer(other) == self.trainer(name))
        return (
            "common" if not OPTIONAL[key].reads_links else "baseline" if system.baseline_links else self.trainer(name)
        )

    def pretrained(self) -> list[tuple[str, str]]:
        """Each feature with a pretrained model among the systems that the report scores, with that model."""
        systems = [] if self.aligns else chain(*map(self.compared, [None, *self.config["report_studies"]]))
        given = (self.trainable[name].pretrained.items() for name in systems if self.features(name))
        return list(dict.fromkeys(chain(*given)))

    def given_models(self) -> list[str]:
        """The systems that are compared, and that are given pretrained models."""
        used = {name: own.pretrained and self.features(name) and not self.aligns for name, own in self.systems.items()}
        return [name for name, system in self.systems.items() if system.aligner.encoder or used[name]]

    def model_files(self, owner: str, key: str) -> list[str]:
        """Those of a feature's pretrained model, if that is a folder of the user's."""
        model = self.trainable[owner].pretrained.get(key) if owner in self.trainable else None
        return list(map(str, model_files(Path(model)))) if model else []

    def fetched(self, name: str) -> list[str]:
        """The folder that a system's encoder is downloaded to, if that is a hub model."""
        own = self.trainable[name].aligner.encoder
        return [f"data/encoders/{own}"] if own and not Path(own).is_dir() else []

    def watched(self, name: str) -> list[str]:
        """The user's files that a system's aligner reads."""
        aligner = self.trainable[name].aligner
        return [*aligner.files, *map(str, model_files(Path(aligner.encoder)) if aligner.encoder else ())]

    def back_translating(self) -> list[str]:
        return [name for name, system in self.systems.items() if system.rounds and self._runner(name) == name]

    def beyond_moses(self) -> list[str]:
        """What the config asks for and its engine cannot run."""
        parts = dict.fromkeys(f"the feature {key}" for system in self.systems.values() for key in system.features)
        parts |= {f"tuning.metric: {metric}": None} if (metric := self.config["tuning"]["metric"]) != "bleu" else {}
        return list(parts) if self.config["engine"] == "moses" and not self.aligns else []

    def placebos(self) -> dict[str, str | None]:
        """For each system that learns from monolingual text, its placebo if that is compared too."""
        return {
            name: next((other for other, twin in self.systems.items() if twin == placebo), None)
            for name, system in self.systems.items()
            if (placebo := system.placebo()) and len(self.monolingual_sides) == len(SIDES)
        }

    def parts(self, parts: Sequence[Settings]) -> list[Settings]:
        """The arguments of a `Part` for each of a config's parts. Documents are read from the file of their pairs."""
        found = []
        for part in parts:
            own = self._as_given(part)
            if _is_documents(part):
                own = {key: own[key] for key in ("name", "languages", "turned", "lines") if key in own}
                own |= {"folder": ".", "files": self._place_of_pairs(part), "columns": [1, 2]}
            found.append(own)
        return found

    def _as_given(self, part: Settings) -> Settings:
        own = {key: value for key, value in part.items() if key != "dataset"}
        own |= {key: place_of(part[key]) for key in _PATHS if is_url(part.get(key, ""))}
        own["watched"] = [content_of(tuple(path for path in _own_files(part) if path not in self.urls))]
        own["languages"] = [self.config["languages"][side] for side in SIDES]
        if name := part.get("dataset"):
            own |= {"name": name, "folder": f"data/{name}", **self.manifest.get(name, {}).get("reading", {})}
        return {"name": " ".join((part.get("files") or part["source"]).split()), "folder": "."} | own

    def pairing(self, part: Settings) -> Settings:
        """The settings of `pair_documents`. They are the same for both directions."""
        own, way = self._as_given(part), -1 if part.get("turned") else 1
        own = {key: value for key, value in own.items() if key not in ("turned", "lines")}
        return {
            "part": own | {"languages": own["languages"][::way]},
            "tokenisers": [self.tokenisers[side] for side in SIDES[::way]],
            "seed": self.config["seed"],
        }

    def _place_of_pairs(self, part: Settings) -> str:
        """It is named by all that they depend on, so none is ever out of date."""
        given = json.dumps([self.pairing(part), code_digest("adika.apps.collation")], sort_keys=True)
        return f"{PAIRED}/{hashlib.sha256(given.encode()).hexdigest()[:12]}.tsv"

    def documents(self) -> dict[str, Settings]:
        """The parts whose sentences have to be paired, by the files of their pairs."""
        return {self._place_of_pairs(part): part for part in self.text_parts if _is_documents(part)}

    def annotated_parts(self, parts: Sequence[Settings]) -> list[Settings]:
        """The arguments of an `Annotated` for each part, with its tag map read."""
        return [
            part | {"tags": read_resource(f"resources/tags/{part['tags']}.yaml") if "tags" in part else {}}
            for part in self.parts(parts)
        ]

    def inputs(self, parts: Sequence[Settings]) -> list[str]:
        """What a rule that reads these parts depends on."""
        paired = [self._place_of_pairs(part) for part in parts if _is_documents(part)]
        return self.origins([part for part in parts if not _is_documents(part)]) + list(dict.fromkeys(paired))

    @staticmethod
    def origins(parts: Sequence[Settings]) -> list[str]:
        """Their data sets' folders, and the user's own files."""
        paths = [f"data/{part['dataset']}" for part in parts if "dataset" in part]
        # Snakemake would read a brace as a wildcard. Such a file is watched by its content, as all are.
        paths += [path for part in parts for path in _own_files(part) if "{" not in path]
        return list(dict.fromkeys(paths))

    def check_settings(self) -> Settings:
        """The arguments of `survey`."""
        config, systems = self.config, self.systems.values()
        training = self.parts(self.training)
        plan = {
            "aligners": [own.aligner.cost for own in systems],
            "featured": 0 if self.aligns else sum(bool(self.features(name)) for name in self.systems),
            "inducing": sum(own.induces for own in systems),
            "rounds": [] if self.aligns else [own.rounds for own in systems if own.rounds],
            "deciphering": sum(bool(own.bigrams) for own in systems),
            "parses": self.uses_trees,
            "runs": 0 if self.aligns else len(self.runs),
            "sample": self.sample,
        }
        return {
            "train": training[: len(config["train"])],
            "word_lists": training[len(config["train"]) :],
            "sets": {name: self.parts(self.sets[name]) for name in self.given_sets},
            "left_out": [(self._as_given(part)["name"], rest_of(place)) for place, part in self.documents().items()],
            "held_out": self.held_out,
            "monolingual": {side: self.parts(config["monolingual"][side]) for side in SIDES},
            "languages": [config["languages"][side] for side in SIDES],
            "tokenisers": self.tokenisers,
            "plan": plan,
            "pretrained": [(key, OPTIONAL[key].pretrained, model) for key, model in self.pretrained()],
            "clean": config["clean"],
            "seed": config["seed"],
        }

    def disk_bytes(self) -> float:
        """About what the run needs, by the sizes of its files. Any that is not yet downloaded counts as empty."""
        absent = {place for place in (*self.urls, *self.documents()) if not Path(place).exists()}

        def tokens(parts: Sequence[Settings]) -> int:
            named = (
                (Part(**part), part[key]) for part in self.parts(parts) for key in ("source", "files") if key in part
            )
            here = (own for own in named if Path(own[0].folder).is_dir() and own[1] not in absent)
            paths = (path for part, name in here for path in part.paths(name))
            return sum(path.stat().st_size * (3 if path.suffix in (".gz", ".xz", ".bz2") else 1) for path in paths) // 6

        monolingual, featured = map(tokens, self.config["monolingual"].values()), map(self.features, self.systems)
        return disk_bytes(
            tokens(self.training), list(monolingual), len(self.systems), sum(map(bool, featured)), self.sample
        )

    def download_job(self, name: str) -> str:
        """Like `stage`, with no digest of code: the data set's own digest fixes the result."""
        settings = {"name": name, "mirrors": self.config["mirrors"], **self.manifest[name]["origin"]}
        return json.dumps({"stage": "data.download:download", "settings": settings})

    def fetch_job(self, place: str) -> str:
        return json.dumps({"stage": "data.download:fetch_url", "settings": {"url": self.urls[place]}})

    @staticmethod
    def encoder_job(name: str) -> str:
        """With no digest of code, so that no new adika fetches another revision."""
        return json.dumps({"stage": "align.pretrained:fetch_encoder", "settings": {"name": name}})

    def credits(self) -> dict[str, Settings]:
        keys = "content", "credit", "terms", "caveat"
        return {name: {key: self.manifest[name].get(key) for key in keys} for name in self._used if name != DEMO}
