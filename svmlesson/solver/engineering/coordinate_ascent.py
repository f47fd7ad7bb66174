"""A linear SVM on sparse rows: dual coordinate ascent (Hsieh et al. 2008), with an exact intercept.

Keeping w = Σ c_i x_i, a step on one c_i costs only the non-zeros of x_i. But one coefficient cannot move
alone while Σc = 0, so that constraint moves into an augmented Lagrangian, D(c) − b Σc − ½ρ (Σc)².
Its multiplier is the intercept b, and gains ρ Σc after each pass.
"""

from collections.abc import Callable

import numpy as np

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.compiling import compiled
from svmlesson.solver.engineering.linear_rows import LinearRows
from svmlesson.solver.problem import Problem

PENALTY = 0.02  # ρ, as a share of the mean ‖x‖²; a larger one shortens every step, and a smaller one slows b
GOAL = 0.45  # times the tolerance; slopes within it either way keep the violation within the tolerance
SHRINKING = 0.3  # a variable sits out if it presses on its wall by this share of the last pass's worst slope
RUN = 16  # the order must be random, but taking this many neighbours together reads memory thrice as fast
MOST_PASSES = 200  # over all the samples, or as much work over fewer; 5 to 30 are usual, and SMO finishes
FEWEST_COUNTED = 200  # a pass over fewer samples than this takes as long, in Python


def coordinate_ascent(
    rows: LinearRows, problem: Problem, c: Floats, tol: float, report: Callable[[], None]
) -> Floats:
    """A nearly optimal c, from any feasible one. Its sum may be a little off 0."""
    p, lower, upper = problem.p, problem.lower, problem.upper
    X = rows.X
    n = len(c)
    features = X.indices.view(f"u{X.indices.itemsize}")  # unsigned, so that Numba need not look for negatives
    rho = PENALTY * np.mean(rows.lengths**2) or 1.0
    curvatures = rows.lengths**2 + rho
    goal = GOAL * tol * min(np.abs(p).mean(), 1.0)
    random = np.random.default_rng(0)

    c = c.copy()
    w = rows.w(c)
    b = total = 0.0
    active = np.arange(n)
    worst = np.inf
    visits = 0
    while visits < MOST_PASSES * n:
        report()
        visits += max(len(active), FEWEST_COUNTED)
        runs = random.permutation(np.arange(0, len(active), RUN))
        stays, worst, total = _one_pass(
            X.indptr, features, X.data, p, lower, upper, curvatures, active, runs,
            c, w, b, rho, total, SHRINKING * worst,
        )  # fmt: skip
        active = active[stays]
        b += rho * total
        if worst > goal:
            continue

        # The active variables have converged. Call back any others that no longer press on their wall.
        visits += n
        slopes = p - b - rows.scores(w)
        can_gain = np.where(slopes > 0, c < upper, c > lower)
        worst = np.abs(slopes[can_gain]).max(initial=0)
        if worst <= goal:
            break
        active = np.flatnonzero(can_gain | (np.abs(slopes) <= SHRINKING * worst))
    return c


@compiled
def _one_pass(
    starts: Ints, features: Ints, values: Floats, p: Floats, lower: Floats, upper: Floats, curvatures: Floats,
    active: Ints, runs: Ints, c: Floats, w: Floats, b: float, rho: float, total: float, limit: float,
) -> tuple[np.ndarray, float, float]:  # fmt: skip
    """A step on each active variable. Returns which stay active, the worst slope, and Σc."""
    stays = np.empty(len(active), np.bool_)
    worst = 0.0
    for first in runs:
        for place in range(first, min(first + RUN, len(active))):
            i = active[place]
            own_features = features[starts[i] : starts[i + 1]]
            own_values = values[starts[i] : starts[i + 1]]
            score = 0.0
            for k in range(len(own_values)):
                score += w[own_features[k]] * own_values[k]

            # c_i ← clip(c_i + slope/(‖x_i‖² + ρ)),  with slope = p_i − wᵀx_i − b − ρ Σc
            slope = p[i] - score - b - rho * total
            new_c = min(max(c[i] + slope / curvatures[i], lower[i]), upper[i])
            t = new_c - c[i]
            stays[place] = t != 0 or abs(slope) <= limit
            if t != 0:
                c[i] = new_c
                total += t
                worst = max(worst, abs(slope))
                for k in range(len(own_values)):
                    w[own_features[k]] += t * own_values[k]
    return stays, worst, total
