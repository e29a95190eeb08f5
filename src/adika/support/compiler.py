"""Sparing numba needless work when it compiles a kernel and when it loads one. This uses its private interface."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.runtime import rtsys


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """A function that Python cannot call is optimised and made into machine code only as a part of its callers."""

    _linked_only = False

    def _optimize_final_module(self) -> None:
        self._linked_only = not any(own.name.startswith("_ZN7cpython") for own in self._final_module.functions)
        if not self._linked_only:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if not self._linked_only:
            super()._finalize_final_module()
            return
        # Numba still stores each function's environment in a variable, which must have an address.
        variables = [own for own in self._final_module.global_variables if "NumbaEnv" in own.name]
        self._codegen._add_module(
            binding.parse_assembly("\n".join(f'@"{own.name}" = common global ptr null' for own in variables))
        )
        # A caller then drops those that it does not use, whose modules it would import whenever it is loaded.
        for own in variables:
            own.linkage = "linkonce_odr"
        self._finalized = True


@contextmanager
def lean(context: Any) -> Iterator[None]:
    """To be used under numba's compiler lock. Others' code is compiled as always."""
    rtsys.initialize(context)
    codegen = context.codegen()
    usual, codegen._library_class = codegen._library_class, _Library
    try:
        yield
    finally:
        codegen._library_class = usual


def load_directly(cache: Any) -> None:
    """Without first importing all that numba can compile, which would double the time to start."""

    def load(signature: Any, context: Any) -> Any:
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    cache.load_overload = load
