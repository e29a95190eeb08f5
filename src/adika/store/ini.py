"""Moses' decoder configuration, moses.ini."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

from adika.decode.configuration import MAX_DISTORTION, MAX_POP_LIMIT, Configuration
from adika.decode.features.feature import Feature
from adika.decode.features.language_model import KENLM
from adika.decode.features.registry import FEATURES
from adika.decode.features.translation_model import PhraseDictionaryMemory
from adika.lm.arpa import other_format
from adika.support.errors import AdikaError, FileError
from adika.support.files import read_lines, write_lines

_KINDS = {kind.__name__: kind for kind in FEATURES}
# These steer how Moses searches or runs, not what a translation scores.
_IGNORED = {"search-algorithm", "stack", "beam-threshold", "threads", "verbose", "v"}
_READ = {"feature", "weight", "mapping", "distortion-limit", "cube-pruning-pop-limit"}
_ZEROS_ONLY = {"input-factors", "decoding-graph-backoff", "inputtype"}
# Moses adds these endings to a table's path by itself.
_BINARY_TABLES = ".minphr", ".minlexr", ".binphr.idx", ".binlexr.idx"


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

    def file(self, name: str, text: bool) -> Path:
        """A relative path starts at the configuration's folder. train-model.perl leaves .gz off its tables' names."""
        path = self.path.parent / name
        for candidate in filter(Path.is_file, (path, Path(f"{path}.gz"))):
            if text and (other := other_format(candidate)):
                raise self.error(f"{candidate} cannot be read: it is in {other}")
            if not (text or is_zipfile(candidate)):
                raise self.error(f"{candidate} is not a file that adika learned")
            return candidate
        for binary in filter(Path.is_file, (Path(f"{path}{ending}") for ending in _BINARY_TABLES)):
            raise self.error(f"{binary} is a binarised table; give the text table that it was made from")
        raise self.error(f"there is no file {path}" if name else "this feature needs path=")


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


def _weights(line: _Line) -> tuple[float, ...]:
    name, _, values = line.text.partition("=")
    try:
        if all(map(math.isfinite, weights := tuple(map(float, values.split())))):
            return weights
    except ValueError:
        pass
    raise line.error(f"the weights of {name.strip()} must be numbers")


def _features(lines: list[_Line], weight_lines: list[_Line]) -> list[Feature]:
    given = {line.text.partition("=")[0].strip(): line for line in weight_lines}
    features: dict[str, Feature] = {}
    earlier: Counter[str] = Counter()
    for line in lines:
        title, *words = line.text.split()
        if not (kind := _KINDS.get(title)):
            raise line.error(f"the feature {title} is not supported; these are: {', '.join(_KINDS)}")
        if earlier[title] and not kind.repeats:
            raise line.error(f"a second {title} is not supported")
        arguments = dict(word.partition("=")[::2] for word in words)
        accepted = dict.fromkeys(("name", "tuneable", *kind.defaults)) | kind.arguments
        for key, value in arguments.items():
            if key not in accepted or value not in (accepted[key] or [value]):
                raise line.error(f"{title} with {key}={value} is not supported")
        if (name := arguments.get("name", f"{title}{earlier[title]}")) in features:
            raise line.error(f"two features are named {name}")
        numbers = {
            key: line.whole(key, arguments.get(key, own), int(not own), 1_000_000) for key, own in kind.defaults.items()
        }
        # Moses needs no weight for a feature that it does not tune.
        weights = _weights(given[name]) if name in given else () if kind.tuned else kind.start
        if len(weights) != (size := numbers.get("num-features", len(kind.start))):
            raise given.get(name, line).error(f"{name} needs {size} weights under [weight], and has {len(weights)}")
        path = line.file(arguments.get("path", ""), not kind.file.endswith(".npz")) if "path" in accepted else None
        features[name] = kind(weights, path, numbers)
        earlier[title] += 1
    for name in (name for name in given if name not in features):
        raise given[name].error(f"{name} has weights but is not under [feature]")
    return list(features.values())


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
    features = _features(sections.get("feature", []), sections.get("weight", []))
    kinds = Counter(map(type, features))
    for kind in (kind for kind in (PhraseDictionaryMemory, KENLM) if not kinds[kind]):
        raise AdikaError(f"{path}: [feature] has no {kind.__name__}")
    _check_mapping(path, sections.get("mapping", []), kinds[PhraseDictionaryMemory])
    if (distortion_limit := _setting(sections, "distortion-limit", 0, MAX_DISTORTION)) is None:
        raise AdikaError(f"{path}: there is no [distortion-limit], and unlimited reordering is not supported")
    pop_limit = _setting(sections, "cube-pruning-pop-limit", 1, MAX_POP_LIMIT) or 1000
    return Configuration.of(features, distortion_limit, pop_limit, rest=0)


def _feature_line(feature: Feature) -> str:
    own = {key: values[0] for key, values in feature.arguments.items() if values and values[0]} | feature.numbers
    own |= {"name": feature.name, "path": feature.path.name} if feature.path else {}
    return " ".join([type(feature).__name__, *(f"{key}={value}" for key, value in own.items())])


def write_configuration(path: Path, configuration: Configuration) -> None:
    """Write a moses.ini for files that lie beside it."""
    sections: dict[str, list[object]] = {
        "input-factors": [0],
        "mapping": [f"{table.ordinal} T {table.ordinal}" for table in configuration.tables],
        "distortion-limit": [configuration.distortion_limit],
        "search-algorithm": [1],
        "cube-pruning-pop-limit": [configuration.pop_limit],
        "feature": list(map(_feature_line, configuration.features)),
        "weight": [f"{own.name}= {' '.join(map(repr, own.weights))}" for own in configuration.features],
    }
    write_lines(path, ("".join(f"{line}\n" for line in [f"[{name}]", *lines]) for name, lines in sections.items()))
