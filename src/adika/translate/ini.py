"""Moses' decoder configuration, moses.ini."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from adika.support.errors import AdikaError, FileError
from adika.support.files import read_lines, write_lines
from adika.support.jit import Array
from adika.translate.features import DISTORTION, LM, PHRASES, REORDERING, TABLES, UNKNOWN, WORDS

# The covered words past the first gap must fit one 64-bit mask.
MAX_DISTORTION = 50
MAX_POP_LIMIT = 20_000
_REORDERING_TYPE = "wbe-msd-bidirectional-fe-allff"
_TABLE, _REORDERER = "PhraseDictionaryMemory", "LexicalReordering"
_PLACES = {
    "UnknownWordPenalty": slice(UNKNOWN, UNKNOWN + 1),
    "WordPenalty": slice(WORDS, WORDS + 1),
    "PhrasePenalty": slice(PHRASES, PHRASES + 1),
    "Distortion": slice(DISTORTION, DISTORTION + 1),
    "KENLM": slice(LM, LM + 1),
    _REORDERER: slice(REORDERING, TABLES),
}
# Arguments that are accepted: with any value (None), or with one of the listed values.
_ARGUMENTS: dict[str, dict[str, tuple[str, ...] | None]] = {
    "KENLM": {
        "path": None,
        "order": None,
        "lazyken": None,
        "load": None,
        "factor": ("0",),
        "oov-feature": ("0",),
    },
    _TABLE: {
        "path": None,
        "num-features": None,
        "table-limit": None,
        "input-factor": ("0",),
        "output-factor": ("0",),
    },
    _REORDERER: {
        "path": None,
        "num-features": ("6",),
        "type": (_REORDERING_TYPE, "wbe-msd-bidirectional-fe", "msd-bidirectional-fe"),
        "input-factor": ("0",),
        "output-factor": ("0",),
    },
}
# These steer how Moses searches or runs, not what a translation scores.
_IGNORED = {"search-algorithm", "stack", "beam-threshold", "threads", "verbose", "v"}
_READ = {"feature", "weight", "mapping", "distortion-limit", "cube-pruning-pop-limit"}
_ZEROS_ONLY = {"input-factors", "decoding-graph-backoff", "inputtype"}


class TableFile(NamedTuple):
    path: Path
    features: int
    limit: int = 20  # translations kept for a phrase; 0 keeps all


@dataclass(frozen=True)
class Configuration:
    tables: list[TableFile]
    reordering: Path | None
    language_model: Path
    order: int
    weights: list[float]  # laid out as in `features`
    distortion_limit: int
    pop_limit: int


class _Line(NamedTuple):
    path: Path
    number: int
    text: str

    def error(self, cause: str) -> FileError:
        return FileError(self.path, self.number, cause)

    def whole(self, name: str, value: str, least: int, most: int) -> int:
        if not (value.isdecimal() and least <= int(value) <= most):
            raise self.error(f"{name} must be a whole number from {least} to {most}, not {value!r}")
        return int(value)


class _Feature(NamedTuple):
    line: _Line
    kind: str
    arguments: dict[str, str]

    def file(self) -> Path:
        """The feature's file. A relative path starts at the configuration's folder."""
        if "path" not in self.arguments:
            raise self.line.error(f"{self.kind} needs path=")
        path = self.line.path.parent / self.arguments["path"]
        # train-model.perl leaves .gz off the names of compressed tables.
        for candidate in (path, Path(f"{path}.gz")):
            if candidate.is_file():
                return candidate
        raise self.line.error(f"there is no file {path}")

    def whole(self, name: str, default: str, least: int) -> int:
        return self.line.whole(name, self.arguments.get(name, default), least, 1_000_000)


def _sections(path: Path) -> dict[str, list[_Line]]:
    sections: dict[str, list[_Line]] = {}
    name = None
    for number, raw in enumerate(read_lines(path), 1):
        line = _Line(path, number, " ".join(raw.partition("#")[0].split()))
        if line.text.startswith("[") and line.text.endswith("]"):
            name = line.text[1:-1].strip()
            if name not in _READ | _IGNORED | _ZEROS_ONLY:
                raise line.error(f"the setting [{name}] is not supported")
        elif line.text:
            if name is None:
                raise line.error("expected a section such as [feature]")
            if name in _ZEROS_ONLY and line.text != "0":
                raise line.error(f"[{name}] other than 0 is not supported")
            sections.setdefault(name, []).append(line)
    return sections


def _features(lines: list[_Line]) -> dict[str, _Feature]:
    features: dict[str, _Feature] = {}
    for line in lines:
        kind, *words = line.text.split()
        if kind != _TABLE and kind not in _PLACES:
            raise line.error(f"the feature {kind} is not supported; these are: {', '.join([_TABLE, *_PLACES])}")
        earlier = sum(feature.kind == kind for feature in features.values())
        if earlier and kind != _TABLE:
            raise line.error(f"a second {kind} is not supported")
        arguments = dict(word.partition("=")[::2] for word in words)
        accepted = {"name": None, "tuneable": None, **_ARGUMENTS.get(kind, {})}
        for key, value in arguments.items():
            if key not in accepted or value not in (accepted[key] or [value]):
                raise line.error(f"{kind} with {key}={value} is not supported")
        name = arguments.get("name", f"{kind}{earlier}")
        if name in features:
            raise line.error(f"two features are named {name}")
        features[name] = _Feature(line, kind, arguments)
    return features


def _weights(lines: list[_Line], features: dict[str, _Feature]) -> dict[str, tuple[_Line, list[float]]]:
    weights = {}
    for line in lines:
        name, _, values = map(str.strip, line.text.partition("="))
        if name not in features:
            raise line.error(f"{name} has weights but is not under [feature]")
        try:
            numbers = [float(value) for value in values.split()]
        except ValueError:
            numbers = [math.nan]
        if not all(map(math.isfinite, numbers)):
            raise line.error(f"the weights of {name} must be numbers")
        weights[name] = line, numbers
    return weights


def _check_mapping(path: Path, lines: list[_Line], tables: int) -> None:
    for place, line in enumerate(lines):
        if line.text != f"{place} T {place}" and (place or line.text != "T 0"):
            raise line.error(f"[mapping] supports only a path for each table, so expected '{place} T {place}'")
    if max(len(lines), 1) != tables:
        raise AdikaError(f"{path}: [mapping] has {len(lines)} paths, and [feature] has {tables} phrase tables")


def _setting(sections: dict[str, list[_Line]], name: str, least: int, most: int) -> int | None:
    return next((line.whole(name, line.text, least, most) for line in sections.get(name, [])), None)


def read_configuration(path: Path) -> Configuration:
    """Read a moses.ini, refusing by name whatever would make Moses score a translation differently."""
    sections = _sections(path)
    features = _features(sections.get("feature", []))
    given = _weights(sections.get("weight", []), features)
    weights, tables = [0.0] * TABLES, []
    for name, feature in features.items():
        if feature.kind == _TABLE:
            tables.append(
                TableFile(
                    feature.file(),
                    feature.whole("num-features", "", 1),
                    feature.whole("table-limit", "20", 0),
                )
            )
            place = slice(len(weights), len(weights) + tables[-1].features)
        else:
            place = _PLACES[feature.kind]
        # Moses needs no weight for the unknown word penalty, which it does not tune.
        line, values = given.get(name, (feature.line, [1.0] * (feature.kind == "UnknownWordPenalty")))
        if len(values) != place.stop - place.start:
            raise line.error(f"{name} needs {place.stop - place.start} weights under [weight], and has {len(values)}")
        weights[place] = values
    by_kind = {feature.kind: feature for feature in features.values()}
    for kind in (_TABLE, "KENLM"):
        if kind not in by_kind:
            raise AdikaError(f"{path}: [feature] has no {kind}")
    _check_mapping(path, sections.get("mapping", []), len(tables))
    if (distortion_limit := _setting(sections, "distortion-limit", 0, MAX_DISTORTION)) is None:
        raise AdikaError(f"{path}: there is no [distortion-limit], and unlimited reordering is not supported")
    return Configuration(
        tables,
        by_kind[_REORDERER].file() if _REORDERER in by_kind else None,
        by_kind["KENLM"].file(),
        by_kind["KENLM"].whole("order", "0", 0),
        weights,
        distortion_limit,
        _setting(sections, "cube-pruning-pop-limit", 1, MAX_POP_LIMIT) or 1000,
    )


def _feature_lines(configuration: Configuration) -> Iterator[tuple[str, str, slice]]:
    """The name, the line and the weights' place of each feature."""
    factors = "input-factor=0 output-factor=0"
    for kind in ("UnknownWordPenalty", "WordPenalty", "PhrasePenalty", "Distortion"):
        yield f"{kind}0", kind, _PLACES[kind]
    start = TABLES
    for number, (path, features, limit) in enumerate(configuration.tables):
        name = f"TranslationModel{number}"
        line = f"{_TABLE} name={name} num-features={features} path={path.name} {factors} table-limit={limit}"
        yield name, line, slice(start, start + features)
        start += features
    if path_of := configuration.reordering:
        line = f"{_REORDERER} name={_REORDERER}0 num-features=6 type={_REORDERING_TYPE} {factors} path={path_of.name}"
        yield f"{_REORDERER}0", line, _PLACES[_REORDERER]
    line = f"KENLM name=LM0 factor=0 path={configuration.language_model.name} order={configuration.order}"
    yield "LM0", line, _PLACES["KENLM"]


def write_configuration(path: Path, configuration: Configuration) -> None:
    """Write a moses.ini for files that lie beside it."""
    features = list(_feature_lines(configuration))
    sections: dict[str, list[object]] = {
        "input-factors": [0],
        "mapping": [f"{number} T {number}" for number in range(len(configuration.tables))],
        "distortion-limit": [configuration.distortion_limit],
        "search-algorithm": [1],
        "cube-pruning-pop-limit": [configuration.pop_limit],
        "feature": [line for _, line, _ in features],
        "weight": [f"{name}= {' '.join(map(repr, configuration.weights[place]))}" for name, _, place in features],
    }
    write_lines(path, ("".join(f"{line}\n" for line in [f"[{name}]", *lines]) for name, lines in sections.items()))


def label_features(configuration: Configuration, values: Array) -> str:
    """Feature values as Moses' n-best lists give them."""
    features = _feature_lines(configuration)
    return " ".join(f"{name}= {' '.join(f'{value:g}' for value in values[place])}" for name, _, place in features)
