"""The intercept, and the proof of how near to optimal a point is. It takes only c and g = p − Kc."""

import math

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson._internal.compiling import compiled
from svmlesson.solver.problem import Problem, Solution


def certify(problem: Problem, c: Floats, g: Floats, cushion: float = 0.0) -> Solution:
    """The model that c gives, with its duality gap and KKT violation.

    If w separates the classes and the box allows, c is first scaled so that every y_i f(x_i) ≥ 1 + cushion.
    There is then no slack for a large C to magnify, and for C = ∞ the model is feasible.
    """
    p, lower, upper = problem.p, problem.lower, problem.upper
    scale, b = _separating_scale(p, lower, upper, c, g, cushion) if problem.separates else (0.0, 0.0)
    return assess(problem, scale * c, p - scale * (p - g), b) if scale else assess(problem, c, g)


def assess(problem: Problem, c: Floats, g: Floats, b: float | None = None) -> Solution:
    """The model with exactly these coefficients, and with this intercept if one is given."""
    p, lower, upper = problem.p, problem.lower, problem.upper
    violation, intercept = violation_and_intercept(lower, upper, c, g)
    b = intercept if b is None else b
    D, gap, w_squared = objectives(p, lower, upper, c, g, b)
    relative_gap = 0.0 if gap == 0 else gap / (D + gap) if D >= 0 and gap < math.inf else 1.0
    return Solution(c, g, b, D, relative_gap, violation, w_squared)


@compiled
def violation_and_intercept(lower: Floats, upper: Floats, c: Floats, g: Floats) -> tuple[float, float]:
    """At the optimum, g_i ≤ b wherever c_i can rise and g_i ≥ b wherever it can fall."""
    top, bottom, free, total = -np.inf, np.inf, 0, 0.0
    for i in range(len(c)):
        rises, falls = c[i] < upper[i], c[i] > lower[i]
        top = max(top, g[i] if rises else -np.inf)
        bottom = min(bottom, g[i] if falls else np.inf)
        free += rises & falls
        total += g[i] if rises & falls else 0.0
    if top == -np.inf or bottom == np.inf:  # one class only: f is that class's label everywhere
        return 0.0, bottom if top == -np.inf else top
    # A free support vector has g_i = b. With none, any b between top and bottom is optimal.
    return max(top - bottom, 0.0), total / free if free else (top + bottom) / 2


@compiled
def objectives(
    p: Floats, lower: Floats, upper: Floats, c: Floats, g: Floats, b: float
) -> tuple[float, float, float]:
    """D, P − D and ‖w‖². The gap is a sum of terms that are never negative, so nothing cancels."""
    linear = w_squared = gap = 0.0
    for i in range(len(c)):
        residual = g[i] - b  # p_i − f(x_i)
        linear += c[i] * p[i]
        w_squared += c[i] * (p[i] - residual)
        # (C − α_i) ξ_i inside the margin, α_i (y_i f(x_i) − 1) outside it
        room = upper[i] - c[i] if residual > 0 else lower[i] - c[i]
        gap += room * residual if residual != 0 else 0.0
    return linear - w_squared / 2, gap, w_squared


@compiled
def _separating_scale(
    y: Floats, lower: Floats, upper: Floats, c: Floats, g: Floats, cushion: float
) -> tuple[float, float]:
    """The scale and intercept of the canonical form. The scale is 0 if there is none inside the box."""
    positive, negative = np.inf, -np.inf  # each class's nearest value of wᵀφ(x) = y − g
    for i in range(len(c)):
        if abs(c[i]) >= upper[i] - lower[i]:
            return 0.0, 0.0
        positive = min(positive, y[i] - g[i] if y[i] > 0 else np.inf)
        negative = max(negative, y[i] - g[i] if y[i] < 0 else -np.inf)
    if positive <= negative:
        return 0.0, 0.0
    scale = 2 * (1 + cushion) / (positive - negative)
    for i in range(len(c)):
        if abs(c[i]) * scale >= upper[i] - lower[i]:
            return 0.0, 0.0
    return scale, -scale * (positive + negative) / 2
