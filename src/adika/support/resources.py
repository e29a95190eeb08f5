"""The data files that come with the code."""

from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package, and a checkout has them at its top.
_ROOT = _PACKAGE.parents[1] if _PACKAGE.parent.name == "src" else _PACKAGE / "bundle"


def resource_path(name: str) -> Path:
    return _ROOT / name


def read_resource(name: str) -> Any:
    return yaml.safe_load(resource_path(name).read_text(encoding="utf-8"))
