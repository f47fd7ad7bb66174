"""The solver for a Gram matrix that you hold: all at once, or step by step."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive
from svmlesson.kernels.gram import check_gram
from svmlesson.solver.certificate import certify, solution_at
from svmlesson.solver.engineering.stored_rows import StoredRows
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.smo import smo
from svmlesson.solver.solve import solve
from svmlesson.solver.stopping import StoppingRule, warn_if_indefinite


def solve_dual(K: ArrayLike, y: ArrayLike, C: ArrayLike, tol: float = 1e-3, max_iter: int = -1) -> Solution:
    """Maximise 1ᵀα − ½ αᵀQα subject to 0 ≤ α ≤ C and yᵀα = 0, where Q_ij = y_i y_j K_ij.

    Parameters
    ----------
    K : array of shape (n, n)
        The Gram matrix.
    y : array of shape (n,)
        Labels, each −1 or +1.
    C : float or array of shape (n,)
        The bound on α. ``math.inf`` is the hard margin.
    tol : float
        The KKT violation and the relative duality gap to reach.
    max_iter : int
        The most pair updates, or −1 to leave that to the solver.

    Returns
    -------
    Solution
        With `alpha`, `b`, `objective`, `duality_gap`, `n_iter` and `converged`.

    Examples
    --------
    >>> X = np.array([[0, 0], [2, 2], [3, 4]])
    >>> solution = solve_dual(X @ X.T, [-1, 1, 1], C=10)
    >>> solution.alpha.round(6), round(solution.b, 6)
    (array([0.25, 0.25, 0.  ]), -1.0)
    """
    K = check_gram(K)
    return solve_stored(K, _check_problem(y, C, len(K)), StoppingRule(tol, max_iter))


def solve_stored(K: Floats, problem: Problem, stop: StoppingRule) -> Solution:
    """Solve any problem on a checked Gram matrix, and warn if the answer is not proved optimal."""
    rows = StoredRows(K)
    with stop:
        solution = solve(rows, problem, stop)
    warn_if_indefinite(rows, solution.c.nonzero()[0])
    stop.warn_unless_converged([solution])
    return solution


@dataclass
class Step(Solution):
    """The state after one pair update: a `Solution`, with the pair: c_i rose and c_j fell."""

    i: int = 0
    j: int = 0


def smo_steps(
    K: ArrayLike, y: ArrayLike, C: ArrayLike, tol: float = 1e-3, max_iter: int = 100_000
) -> Iterator[Step]:
    """Run plain SMO from α = 0, and yield the state after each pair update.

    Parameters
    ----------
    K, y, C, tol, max_iter
        As in `solve_dual`. If `max_iter` ends the run, the last state is not `converged`.

    Yields
    ------
    Step
        With the fields of `solve_dual`'s result, and the pair `i`, `j`.

    Examples
    --------
    >>> X = np.array([[0, 0], [2, 2], [3, 4]])
    >>> [(step.i, step.j, round(step.objective, 2)) for step in smo_steps(X @ X.T, [-1, 1, 1], C=10)]
    [(1, 0, 0.25)]
    """
    K = check_gram(K)
    return _steps(K, _check_problem(y, C, len(K)), StoppingRule(tol, max_iter))


def _steps(K: Floats, problem: Problem, stop: StoppingRule) -> Iterator[Step]:
    c = np.zeros(len(K))
    g = problem.p.copy()
    for n_iter in itertools.count(1):
        moved, i, j = smo(K, g, c, problem.lower, problem.upper, 0.0, 1)
        if not moved:
            return
        # α is shown as SMO left it. Only the gap may be that of its canonical scaling.
        state = solution_at(problem, c.copy(), g.copy(), stop.tol)
        state.duality_gap = min(state.duality_gap, certify(problem, c, g, stop.tol).duality_gap)
        state.converged = max(state.duality_gap, state.violation) <= stop.tol
        state.n_iter = n_iter
        yield Step(**vars(state), i=i, j=j)
        if state.converged or n_iter >= stop.max_iter:
            return


def _check_problem(y: Any, C: Any, n: int) -> Problem:
    y = np.asarray(y)
    if y.shape != (n,):
        raise ValueError(f"K has {n} rows, so y must have shape ({n},), not {y.shape}.")
    positive = np.count_nonzero(y == 1)
    negative = np.count_nonzero(y == -1)
    if positive + negative < n:
        raise ValueError(
            "Each label must be -1 or +1. Convert them, for example with np.where(y == 1, 1, -1)."
        )
    if not (positive and negative):
        raise ValueError("y holds only one class. Give samples of both.")
    if np.isscalar(C):
        check_positive("C", C, infinite=True)
    else:
        C = np.asarray(C, dtype=float)
        if C.shape != (n,) or not (np.isfinite(C) & (C > 0)).all():
            raise ValueError(f"C must be one number above 0, or {n} finite ones, one for each sample.")
    return Problem.classification(y.astype(np.float64), C)
