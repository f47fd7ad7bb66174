"""The second-order finish: a primal–dual interior-point method (Mehrotra 1992) for blocks that stall SMO.

SMO's steps are about 1/K_ii long, so it crawls when C·K_ii is huge. Newton's method does not mind.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from svmlesson._internal.arrays import Floats
from svmlesson.solver.problem import EPSILON

MAX_ITERATIONS = 100
SIDE = np.array([[1.0], [-1.0]])  # how the distances to the lower and upper bound change with c


def interior_point(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, goal: float, tick: Callable[[], None]
) -> Floats | None:
    """The c that solves this block with Σc unchanged, or None if K is not PSD. The box must be finite.

    A penalty ½ ridge ‖change in c‖², of the size of K's rounding errors, keeps Newton's system definite.
    """
    reach = np.abs(K.diagonal())  # how far a unit of c_i moves the gradient
    reach += 1e-12 * reach.max() + 1e-100
    ridge = 2 * EPSILON * np.sqrt(len(c)) * reach
    for _ in range(8):
        try:
            return _follow_central_path(K, g, c, lower, upper, reach, ridge, goal, tick)
        except LinAlgError:
            ridge *= 8
    return None


def _follow_central_path(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats,
    reach: Floats, ridge: Floats, goal: float, tick: Callable[[], None],
) -> Floats:  # fmt: skip
    n, width = len(c), upper - lower
    # Start deep inside the box. s holds the distances to the bounds and z their multipliers.
    inset = np.minimum(width / 2, 10 / ridge)
    x = np.clip(c, lower + inset, upper - inset)
    s = np.array([x - lower, upper - x])
    z = (np.abs(K @ (x - c)) + np.abs(g)).mean() * inset.mean() / s
    system, farthest = np.empty_like(K), np.inf

    for _ in range(MAX_ITERATIONS):
        tick()
        # What is left of the equalities, gradient − b + z_lower − z_upper = 0 and Σx = Σc. Fresh rounding
        # errors at every step would stall the method, so recompute only when they have become far smaller.
        distance = float(np.abs(x - c) @ np.sqrt(reach))
        if distance < farthest / 10:
            residual, excess = g - K @ (x - c) - ridge * (x - c) + z[0] - z[1], (x - c).sum()
            farthest = distance
        farthest = max(farthest, distance)
        # Each variable must be so near a bound that it can be put there, or so free that z does not matter.
        nearness = s * np.maximum(reach * n, goal / width * 1e6)
        if max(np.minimum(nearness, z).max(), np.ptp(residual), abs(excess) * reach.max()) < goal:
            break
        np.copyto(system, K)
        system.flat[:: n + 1] += ridge + (z / s).sum(axis=0)
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
        along_b = cho_solve(factor, np.ones(n), check_finite=False)

        wanted = -s * z  # the change in the products s·z: first to zero, then to a point on the central path
        for predicting in (True, False):
            dx = cho_solve(factor, residual + (SIDE * wanted / s).sum(axis=0), check_finite=False)
            dx -= along_b * (dx.sum() + excess) / along_b.sum()
            ds = SIDE * dx
            dz = (wanted - z * ds) / s
            step = 1 / max(1.0, (-ds / s).max() / 0.995, (-dz / z).max() / 0.995)
            if predicting:
                mu, reached = (s * z).mean(), ((s + step * ds) * (z + step * dz)).mean()
                wanted = mu * (reached / mu) ** 3 - s * z - step * ds * dz
        s, z = s + step * ds, z + step * dz
        residual, excess = (1 - step) * (residual - residual.mean()), (1 - step) * excess
        x = np.where(s[0] < s[1], lower + s[0], upper - s[1])

    at_bound = nearness < np.maximum(z, goal)
    x = np.where(at_bound[0], lower, np.where(at_bound[1], upper, x))
    return rebalanced(x, c.sum(), lower, upper)


def rebalanced(c: Floats, total: float, lower: Floats, upper: Floats) -> Floats:
    """Restore Σc = total, by moving the free variables if they have the room and otherwise all."""
    excess = c.sum() - total
    room = c - lower if excess > 0 else upper - c
    free_room = np.minimum(c - lower, upper - c)
    share = free_room if free_room.sum() >= abs(excess) else room
    if not share.any() or abs(excess) <= 4 * EPSILON * np.abs(c).sum() * (share is room):
        return c
    return np.clip(c - excess * share / share.sum(), lower, upper)
