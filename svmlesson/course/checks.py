"""What the test cells of an exercise sheet are written with."""

import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

SOLVERS = ("svmlesson.solver", "svmlesson.svm", "svmlesson.methods", "sklearn.svm", "sklearn.linear_model")
# `svmlesson.text` exports what these modules define, so a sheet that bans it bans them too.
EXPORTED_BY = {
    "svmlesson.datasets.corpus": "svmlesson.text.corpus",
    "svmlesson.datasets.tokens": "svmlesson.text.terms",
}

BORROWED = "This task asks for your own code, but your answer calls a library routine that does the work."
NOTHING = "Your answer is None. Is a `return` missing?"
NOT_NUMBERS = "Your answer should be a number or an array of numbers."


class Hint(AssertionError):
    """A failed test. Its message names the likely slip."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback through the test's own code."""
        return [f"Not yet. {self}"]


def expect(condition: object, hint: str) -> None:
    """Fail with `hint` unless `condition` is true (everywhere, if it is an array)."""
    if not np.all(np.asarray(condition)):
        raise Hint(hint)


def expect_close(
    got: Any, wanted: ArrayLike, hint: str, slips: Mapping[str, ArrayLike] | None = None, tol: float = 1e-6
) -> None:
    """Fail unless `got` has the shape of `wanted` and nearly its values.

    Parameters
    ----------
    got, wanted : number or array
        The student's result and the right one.
    hint : str
        What to say when the result is wrong in no known way.
    slips : dict, optional
        For each known slip, its hint and the result that it leads to.
    tol : float
        The error allowed, both absolute and relative.

    Examples
    --------
    >>> expect_close(2 / 5, 0.4, "ρ is 2/‖w‖.", {"That is half of the width.": 0.2})
    """
    expect(got is not None, NOTHING)
    try:
        got = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        raise Hint(NOT_NUMBERS) from None

    def equals(other: ArrayLike) -> bool:
        return got.shape == np.shape(other) and np.allclose(got, other, rtol=tol, atol=tol)

    if equals(wanted):
        return
    for slip, result in (slips or {}).items():
        expect(not equals(result), slip)
    if got.shape != np.shape(wanted):
        raise Hint(f"Your answer is {_shape(got)}, and should be {_shape(wanted)}. {hint}")
    raise Hint(hint)


def _shape(value: ArrayLike) -> str:
    return f"an array of shape {np.shape(value)}" if np.ndim(value) else "a single number"


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Fail if code inside the block calls into these modules or packages (by default, `SOLVERS`).

    Calls are watched as they happen, so an alias, an earlier import or a `try` does not hide one.
    """
    banned = tuple(f"{module}." for module in modules or SOLVERS)
    borrowed = []

    def watch(frame: FrameType, event: str, argument: object) -> None:
        module = frame.f_globals.get("__name__", "")
        places = _compiled_in_reach(frame) if module == "__main__" else [module, EXPORTED_BY.get(module)]
        if not any(f"{place}.".startswith(banned) for place in places):
            return
        caller: FrameType | None = frame
        while caller and caller.f_code.co_name != "_find_and_load":  # importing a module is not using it
            caller = caller.f_back
        if caller is None:
            borrowed.append(frame.f_code.co_name)
            raise Hint(BORROWED)

    before = sys.gettrace(), threading.gettrace()
    threading.settrace(watch)
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before[0])
        threading.settrace(before[1])
        expect(not borrowed, BORROWED)


def _compiled_in_reach(frame: FrameType) -> Iterator[str]:
    """The modules of the compiled functions that this code names. A call to one leaves no frame to watch."""
    names = frame.f_code.co_names
    found = [frame.f_globals.get(name, sys.modules.get(name)) for name in names]
    seen = set()
    for value in found:
        if isinstance(value, ModuleType) and value not in seen:
            seen.add(value)
            found += [vars(value).get(name) for name in names]
        elif type(value).__name__ == "CPUDispatcher":
            yield value.__module__


def passed() -> None:
    """End the visible part of a test cell."""
    print("✓ These tests pass. Hidden tests may try other inputs when the sheet is graded.")
