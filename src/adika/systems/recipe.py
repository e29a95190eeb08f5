"""What defines a system. The fields are those of a recipe in the config, where the schema describes them."""

from dataclasses import dataclass
from typing import Any

DECIPHER = "decipher"


@dataclass(frozen=True)
class Phase:
    steps: list[str]
    iterations: int

    @property
    def aligner(self) -> str | None:
        return next((step for step in self.steps if step != DECIPHER), None)


@dataclass(frozen=True)
class Recipe:
    schedule: list[Phase]
    links: str
    null_probability: float
    alpha: float = 0
    floor: float = 0
    top_k: int = 0
    link_smoothing: float = 0
    swap: float = 0
    sampling: dict[str, int] | None = None  # in place of the exact E-step

    @staticmethod
    def of(settings: dict[str, Any]) -> "Recipe":
        return Recipe(**{**settings, "schedule": [Phase(**phase) for phase in settings["schedule"]]})
