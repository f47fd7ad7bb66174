"""A pool of threads that takes turns with those of BLAS, the library behind NumPy's matrix products."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """``[work(item) for item in items]``, on several threads. A nested call stays on its own thread."""
    if len(items) < 2:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = deque(range(len(items)))

    def work_until_done() -> None:
        try:
            with one_blas_thread():
                while (k := _next(waiting)) is not None:
                    results[k] = work(items[k])
        finally:
            waiting.clear()  # after an error or Ctrl-C, nobody starts another item

    pool = _pool(os.getpid())
    with one_blas_thread(), pool.borrowed() as helpers:
        helpers = min(helpers, len(items) - 1)
        futures = [pool.executor.submit(copy_context().run, work_until_done) for _ in range(helpers)]
        work_until_done()
        for future in futures:
            future.result()
    return results


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread, until no thread of the program is inside such a block.

    BLAS rounds differently on different numbers of threads, and its idle threads slow down ours. NumPy and
    SciPy each have a BLAS, so they slow each other too.
    """
    pool = _pool(os.getpid())
    with pool.lock:
        if pool.users == 0:
            pool.blas_threads = [library.num_threads for library in _blas()]
        pool.users += 1
    try:
        _set_blas_threads([1] * len(_blas()))  # each time, since some libraries keep a limit for each thread
        yield
    finally:
        with pool.lock:
            pool.users -= 1
            if pool.users == 0:
                _set_blas_threads(pool.blas_threads)


def _set_blas_threads(counts: list[int]) -> None:
    for library, count in zip(_blas(), counts, strict=True):
        # From version 3.8, threadpoolctl's public method ignores all threads but the first to call it.
        getattr(library, "_real_set_num_threads", library.set_num_threads)(count)


class _Pool:
    """The helper threads of one process, and the number of threads that BLAS had."""

    def __init__(self) -> None:
        self.executor = ThreadPoolExecutor(os.cpu_count(), "svmlesson")
        self.in_use = threading.Lock()
        self.lock = threading.Lock()  # guards the two below
        self.users = 0
        self.blas_threads: list[int] = []

    @contextmanager
    def borrowed(self) -> Iterator[int]:
        """Yield how many helpers the caller may use. They serve one caller at a time."""
        if not self.in_use.acquire(blocking=False):
            yield 0
            return
        try:
            yield _thread_count(self.blas_threads) - 1
        finally:
            self.in_use.release()


@cache
def _pool(pid: int) -> _Pool:  # threads do not survive a fork, so a child makes its own
    return _Pool()


def _next(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _thread_count(blas_threads: list[int]) -> int:
    """As many threads as BLAS may use, which respects OMP_NUM_THREADS and joblib's limits."""
    if blas_threads:
        return min(blas_threads)
    # threadpoolctl does not see Apple's Accelerate, so read the limits that it and joblib go by.
    limits = (os.environ.get(name, "") for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"))
    return min([_cores(), *(int(limit) for limit in limits if limit.isdecimal() and int(limit))])


@cache
def _blas() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@cache
def _cores() -> int:
    return joblib.cpu_count()
