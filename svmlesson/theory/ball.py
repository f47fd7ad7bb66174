"""The smallest ball that encloses the samples in feature space."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.solver.checks import check_gram, is_indefinite, warn_of_shortfall
from svmlesson.solver.problem import Problem
from svmlesson.solver.progress import Progress
from svmlesson.solver.solve import solve


class Ball(NamedTuple):
    """The ball with centre Σ β_i φ(x_i) and this radius."""

    beta: Floats
    radius: float


def enclosing_ball(K: ArrayLike, tol: float = 1e-6) -> Ball:
    """R² = max of Σ β_i K_ii − βᵀKβ over β ≥ 0 with Σβ = 1, by the solver of the SVM.

    Examples
    --------
    >>> round(enclosing_ball(np.eye(4)).radius ** 2, 6)
    0.75
    """
    rows = check_gram(K)
    # With the origin at the first sample, c = β − e₀ sums to 0 and R²/2 = pᵀc − ½ cᵀKc.
    first = np.eye(1, len(rows.K))[0]
    p = (rows.K.diagonal() + rows.K[0, 0]) / 2 - rows.K[0]
    unit = max(float(p.max()), 1e-300)  # makes the tolerance relative to the size of the data
    with Progress() as progress:
        solution = solve(rows, Problem(p / unit, -first / unit, (1 - first) / unit), tol, math.inf, progress)
    warn_of_shortfall([solution], is_indefinite(rows, solution.c), tol, math.inf)
    return Ball(np.maximum(first + unit * solution.c, 0), unit * math.sqrt(max(2 * solution.objective, 0)))
