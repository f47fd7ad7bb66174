"""Several problems on one set of samples, at several values of C, sharing the kernel work."""

import itertools
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmlesson._internal.arrays import ALL, Floats, Ints, Samples
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Kernel
from svmlesson.kernels.spelling import Function
from svmlesson.solver.checks import check_gram, is_indefinite, warn_of_shortfall
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.progress import Progress
from svmlesson.solver.rows import KernelRows, MappedRows, Rows, rows_of
from svmlesson.solver.solve import solve


class Task(NamedTuple):
    """A problem with the box of C = 1, and the sample that each of its variables belongs to."""

    samples: Ints
    problem: Problem


def solve_all(
    kernel: Kernel | None, X: Samples, tasks: Sequence[Task], Cs: Sequence[float],
    tol: float, max_iter: float, cache_bytes: float,
) -> list[list[Solution]]:  # fmt: skip
    """Solutions[task][C], for rising Cs. With no kernel, X is the Gram matrix."""
    n = X.shape[0]
    if isinstance(kernel, Function):
        check_gram(kernel.blocks(X[:64], X[:64])(ALL, ALL))
    whole = check_gram(X) if kernel is None else rows_of(kernel, X, cache_bytes)
    # A lone path is dealt out like cards to two threads: a start from further back costs little more.
    strands = 2 if len(tasks) == 1 and len(Cs) > 3 and n > 512 else 1
    apart = len(tasks[0].samples) < n
    if len(tasks) * 50_000 > n * n:  # rechecking each problem would cost more than single precision saves
        whole = whole.exact()
    if isinstance(whole, KernelRows) and whole.matrix_bytes * (2 if apart else 1) <= cache_bytes:
        # All of K is worth computing if many problems use it, or if no entry should be computed twice.
        whole = whole.stored() if len(tasks) * strands > 1 or X.ndim == 1 else whole
    # A row cache has one user at a time, who shares out its strips. Small problems are not worth a thread.
    in_turn = (isinstance(whole, KernelRows) and not apart) or max(len(t.samples) for t in tasks) <= 256
    share = 1 / min(len(tasks), os.cpu_count() or 1)

    def rows_for(samples: Ints) -> Rows:
        if apart:
            return whole.part(samples, share)
        return whole if len(samples) == n else MappedRows(whole, n, samples)

    def follow_path(job: tuple[Task, int]) -> tuple[list[Solution], bool]:
        (samples, unit), strand = job
        rows = rows_for(samples)
        path: list[Solution] = []
        own = Cs[strand::strands]
        for k, C in enumerate(own):
            problem, last = unit.scaled(C), path[-1] if k and path[-1].converged else None
            if last and problem.separates and (problem.p * (last.g - last.b) <= 0).all():
                path.append(replace(last, n_iter=0))  # it has no slack, so a larger C changes nothing
            else:
                start = _scaled_up(last, C / own[k - 1], problem) if last else None
                path.append(solve(rows, problem, tol, max_iter, progress, start))
            progress.solved += 1
        return path, not (kernel and kernel.always_psd) and is_indefinite(rows, path[0].c)

    jobs = list(itertools.product(tasks, range(strands)))
    with Progress(len(tasks) * len(Cs)) as progress:
        results = [follow_path(job) for job in jobs] if in_turn else in_parallel(follow_path, jobs)
    paths = [
        [results[first + k % strands][0][k // strands] for k in range(len(Cs))]
        for first in range(0, len(jobs), strands)
    ]
    indefinite = any(bad for _, bad in results)
    warn_of_shortfall([solution for path in paths for solution in path], indefinite, tol, max_iter, depth=3)
    return paths


def _scaled_up(last: Solution, ratio: float, box: Problem) -> tuple[Floats, Floats]:
    """A start for a larger C. Variables at their bound mostly stay there, so all grow with the box."""
    if not np.isfinite(ratio) or np.abs(last.c * ratio / (box.upper - box.lower)).max() < 0.999:
        return last.c, last.g.copy()
    c = last.c * ratio
    for bound in box.lower, box.upper:
        c = np.where(np.abs(c - bound) <= 1e-14 * np.abs(bound), bound, c)
    return c, box.p - ratio * (box.p - last.g)
