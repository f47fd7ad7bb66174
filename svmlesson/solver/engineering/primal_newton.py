"""A linear SVM with few features: Newton's method on the primal, with the hinge's corner rounded off.

With residuals r = p − Xw − b and a corner of width h, the primal is smallest where

    w = Σ c_i x_i  and  Σ c_i = 0,   for  c_i = clip(C_i r_i / h, lower_i, upper_i).

That c is feasible in the dual, with a violation of at most 2h. So h starts wide, where Newton's method takes
few steps, and narrows stage by stage. A stage works on the samples near the corner, and holds the others' c.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from svmlesson._internal.arrays import EPSILON, Floats, Ints
from svmlesson._internal.compiling import compiled
from svmlesson.solver.engineering.linear_rows import LinearRows
from svmlesson.solver.problem import Problem

NARROWING = 0.07  # the factor on h at each stage; a smaller one takes fewer stages, of more steps
FINAL_WIDTH = 0.4  # times the tolerance, so that 2h is within it
MAX_STAGES = 30  # 5 or 6 are usual, and SMO finishes whatever is left
MAX_STEPS = 100  # in a stage; 3 to 20 are usual
ROUGH = 0.1  # a stage ends when its step moves the corner's residuals by less than this share of h
PRECISE = 1e-5  # the same for the last stage, whose c is the answer

FEWEST = 300  # samples to work on; with fewer, a step's time is all Python's
FEWEST_PER_FEATURE = 10  # more of those: about one free support vector for each feature must be among them
SPARE = 3  # samples to work on, for each that is in the corner or on the wrong wall

MAX_TRIALS = 100  # of a step's length; with a large C it may have to be halved 50 times
FLAT_ENOUGH = 0.1  # a length is accepted when the slope along the step has fallen to this share


def primal_newton(
    rows: LinearRows, problem: Problem, c: Floats, tol: float, report: Callable[[], None]
) -> Floats:
    """A nearly optimal c, from any feasible one. Its sum may be a little off 0."""
    p, lower, upper = problem.p, problem.lower, problem.upper
    n, d = rows.X.shape
    fewest = FEWEST + FEWEST_PER_FEATURE * d
    c = c.copy()
    theta = np.zeros(d + 1)  # (w, b)
    sums = np.append(rows.w(c), c.sum())  # Σ c_i (x_i, 1)
    h = np.abs(p).mean()
    final_h = FINAL_WIDTH * tol * min(h, 1.0)
    working = np.arange(0, n, max(1, n // (2 * fewest)))  # a sample gives a first estimate

    for stage in range(MAX_STAGES):
        is_last = h <= final_h
        A = np.ones((len(working), d + 1))
        X = rows.X[working] if len(working) < n else rows.X
        A[:, :d] = X.toarray() if sparse.issparse(X) else X
        held = sums - c[working] @ A
        part = Problem(p[working], lower[working], upper[working])
        c[working] = _minimise(A, part, held, theta, h, PRECISE if is_last else ROUGH, report)
        sums = held + c[working] @ A

        # Some of the samples that were held may now be on the wrong wall.
        r = p - theta[d] - rows.scores(theta[:d])
        is_wrong = _coefficients(lower, upper, r, h) != c
        is_wrong[working] = False
        wrong = np.count_nonzero(is_wrong)
        if is_last and not wrong:
            break
        in_corner = np.count_nonzero((lower < c) & (c < upper))
        working = _nearest_or_wrong(r, is_wrong, max(fewest, SPARE * int(in_corner + wrong)))
        if stage > 0 or wrong < fewest:
            h = max(NARROWING * h, final_h)
    return c


def _nearest_or_wrong(r: Floats, is_wrong: np.ndarray, count: int) -> Ints:
    if 2 * count >= len(r):
        return np.arange(len(r))
    distances = np.abs(r)
    return np.flatnonzero(is_wrong | (distances <= np.partition(distances, count)[count]))


def _minimise(
    A: Floats,
    part: Problem,
    held: Floats,
    theta: Floats,
    h: float,
    precision: float,
    report: Callable[[], None],
) -> Floats:
    """Move θ = (w, b) to the smoothed primal's minimum, and return c. A has the rows (x_i, 1)."""
    r = part.p - A @ theta
    for _ in range(MAX_STEPS):
        report()
        if not _newton_step(A, part.lower, part.upper, held, h, theta, r) > precision * h:  # or NaN
            break
    return _coefficients(part.lower, part.upper, r, h)


@compiled
def _newton_step(
    A: Floats, lower: Floats, upper: Floats, held: Floats, h: float, theta: Floats, r: Floats
) -> float:
    """Update θ and r in place. Returns how far a full step would move the residuals in the corner."""
    n, size = A.shape
    c = _coefficients(lower, upper, r, h)

    # Hessian = diag(1, …, 1, 0) + Σ_corner (C_i / h) a_i a_iᵀ
    corner = np.empty(n, np.intp)
    count = 0
    for i in range(n):
        corner[count] = i
        count += (lower[i] < c[i]) & (c[i] < upper[i])
    B = np.empty((count, size))
    for place, i in enumerate(corner[:count]):
        root = np.sqrt((upper[i] - lower[i]) / h)
        for j in range(size):
            B[place, j] = root * A[i, j]
    hessian = B.T @ B

    # −gradient = Σ c_i a_i − (w, 0)
    downhill = c @ A
    for j in range(size):
        is_w = j < size - 1
        downhill[j] += held[j] - is_w * theta[j]
        hessian[j, j] *= 1 + size * EPSILON  # rounding must not make it singular
        hessian[j, j] += is_w or count == 0  # nor must an empty corner, where b has no curvature

    step = np.linalg.solve(hessian, downhill)
    df = A @ step
    dw = step[:-1]
    t = _line_search(lower, upper, c, r, df, h, float(-downhill @ step), float(dw @ dw))
    for j in range(size):
        theta[j] += t * step[j]
    for i in range(n):
        r[i] -= t * df[i]
    farthest = 0.0 if count else abs(step[-1]) + abs(df[0])
    for i in corner[:count]:
        farthest = max(farthest, abs(df[i]))
    return farthest


@compiled
def _coefficients(lower: Floats, upper: Floats, r: Floats, h: float) -> Floats:
    c = np.empty(len(r))
    for i in range(len(r)):
        c[i] = min(max((upper[i] - lower[i]) * r[i] * (1 / h), lower[i]), upper[i])
    return c


@compiled
def _line_search(
    lower: Floats, upper: Floats, c: Floats, r: Floats, df: Floats,
    h: float, first_slope: float, dw_squared: float,
) -> float:  # fmt: skip
    """The t that nearly minimises the primal along a step: Newton's method again, kept within a bracket."""
    low = 0.0
    high = np.inf
    t = 1.0
    for _ in range(MAX_TRIALS):
        slope = first_slope + t * dw_squared
        curvature = dw_squared
        for i in range(len(r)):
            steepness = (upper[i] - lower[i]) * (1 / h)
            unclipped = steepness * (r[i] - t * df[i])
            c_i = min(max(unclipped, lower[i]), upper[i])
            slope -= (c_i - c[i]) * df[i]
            curvature += steepness * df[i] * df[i] if c_i == unclipped else 0.0
        if abs(slope) <= FLAT_ENOUGH * abs(first_slope):
            return t
        if slope < 0:
            low = t
        else:
            high = t
        t -= slope / curvature
        if not low < t < high:
            t = (low + high) / 2 if high < np.inf else 2 * low
    return t
