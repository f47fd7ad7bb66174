"""How the library uses the computer: compiled loops, threads, and a limit on memory."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar, cast

import joblib
import numba
import psutil
from threadpoolctl import ThreadpoolController

F = TypeVar("F", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")


def compiled(function: F) -> F:
    """Compile on first call, keep the machine code on disk, and let other threads run meanwhile.

    The disk cache does not notice a change to a compiled callee in another file: keep them in one.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(F, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(F, numba.njit(function, **options))


def spans(n: int, size: int) -> list[slice]:
    """Cut range(n) into nearly equal slices of at most `size`."""
    count = max(1, -(-n // size))
    return [slice(n * k // count, n * (k + 1) // count) for k in range(count)]


def check_fits_in_memory(rows: int, columns: int, copies: int = 1) -> None:
    """Refuse at once a float64 Gram matrix that, with its working copies, is larger than the memory."""
    size = 8 * rows * columns
    if size * copies > 1e8 and size * copies > (free := psutil.virtual_memory().available):
        work = f" ({size * copies / 1e9:,.1f} GB with working copies)" if copies > 1 else ""
        raise MemoryError(
            f"A {rows:,} × {columns:,} Gram matrix takes {size / 1e9:,.1f} GB{work}, "
            f"and {free / 1e9:,.1f} GB of memory is free. Use fewer samples."
        )


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _thread_count() -> int:
    """As many threads as BLAS may use, which respects OMP_NUM_THREADS and joblib's limits."""
    if libraries := _blas().lib_controllers:
        return min(blas.num_threads for blas in libraries)
    # threadpoolctl does not see Apple's Accelerate, so read the limits that it and joblib go by.
    limits = (os.environ.get(name, "") for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"))
    return min([_cores(), *(int(limit) for limit in limits if limit.isdecimal() and int(limit))])


@cache
def _cores() -> int:
    return joblib.cpu_count()


def one_blas_thread() -> AbstractContextManager[Any]:
    """For loops that alternate NumPy and SciPy. Each has its own BLAS, whose idle threads slow the other."""
    return _lead(_team(os.getpid()))


def threads_if_large(n: int) -> AbstractContextManager[Any]:
    """For SciPy's work on an n × n matrix. On a small one, threads gain less than that clash costs."""
    return nullcontext() if n > 1000 else one_blas_thread()


class _Team:
    """The helper threads of one process. One caller at a time leads them."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.pool = ThreadPoolExecutor(os.cpu_count(), "svmlesson")


@cache
def _team(pid: int) -> _Team:  # threads do not survive a fork, so a child makes its own
    return _Team()


@contextmanager
def _lead(team: _Team) -> Iterator[int]:
    """Take over BLAS's threads, so that the two kinds do not fight for the cores."""
    if not team.lock.acquire(blocking=False):
        yield 1
        return
    try:
        threads = _thread_count()
        with _blas().limit(limits=1):
            yield threads
    finally:
        team.lock.release()


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """``[work(item) for item in items]``, on several threads. A nested call stays on its own thread."""
    if len(items) < 2:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = list(enumerate(items))[::-1]

    def drain() -> None:
        try:
            while taken := _pop(waiting):
                results[taken[0]] = work(taken[1])
        finally:
            waiting.clear()  # after an error or Ctrl-C, nobody starts another item

    team = _team(os.getpid())
    with _lead(team) as threads:
        helpers = [team.pool.submit(drain) for _ in range(min(threads, len(items)) - 1)]
        drain()
        for helper in helpers:
            helper.result()
    return results


def _pop(waiting: list[Item]) -> Item | None:
    try:
        return waiting.pop()
    except IndexError:
        return None
