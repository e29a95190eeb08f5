"""The decorators that compile numerical code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
import numpy.typing as npt

from adika.support.digest import code_digest

Array = npt.NDArray[Any]
# Widens an integer inside a kernel, where int() would keep its width. A helper is compiled again for each width.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
_Function = TypeVar("_Function", bound=Callable[..., Any])
# Sums may be reordered to vectorise. Infinities and NaN keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def kernel(function: _Function) -> _Function:
    """Compile a function to run without the GIL, cached on disk until its module or an import changes."""
    compiled = numba.njit(cache=True, **_OPTIONS)(function)
    # Numba stamps its cache with the function's own file, and so would miss an edit to a helper elsewhere.
    compiled._cache._cache_file._source_stamp = code_digest(function.__module__)
    return compiled


def inner(function: _Function) -> _Function:
    """Compile a helper of kernels that allocates nothing.

    It is inlined and counts no references, which threads that share an array would otherwise contend for.
    """
    return numba.njit(_nrt=False, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
