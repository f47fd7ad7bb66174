"""Several problems on one set of samples. They share the kernel's work, and run on several threads."""

import math
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from svmlesson._internal.threads import in_parallel
from svmlesson.estimators.problems import Problems
from svmlesson.solver.engineering.computed_rows import KernelRows
from svmlesson.solver.engineering.lockstep import solve_in_lockstep
from svmlesson.solver.engineering.repeated_rows import RepeatedRows
from svmlesson.solver.engineering.schedule import HAND_SIZED
from svmlesson.solver.problem import Solution
from svmlesson.solver.rows import Rows
from svmlesson.solver.solve import solve
from svmlesson.solver.stopping import StoppingRule

Job = TypeVar("Job")
Result = TypeVar("Result")

WORTH_A_THREAD = 256  # variables; smaller problems spend their time in Python, where threads must take turns
SMALL_PAIR = 600  # samples; the pairs of smaller classes are solved together, on one pool of rows
LARGE_PAIR = 2000  # from here on, `solve` spends little of its time in Python
RECHECK_COST = 50_000  # entries of K; rechecking a problem in float64 takes as long as float32 saves on these
PYTHON_PER_PROBLEM = 600_000  # nanoseconds that lockstep saves, against what its float64 adds
CHEAP = 1.5  # nanoseconds for an entry of K; costlier ones are worth sharing between pairs, in float32


def solve_each(rows: Rows, problems: Problems, stop: StoppingRule, cache_bytes: float) -> list[Solution]:
    """`solve` for each of the problems, unless an attempt in lockstep already certifies it."""
    solved_before = stop.progress.solved
    attempt = lockstep_for(rows, problems, cache_bytes)
    solutions = dict(enumerate(attempt(rows, problems, stop))) if attempt else {}
    unsolved = [k for k in range(len(problems)) if k not in solutions or not solutions[k].converged]
    stop.progress.solved = solved_before + len(problems) - len(unsolved)
    shared = SharedRows(rows, problems, users=len(unsolved))

    def solve_one(k: int) -> None:
        unfinished = solutions.get(k)
        steps = unfinished.n_iter if unfinished else 0
        start = (unfinished.c, unfinished.g) if unfinished else None
        solutions[k] = solve(shared.rows_of(k), problems[k], stop.after(steps), start)
        solutions[k].n_iter += steps
        stop.progress.solved += 1

    shared.run(solve_one, unsolved)
    return [solutions[k] for k in range(len(problems))]


def lockstep_for(
    rows: Rows, problems: Problems, cache_bytes: float
) -> Callable[[Rows, Problems, StoppingRule], list[Solution]] | None:
    """The form of lockstep that suits these problems, if any does."""
    n = len(rows.lengths)
    sizes = np.diff(problems.starts)
    are_pairs = sizes.max() < n
    if not are_pairs or n <= HAND_SIZED or problems.joined.is_hard_margin:
        return None
    is_cheap = rows.entry_cost <= CHEAP
    python_dominates = is_cheap or rows.entry_cost * n**2 <= PYTHON_PER_PROBLEM * len(problems)
    are_small = sizes.mean() <= SMALL_PAIR and python_dominates
    most_samples = math.sqrt(cache_bytes / np.dtype(np.float64).itemsize)
    if are_small and n <= most_samples:
        return _on_one_pool
    if (are_small or is_cheap) and sizes.max() <= min(LARGE_PAIR, most_samples):
        return _on_a_pool_each
    return None


def _on_one_pool(rows: Rows, problems: Problems, stop: StoppingRule) -> list[Solution]:
    return solve_in_lockstep(rows.in_float64(), problems.joined, problems.starts, problems.samples, stop)


def _on_a_pool_each(rows: Rows, problems: Problems, stop: StoppingRule) -> list[Solution]:
    """Nothing is shared, but a pool's rows are only as long as its pair."""

    def alone(k: int) -> Solution:
        samples = problems.samples_of(k)
        own_rows = rows.in_float64().part(samples, cache_share=1)
        (solution,) = solve_in_lockstep(
            own_rows, problems[k], [0, len(samples)], np.arange(len(samples)), stop
        )
        stop.progress.solved += solution.converged
        return solution

    return in_parallel(alone, range(len(problems)))


class SharedRows:
    """A Gram matrix that serves several solves."""

    def __init__(self, rows: Rows, problems: Problems, users: int) -> None:
        self.problems = problems
        self.n = len(rows.lengths)
        self.largest = np.diff(problems.starts).max()
        self.is_split = self.largest < self.n  # each problem has only some of the samples
        self.threads = min(users, os.cpu_count() or 1)
        if len(problems) * RECHECK_COST > self.n**2:
            rows = rows.in_float64()
        if isinstance(rows, KernelRows) and users > 1 and self._is_worth_storing(rows):
            rows = rows.stored(1 if self.is_split else self.threads)
        self.rows = rows

    def _is_worth_storing(self, rows: KernelRows) -> bool:
        if not self.is_split:
            return rows.matrix_bytes <= rows.cache_bytes
        # The problems' own parts need room too.
        return rows.entry_cost > CHEAP and 2 * rows.matrix_bytes <= rows.cache_bytes

    def rows_of(self, k: int) -> Rows:
        """The Gram matrix of the variables of problem k."""
        samples = self.problems.samples_of(k)
        if self.is_split:
            return self.rows.part(samples, cache_share=1 / self.threads)
        return self.rows if len(samples) == self.n else RepeatedRows(self.rows, samples)

    def run(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        """Do the jobs, side by side if that helps."""
        # A row cache has one user at a time, who computes its rows on all the threads.
        shares_a_cache = isinstance(self.rows, KernelRows) and not self.is_split
        if shares_a_cache or self.largest <= WORTH_A_THREAD:
            return [work(job) for job in jobs]
        return in_parallel(work, jobs)
