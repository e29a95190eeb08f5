"""The decorators that compile numerical code."""

import fcntl
import math
import pkgutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from threading import Timer
from typing import Any, TypeVar

import numba
import numpy as np
import numpy.typing as npt
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload

from adika.support.compiler import lean, load_directly
from adika.support.digest import code_digest

Array = npt.NDArray[Any]
# Widens an integer inside a kernel, where int() would keep its width. A helper is compiled again for each width.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
_Function = TypeVar("_Function", bound=Callable[..., Any])
# Sums may be reordered to vectorise. Infinities and NaN keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}, "no_cfunc_wrapper": True}
_INNER = _OPTIONS | {"_nrt": False, "forceinline": True}
_PATIENCE = 2  # seconds
_LOCATORS = numba.config.CACHE_LOCATOR_CLASSES or "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator"


@cache
def _warn_of_no_cache() -> None:
    print("no folder for compiled code is writable, so each start is slow; set NUMBA_CACHE_DIR", file=sys.stderr)


class _Notice(event.Listener):  # type: ignore[misc]
    """Says once that code is being compiled, if that keeps the user waiting."""

    def __init__(self) -> None:
        self._timer: Timer | None = None
        self._depth, self._started, self._left = 0, 0.0, float(_PATIENCE)

    def _say(self) -> None:
        self._left = math.inf
        print("compiling for this machine, which may take a minute; later runs will start sooner", file=sys.stderr)

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1 and self._left < math.inf:
            self._timer, self._started = Timer(self._left, self._say), time.monotonic()
            self._timer.daemon = True
            self._timer.start()

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if not self._depth and self._timer:
            self._timer.cancel()
            self._left -= time.monotonic() - self._started


event.register("numba:compile", _Notice())


class Locator:
    """Keeps compiled code where numba would, under a digest of the kernel's module and all that it imports.

    Numba's own stamp is of the function's file alone, and so would miss an edit to a helper elsewhere.
    """

    @staticmethod
    def from_function(function: Any, path: str) -> Any:
        for name in map(str.strip, _LOCATORS.split(",")):
            if found := pkgutil.resolve_name(name if "." in name else f"numba.core.caching.{name}").from_function(
                function, path
            ):
                found.get_source_stamp = partial(code_digest, function.__module__)
                return found
        return None


def _in_turn(compiled: Any) -> Any:
    """A process that needs what another is compiling waits, and then loads it from the cache."""
    compile_now, lock = (
        compiled.compile,
        Path(compiled.stats.cache_path, f"{compiled.__module__}.{compiled.__name__}.lock"),
    )

    def compile_once(signature: Any) -> Any:
        # A kernel's lock is taken before those of the kernels that it calls, so no two processes wait for each other.
        with global_compiler_lock, lean(compiled.targetctx), lock.open("a") as stream:
            with suppress(OSError):  # Not every file system has locks.
                fcntl.flock(stream, fcntl.LOCK_EX)
            return compile_now(signature)

    compiled.compile = compile_once
    load_directly(compiled._cache)
    return compiled


def kernel(function: _Function) -> _Function:
    """Compile a function to run without the GIL, cached on disk until its module or an import changes."""
    others, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
    try:
        return _in_turn(numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        _warn_of_no_cache()
        return numba.njit(**_OPTIONS)(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = others


def inner(function: _Function) -> _Function:
    """Compile a helper of kernels that neither allocates nor returns an array.

    It is inlined and counts no references, which threads that share an array would otherwise contend for.
    """
    return numba.njit(no_cpython_wrapper=True, **_INNER)(function)


def by_type(choose: Any) -> Any:
    """An `inner` helper whose body `choose` returns, given the types of its arguments."""
    return overload(choose, jit_options=_INNER)(choose)
