"""Newton's method for a block on which SMO stalls: a primal–dual interior-point method (Mehrotra 1992).

SMO's steps are about 1/K_ii long, so it crawls when C·K_ii is huge. Newton's steps do not depend on scale.
With s the distances of x to its two walls and z their multipliers, it follows the central path

    gradient − b + z_lower − z_upper = 0,    Σx = Σc,    s·z = μ → 0.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import LinAlgError, cho_solve

from svmlesson._internal.arrays import EPSILON, Floats
from svmlesson.solver.engineering.block import Block
from svmlesson.solver.engineering.cholesky import factorise
from svmlesson.solver.engineering.feasibility import rebalanced

MAX_ITERATIONS = 100  # it usually takes 15 to 40
EXTRA_PRECISION = 0.1  # on the block's goal: one more digit costs about one iteration
FRACTION_TO_WALL = 0.995  # a step stops this far along the way to a wall, so that x stays inside
DIAGONAL_FLOOR = 1e-12  # of the largest K_ii, so that a zero sample too gets a ridge
RIDGE_ATTEMPTS = 8  # if the system is still not definite after these, neither is K
RIDGE_GROWTH = 8  # from one attempt to the next, so that they cover six digits
DEEPEST_START = 10  # times 1/ridge; deeper inside the box, the gradient would be all rounding error
NEGLIGIBLE_MOVE = 1e-6  # of the box's width; a variable may be put on a wall from this near
RESIDUAL_REFRESH = 0.1  # residuals are computed afresh when their rounding errors have shrunk by this factor
SIDE = np.array([[1.0], [-1.0]])  # how the distances to the lower and the upper wall change with x


def finish_by_newton(block: Block, report: Callable[[], None]) -> None:
    """Move the block's c towards its optimum, with Σc unchanged. K must be in float64, or nothing is done.

    A penalty ½ ridge ‖x − c‖², of the size of K's rounding errors, keeps Newton's system definite.
    """
    if block.K.dtype != np.float64:
        return
    diagonal = np.abs(block.K.diagonal())
    diagonal += DIAGONAL_FLOOR * (diagonal.max() or 1.0)
    # Errors of 2ε in the entries move K's eigenvalues by about √n times as much.
    ridge = 2 * EPSILON * np.sqrt(len(diagonal)) * diagonal
    with np.errstate(all="ignore"):
        for _ in range(RIDGE_ATTEMPTS):
            try:
                x = _follow_central_path(block, diagonal, ridge, report)
            except LinAlgError:
                ridge *= RIDGE_GROWTH
                continue
            if np.isfinite(x).all():
                block.c = rebalanced(x, block.c.sum(), block.lower, block.upper)
            return


def _follow_central_path(block: Block, diagonal: Floats, ridge: Floats, report: Callable[[], None]) -> Floats:
    K, g, c, lower, upper = block.K, block.g, block.c, block.lower, block.upper
    n = len(c)
    goal = EXTRA_PRECISION * block.goal
    width = upper - lower

    # Start deep inside the box, with all the products s·z equal.
    inset = np.minimum(width / 2, DEEPEST_START / ridge)
    x = np.clip(c, lower + inset, upper - inset)
    s = np.maximum([x - lower, upper - x], inset)
    z = (np.abs(K @ (x - c)) + np.abs(g)).mean() * inset.mean() / s

    def residuals() -> tuple[Floats, float]:
        """What is left of the two equalities."""
        gradient = g - K @ (x - c) - ridge * (x - c)
        return gradient + z[0] - z[1], (x - c).sum()

    residual, excess = residuals()
    farthest = 0.0
    system = np.empty_like(K)
    for _ in range(MAX_ITERATIONS):
        # Fresh rounding errors at every step would stall the method. They go with the distance from c.
        distance = float(np.abs(x - c) @ np.sqrt(diagonal))
        if distance < RESIDUAL_REFRESH * farthest:
            residual, excess = residuals()
            farthest = distance
        farthest = max(farthest, distance)

        # Each variable must be so near a wall that it can be put there, or so free that z does not matter.
        effect_of_landing = s * np.maximum(n * diagonal, goal / (NEGLIGIBLE_MOVE * width))
        undecided = np.minimum(effect_of_landing, z).max()
        if not max(undecided, np.ptp(residual), abs(excess) * diagonal.max()) >= goal:  # or NaN
            break

        # Newton's system is (K + ridge + z/s) dx + db = right-hand side, with Σdx = −excess.
        np.copyto(system, K)
        system.flat[:: n + 1] += ridge + (z / s).sum(axis=0)
        factorise(system.T, report)  # LAPACK reads by columns, and the system is symmetric
        factor = system.T, True
        along_b = cho_solve(factor, np.ones(n), check_finite=False)

        # Predict with a step towards s·z = 0. Then correct, towards the μ that this shows to be in reach.
        ds, dz, step = _newton_step(factor, along_b, s, z, residual, excess, change=-s * z)
        mu = (s * z).mean()
        predicted_mu = ((s + step * ds) * (z + step * dz)).mean()
        target_mu = mu * (predicted_mu / mu) ** 3  # Mehrotra's rule
        change = target_mu - s * z - step * ds * dz
        ds, dz, step = _newton_step(factor, along_b, s, z, residual, excess, change)

        s = s + step * ds
        z = z + step * dz
        x = np.where(s[0] < s[1], lower + s[0], upper - s[1])
        residual = (1 - step) * (residual - residual.mean())
        excess = (1 - step) * excess

    at_lower, at_upper = effect_of_landing < np.maximum(z, goal)
    return np.select([at_lower, at_upper], [lower, upper], x)


def _newton_step(
    factor: tuple[Floats, bool], along_b: Floats, s: Floats, z: Floats,
    residual: Floats, excess: float, change: Floats,
) -> tuple[Floats, Floats, float]:  # fmt: skip
    """The ds and dz that change s·z by `change`, and how much of that step keeps s and z positive."""
    dx = cho_solve(factor, residual + (SIDE * change / s).sum(axis=0), check_finite=False)
    dx -= along_b * (dx.sum() + excess) / along_b.sum()
    ds = SIDE * dx
    dz = (change - z * ds) / s
    fastest_fall = max((-ds / s).max(), (-dz / z).max())
    return ds, dz, 1 / max(1.0, fastest_fall / FRACTION_TO_WALL)
