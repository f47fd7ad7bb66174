"""Factorising an n × n matrix takes some n³ steps, in one call to LAPACK."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from svmlesson._internal.progress import in_background
from svmlesson._internal.threads import one_blas_thread

Result = TypeVar("Result")

SMALL = 1000  # rows; with fewer, threads gain less than they cost
LARGE = 2500  # with more, it takes seconds
MOST_ROWS = 15_000  # here it takes minutes


def check_can_factorise(n: int, cure: str = "Use fewer samples.") -> None:
    """Refuse at once what would take too long."""
    if n > MOST_ROWS:
        raise ValueError(
            f"This needs to factorise a {n:,} × {n:,} matrix, and the limit is {MOST_ROWS:,} samples, "
            f"because the time grows like n³. {cure}"
        )


def factorising(n: int, work: Callable[[], Result]) -> Result:
    """``work()``. If n is large, it shows its progress and Ctrl-C gives it up.

    For that, `work` must make no long call to scipy.linalg, which lets no other thread run meanwhile.
    """
    if n > LARGE:
        return in_background(work)
    with one_blas_thread() if n <= SMALL else nullcontext():
        return work()
