"""The solver for a Gram matrix that you hold: all at once, or step by step."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive
from svmlesson.solver.certificate import assess, certify
from svmlesson.solver.checks import check_gram, check_limits, is_indefinite, warn_of_shortfall
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.progress import Progress
from svmlesson.solver.smo import smo
from svmlesson.solver.solve import solve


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
        The most pair updates, or −1 for no limit.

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
    rows, limit = check_gram(K), check_limits(tol, max_iter)
    with Progress() as progress:
        solution = solve(rows, _check_problem(y, C, len(rows.K)), tol, limit, progress)
    warn_of_shortfall([solution], is_indefinite(rows, solution.c), tol, limit)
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

    The parameters are those of `solve_dual`. If `max_iter` ends the run, the last state is not `converged`.

    Examples
    --------
    >>> X = np.array([[0, 0], [2, 2], [3, 4]])
    >>> [(step.i, step.j, round(step.objective, 2)) for step in smo_steps(X @ X.T, [-1, 1, 1], C=10)]
    [(1, 0, 0.25)]
    """
    gram, limit = check_gram(K).K, check_limits(tol, max_iter)
    return _steps(gram, _check_problem(y, C, len(gram)), tol, limit)


def _steps(K: Floats, problem: Problem, tol: float, limit: float) -> Iterator[Step]:
    c, g = np.zeros(len(K)), problem.p.copy()
    for n_iter in itertools.count(1):
        moved, i, j = smo(K, g, c, problem.lower, problem.upper, 0.0, 1)
        if not moved:
            return
        # α is shown as SMO left it. Only the gap is that of the best model that this α gives.
        state = assess(problem, c.copy(), g.copy())
        state.duality_gap = min(state.duality_gap, certify(problem, c, g, cushion=1e-13).duality_gap)
        state.n_iter, state.converged = n_iter, max(state.duality_gap, state.violation) <= tol
        yield Step(**vars(state), i=i, j=j)
        if state.converged or n_iter >= limit:
            return


def _check_problem(y: Any, C: Any, n: int) -> Problem:
    y = np.asarray(y)
    if y.shape != (n,):
        raise ValueError(f"K has {n} rows, so y must have shape ({n},), not {y.shape}.")
    positive, negative = np.count_nonzero(y == 1), np.count_nonzero(y == -1)
    if positive + negative < n:
        raise ValueError(
            "Each label must be -1 or +1. Convert them, for example with np.where(y == 1, 1, -1)."
        )
    if not (positive and negative):
        raise ValueError("y holds only one class. Give samples of both.")
    if np.isscalar(C):
        check_positive("C", C, infinite=True)
    elif (C := np.asarray(C, dtype=float)).shape != (n,) or not ((C > 0) & (np.inf > C)).all():
        raise ValueError(f"C must be one number above 0, or {n} finite ones, one for each sample.")
    return Problem.classification(y.astype(np.float64), C)
