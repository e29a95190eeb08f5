"""How long a run has yet to go."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import fmean

# The time of a rule's job, against that of a light one. It holds only until one of the rule's own jobs has ended.
_HEAVY = {"train_parser": 40, "run_rounds": 25, "train_system": 20, "parse_shard": 5, "tune_weights": 5}


def _weight(rule: str) -> int:
    """With several pairs, a rule's name starts with its direction."""
    return next((weight for name, weight in _HEAVY.items() if rule.endswith(name)), 1)


class Forecast:
    """Times are in seconds."""

    def __init__(self, jobs: Mapping[str, int], now: float) -> None:
        self._waiting, self._began, self.total = Counter(jobs), now, sum(jobs.values())
        self._taken: defaultdict[str, list[float]] = defaultdict(list)
        self.running: dict[int, tuple[str, float]] = {}

    @property
    def done(self) -> int:
        return sum(map(len, self._taken.values()))

    def start(self, job: int, rule: str, now: float) -> None:
        """A job that is tried again starts twice."""
        self._waiting[rule] -= job not in self.running
        self.running[job] = rule, now

    def finish(self, job: int, now: float) -> None:
        rule, began = self.running.pop(job)
        self._taken[rule].append(now - began)

    def left(self, now: float) -> float | None:
        """None while only light jobs have ended, since they say little of the heavy ones."""
        spent = sum(map(sum, self._taken.values()))
        if not spent or max(map(_weight, self._taken)) == 1 < max(map(_weight, self._waiting)):
            return None
        unit = spent / sum(_weight(rule) * len(own) for rule, own in self._taken.items())
        usual = {rule: fmean(self._taken.get(rule) or [unit * _weight(rule)]) for rule in self._waiting}
        work = sum(usual[rule] * count for rule, count in self._waiting.items())
        work += sum(max(usual[rule] - (now - began), 0) for rule, began in self.running.values())
        at_once = (spent + sum(now - began for _, began in self.running.values())) / (now - self._began)
        return work / max(at_once, 1)
