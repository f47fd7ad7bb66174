"""A pool of threads that takes turns with those of BLAS, the library behind NumPy's matrix products."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

LARGE_MATRIX = 1000  # rows; on fewer, SciPy's threads gain less than their clash with NumPy's costs


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """``[work(item) for item in items]``, on several threads. A nested call stays on its own thread."""
    if len(items) < 2:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = deque(range(len(items)))

    def work_until_done() -> None:
        try:
            while (k := _next(waiting)) is not None:
                results[k] = work(items[k])
        finally:
            waiting.clear()  # after an error or Ctrl-C, nobody starts another item

    with one_blas_thread() as threads:
        executor = _pool(os.getpid()).executor
        helpers = [executor.submit(work_until_done) for _ in range(min(threads, len(items)) - 1)]
        work_until_done()
        for helper in helpers:
            helper.result()
    return results


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Limit BLAS to one thread, and yield how many the caller may run instead.

    It also suits loops that alternate NumPy and SciPy: each has a BLAS, whose idle threads slow the other.
    """
    lock = _pool(os.getpid()).lock
    if not lock.acquire(blocking=False):
        yield 1
        return
    try:
        threads = _thread_count()
        with _blas().limit(limits=1):
            yield threads
    finally:
        lock.release()


def threads_if_large(n: int) -> AbstractContextManager[Any]:
    """For SciPy's work on an n × n matrix."""
    return nullcontext() if n > LARGE_MATRIX else one_blas_thread()


class _Pool:
    """The helper threads of one process. They serve one caller at a time."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.executor = ThreadPoolExecutor(os.cpu_count(), "svmlesson")


@cache
def _pool(pid: int) -> _Pool:  # threads do not survive a fork, so a child makes its own
    return _Pool()


def _next(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _thread_count() -> int:
    """As many threads as BLAS may use, which respects OMP_NUM_THREADS and joblib's limits."""
    if libraries := _blas().lib_controllers:
        return min(blas.num_threads for blas in libraries)
    # threadpoolctl does not see Apple's Accelerate, so read the limits that it and joblib go by.
    limits = (os.environ.get(name, "") for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"))
    return min([_cores(), *(int(limit) for limit in limits if limit.isdecimal() and int(limit))])


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _cores() -> int:
    return joblib.cpu_count()
