"""Numba's compiler, with the options that the whole library uses."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile on first call, keep the machine code on disk, and let other threads run meanwhile.

    The disk cache does not notice a change to a compiled callee in another file: keep them in one.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(F, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(F, numba.njit(function, **options))
