"""The directions that a config runs: its only one, or one or two for each of its `pairs`."""

from collections.abc import Iterator

from adika.evaluate.tables import MEAN
from adika.store.migrations import converted_config
from adika.support.config import Settings, check_keys, unknown
from adika.support.errors import AdikaError
from adika.workflow.experiment import Experiment
from adika.workflow.reversal import reversed_config, reversed_name
from adika.workflow.starter import ADJACENT

_OVERALL = ("experiment", "mirrors", "pairs", "published")
# These stand beside the directions' folders, or among their rows.
_RESERVED = {"logs", "benchmarks", "report.html", "scores.tsv", "summary.txt", MEAN}


def _merged(shared: Settings, own: Settings) -> Settings:
    """Mappings are joined key by key, as Snakemake joins config files. Any other value is replaced."""
    nested = (key for key, value in own.items() if isinstance(value, dict) and isinstance(shared.get(key), dict))
    return shared | own | {key: _merged(shared[key], own[key]) for key in nested}


def _opened(config: Settings) -> Experiment:
    experiment = Experiment(config)
    experiment.inputs(experiment.text_parts + experiment.other_parts)  # A missing file is named here.
    return experiment


def _directions(name: str, pair: Settings, shared: Settings) -> Iterator[tuple[str, Experiment]]:
    for key in (key for key in _OVERALL if key in pair):
        raise AdikaError(f"{key} holds for all pairs, so give it at the top of the config")
    config = _merged(shared, {key: value for key, value in pair.items() if key != "both_ways"})
    experiment = _opened(config)
    yield name, experiment
    if pair.get("both_ways"):
        yield reversed_name(name, config["languages"]), _opened(reversed_config(config, experiment.systems))


class Plan:
    """`directions` is empty for a config without `pairs`, and `experiments` never is."""

    def __init__(self, config: Settings) -> None:
        config, self._outdated = converted_config(config)
        self.directions: dict[str, Experiment] = {}
        self.published: Settings = config.get("published", {"credit": "", "scores": {}})
        if "pairs" in config:
            check_keys(config, _OVERALL)
            shared = {key: value for key, value in config.items() if key not in ("pairs", "published")}
            for name, pair in config["pairs"].items():
                self._add(name, pair, shared)
            self._check_comparable()
        self.experiments = list(self.directions.values()) or [_opened(config)]
        self.name: str = config["experiment"]

    def _add(self, pair_name: str, pair: Settings, shared: Settings) -> None:
        try:
            for name, experiment in _directions(pair_name, pair, shared):
                if name in _RESERVED:
                    raise AdikaError(f"the name {name!r} is reserved")
                if name in self.directions:
                    raise AdikaError(f"another pair gives the direction {name} too; rename one, or drop both_ways")
                experiment.config["experiment"] += f"/{name}"
                self.directions[name] = experiment
        except AdikaError as error:
            raise AdikaError(f"pairs.{pair_name}: {error}") from None

    def _check_comparable(self) -> None:
        if len({own.aligns for own in self.directions.values()}) > 1:
            raise AdikaError("pairs: all must have the same task, since their scores share a table")
        for system, scores in self.published["scores"].items():
            for name in (name for name in scores if name not in self.directions):
                raise AdikaError(f"published.scores.{system}: {unknown('direction', name, self.directions)}")

    def warnings(self) -> list[str]:
        missing = dict.fromkeys(name for own in self.experiments for name in own.missing)
        cause = "since eflomal is not installed. `make setup` installs it."
        adjacent = any(own.thinnings and not own.syntax.parsers for own in self.experiments)
        beyond = ", ".join(dict.fromkeys(part for own in self.experiments for part in own.beyond_moses()))
        moses = [f"Moses cannot run {beyond}. It goes on without, and tunes on BLEU."] * bool(beyond)
        left = [f"The system {name} is left out, {cause}" for name in missing]
        return self._outdated + left + [ADJACENT] * adjacent + moses

    def models(self) -> dict[str, str]:
        """Each model folder, by the ways in which it may be given as a target."""
        systems = (f"{own.config['experiment']}/{name}" for own in self.experiments for name in own.named)
        folders = (f"results/{system}/model" for system in systems)
        return {f"{start}{own}{end}": own for own in folders for start in ("", "./") for end in ("", "/")}

    def disk_bytes(self) -> float:
        return sum(own.disk_bytes() for own in self.experiments)

    def documents(self) -> dict[str, tuple[list[str], Settings]]:
        """For each file of pairs that is made from documents, the inputs and the settings of its job."""
        parts = ((own, *item) for own in self.experiments for item in own.documents().items())
        return {place: (own.origins([part]), own.pairing(part)) for own, place, part in parts}

    def fetch_job(self, place: str) -> str:
        return next(own for own in self.experiments if place in own.urls).fetch_job(place)
