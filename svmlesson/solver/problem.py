"""The one problem that the solver knows, and its answer.

    maximise  pᵀc − ½ cᵀKc   subject to   lower ≤ c ≤ upper  and  Σc = 0

For classification c_i = α_i y_i and p = y, and the box is [0, C] or [−C, 0]: no loop need ask for a label.
The gradient is g = p − Kc.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmlesson._internal.arrays import Floats

EPSILON = float(np.finfo(np.float64).eps)


class Problem(NamedTuple):
    """The linear term and the box. `separates` marks a classifier's problem, in which p is the labels."""

    p: Floats
    lower: Floats
    upper: Floats
    separates: bool = False

    @classmethod
    def classification(cls, y: Floats, C: Floats | float) -> "Problem":
        """Labels ±1, with 0 ≤ α_i ≤ C_i."""
        bound = y * C
        return cls(y, np.minimum(bound, 0.0), np.maximum(bound, 0.0), separates=True)

    @classmethod
    def regression(cls, y: Floats, C: Floats, epsilon: float) -> "Problem":
        """Two variables a sample: one pulls the tube's upper edge up to it, one its lower edge down."""
        zeros = np.zeros(len(y))
        return cls(np.r_[y - epsilon, y + epsilon], np.r_[zeros, -C], np.r_[C, zeros])

    def scaled(self, factor: float) -> "Problem":
        """The same problem with C multiplied by a factor, which may be infinite."""
        if math.isinf(factor):
            return Problem.classification(self.p, factor)
        return Problem(self.p, factor * self.lower, factor * self.upper, self.separates)

    def capped(self, limit: float) -> "Problem":
        """The same problem with no C_i above the limit."""
        return self._replace(lower=np.maximum(self.lower, -limit), upper=np.minimum(self.upper, limit))


@dataclass
class Solution:
    """A solved dual. The model is f(x) = Σ c_i k(x_i, x) + b.

    Attributes
    ----------
    c : array of shape (n,)
        The signed coefficients α_i y_i.
    g : array of shape (n,)
        The gradient y − Kc.
    b : float
        The intercept.
    objective : float
        The dual objective D.
    duality_gap : float
        (P − D)/P, where P is the primal objective. The optimum lies between D and P.
    violation : float
        The largest violation of the KKT conditions.
    w_squared : float
        ‖w‖² = cᵀKc.
    n_iter : int
        Pair updates made.
    converged : bool
        Whether the gap and the violation are both within the tolerance.
    """

    c: Floats
    g: Floats
    b: float
    objective: float
    duality_gap: float
    violation: float
    w_squared: float
    n_iter: int = 0
    converged: bool = False

    @property
    def alpha(self) -> Floats:
        """The multipliers α_i = |c_i|."""
        return np.abs(self.c)
