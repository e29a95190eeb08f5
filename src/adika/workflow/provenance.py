"""What a system's model is made from, for its card. It names no path, host or key of the user's."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit

from adika.data.download import is_url
from adika.support.config import Settings
from adika.workflow.experiment import DEMO, SIDES, Experiment

_CLASSIFIER = {"name": "adika's link classifier", "credit": "fitted to XL-WA", "terms": "CC BY-NC-SA 4.0"}


def _named(experiment: Experiment, part: Settings) -> Settings:
    if (name := part.get("dataset")) == DEMO:
        return {"name": "adika's generated demo", "terms": "MIT"}
    if name:
        own = experiment.manifest[name]
        return {"name": f"{name} ({own['content']})", "credit": own["credit"], "terms": own["terms"]}
    given = (part[key] for key in ("files", *SIDES) if isinstance(part.get(key), str))
    names = dict.fromkeys(Path(urlsplit(own).path if is_url(own) else own).name for own in given)
    return {"name": f"the maker's own {' and '.join(filter(None, names)) or 'files'}"}


def _uses(experiment: Experiment, name: str) -> Iterator[tuple[Settings, str]]:
    config, system = experiment.config, experiment.trainable[name]
    groups = {
        "training": experiment.training,
        **{f"monolingual {config['languages'][side]} text": config["monolingual"][side] for side in SIDES},
        **{"tuning" if own == "tune" else f"the test set {own}": parts for own, parts in experiment.sets.items()},
        "parsers": [*chain(*experiment.syntax.treebanks.values())] * (system.bigrams == "dependency"),
    }
    yield from ((_named(experiment, part), use) for use, parts in groups.items() for part in parts)
    for model in system.models:
        shown = Path(model).name if Path(model).is_dir() else model
        yield {"name": f"the pretrained model {shown}", "terms": "its own"}, "word links or scores"
    yield from [(_CLASSIFIER, "word links")] * ("classifier" in system.training)


def data_of(experiment: Experiment, name: str) -> list[Settings]:
    """Each has a name and its uses, and any credit and terms."""
    found: dict[str, Settings] = {}
    for own, use in _uses(experiment, name):
        uses = found.setdefault(own["name"], own | {"uses": []})["uses"]
        uses += [use] * (use not in uses)
    return list(found.values())
