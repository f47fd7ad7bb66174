"""Numba's compiler, with the options that the whole library uses."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])

WORK_PER_CALL = 30_000_000  # operations, or a tenth of a second; only Python can notice Ctrl-C
OPTIONS: dict[str, Any] = {
    "nogil": True,  # other threads may run meanwhile
    "fastmath": {"reassoc"},  # a sum may be taken in any order, and so several terms at a time
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def compiled(function: F) -> F:
    """Compile on first call, and keep the machine code on disk."""
    function.__qualname__ += _stamp_of_callees(function)
    try:
        return cast(F, numba.njit(function, cache=True, **OPTIONS))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(F, numba.njit(function, **OPTIONS))


def _stamp_of_callees(function: Callable[..., Any]) -> str:
    """Numba notices a change only in a function's own file, so its name carries checksums of the others."""
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    files = {inspect.getfile(callee.py_func) for callee in named if callee is not None and is_jitted(callee)}
    others = sorted(files - {inspect.getfile(function)})
    return "".join(f"_{zlib.crc32(Path(file).read_bytes()):x}" for file in others)
