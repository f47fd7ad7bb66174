"""Several problems on one set of samples. They share the kernel's work, and run on several threads."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from svmlesson._internal.threads import in_parallel
from svmlesson.estimators.problems import Problems
from svmlesson.solver.engineering.computed_rows import KernelRows
from svmlesson.solver.engineering.repeated_rows import RepeatedRows
from svmlesson.solver.problem import Solution
from svmlesson.solver.rows import Rows
from svmlesson.solver.solve import solve
from svmlesson.solver.stopping import StoppingRule

Job = TypeVar("Job")
Result = TypeVar("Result")

RECHECK_COST = 50_000  # entries of K; rechecking a problem in float64 takes as long as float32 saves on these
WORTH_A_THREAD = 256  # variables; smaller problems spend their time in Python, where threads must take turns


def solve_each(rows: Rows, problems: Problems, stop: StoppingRule) -> list[Solution]:
    """`solve` for each of the problems."""
    shared = SharedRows(rows, problems, users=len(problems))

    def solve_one(k: int) -> Solution:
        solution = solve(shared.rows_of(k), problems[k], stop)
        stop.progress.solved += 1
        return solution

    return shared.run(solve_one, range(len(problems)))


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
        copies = 2 if self.is_split else 1  # the problems' own parts need room too
        if isinstance(rows, KernelRows) and users > 1 and copies * rows.matrix_bytes <= rows.cache_bytes:
            rows = rows.stored(1 if self.is_split else self.threads)
        self.rows = rows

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
