"""Digests of code, for the two caches that do not follow imports: Snakemake's and numba's."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^\s*from (adika[\w.]*) import", re.MULTILINE)


@cache
def _source(module: str) -> bytes:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()


@cache
def code_digest(module: str) -> str:
    """Digest a module and all that it imports. This relies on imports of the form `from adika.a.b import c`."""
    modules = [module]
    for name in modules:
        modules += {found.decode() for found in _IMPORT.findall(_source(name))}.difference(modules)
    return hashlib.sha256(b"".join(_source(name) for name in sorted(modules))).hexdigest()[:16]
