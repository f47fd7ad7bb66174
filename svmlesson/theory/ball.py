"""The smallest ball that encloses the samples in feature space."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.kernels.gram import check_gram
from svmlesson.solver.dual import solve_stored
from svmlesson.solver.problem import Problem
from svmlesson.solver.stopping import StoppingRule


class Ball(NamedTuple):
    """The ball with centre Σ β_i φ(x_i) and this radius."""

    beta: Floats
    radius: float


def enclosing_ball(K: ArrayLike, tol: float = 1e-6) -> Ball:
    """R² = max of Σ β_i K_ii − βᵀKβ over β ≥ 0 with Σβ = 1, by the solver of the SVM.

    Parameters
    ----------
    K : array of shape (n, n)
        The Gram matrix.
    tol : float
        The relative duality gap to reach.

    Examples
    --------
    >>> round(enclosing_ball(np.eye(4)).radius ** 2, 6)
    0.75
    """
    K = check_gram(K)
    # With the origin at the first sample, c = β − e₀ sums to 0 and R²/2 = pᵀc − ½ cᵀKc.
    first = np.eye(1, len(K))[0]
    p = (K.diagonal() + K[0, 0]) / 2 - K[0]
    unit = max(float(p.max()), 1e-300)  # makes the tolerance relative to the size of the data
    problem = Problem(p / unit, lower=-first / unit, upper=(1 - first) / unit)
    solution = solve_stored(K, problem, StoppingRule(tol))
    beta = np.maximum(first + unit * solution.c, 0)
    return Ball(beta, radius=unit * math.sqrt(max(2 * solution.objective, 0)))
