"""Sequential minimal optimisation: choose a pair, move it as far as helps, repeat.

The loops have no branches, so that the compiler can do several entries with one instruction.
"""

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson._internal.compiling import compiled

INDEX_BITS = 0xFFFF  # so a block holds at most 65,536 variables


@compiled
def smo(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, goal: float, max_steps: int
) -> tuple[int, int, int]:
    """Update c and g in place until the KKT violation is at most `goal`, or for `max_steps` steps.

    Returns the number of steps and the last pair that moved.
    """
    n = len(c)
    diagonal, no_rise, no_fall = np.empty(n), np.empty(n), np.empty(n)
    for k in range(n):
        diagonal[k] = K[k, k]
        no_rise[k], no_fall[k] = _barrier(c[k], upper[k]), _barrier(c[k], lower[k])
    epsilon = float(np.finfo(K.dtype).eps)
    moved_up = moved_down = 0
    for step in range(max_steps):
        i, j, violation = select_pair(K, diagonal, g, no_rise, no_fall, epsilon)
        if violation <= goal:
            return step, moved_up, moved_down
        update_pair(K, g, c, lower, upper, i, j, curvature(diagonal[i], diagonal[j], K[i, j], epsilon))
        for k in (i, j):
            no_rise[k], no_fall[k] = _barrier(c[k], upper[k]), _barrier(c[k], lower[k])
        moved_up, moved_down = i, j
    return max_steps, moved_up, moved_down


@compiled
def select_pair(
    K: Floats, diagonal: Floats, g: Floats, no_rise: Floats, no_fall: Floats, epsilon: float
) -> tuple[int, int, float]:
    """Second-order selection (Fan, Chen and Lin 2005). Returns i, j and the KKT violation."""
    # i has the largest g of those that can rise
    top = _ranked(-np.inf, 0)
    for k in range(len(g)):
        top = max(top, _ranked(g[k] - no_rise[k], k))
    i = ~top & INDEX_BITS
    # j promises the largest gain (g_i − g_j)²/η of those that can fall
    g_i, K_ii = g[i] - no_rise[i], diagonal[i]
    best = steepest = 0
    for k in range(len(g)):
        slope = max(g_i - g[k] - no_fall[k], 0.0)
        eta = curvature(K_ii, diagonal[k], K[i, k], epsilon)
        best = max(best, _ranked(slope * slope / eta, k))
        steepest = max(steepest, int(np.float64(slope).view(np.int64)))
    return i, ~best & INDEX_BITS, np.int64(steepest).view(np.float64)


@compiled
def update_pair(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, i: int, j: int, eta: float
) -> None:
    """c_i += t and c_j −= t, with t = (g_i − g_j)/η clipped to both boxes."""
    room_i, room_j = upper[i] - c[i], c[j] - lower[j]
    t = min((g[i] - g[j]) / eta, room_i, room_j)
    # A variable within rounding of its bound lands on it, or it would pass for a free support vector.
    c[i] = upper[i] if room_i <= t * (1 + 1e-14) else c[i] + t
    c[j] = lower[j] if room_j <= t * (1 + 1e-14) else c[j] - t
    for k in range(len(g)):
        g[k] -= t * (np.float64(K[i, k]) - K[j, k])


@compiled
def curvature(K_ii: float, K_jj: float, K_ij: float, epsilon: float) -> float:
    """η = K_ii + K_jj − 2K_ij. If that is not positive, a tiny value sends the step to the box's edge."""
    return max(K_ii + K_jj - 2.0 * K_ij, epsilon * abs(K_ii + K_jj) + 1e-200)


@compiled
def _barrier(value: float, bound: float) -> float:
    """Infinite at the bound: subtracting it rules a variable out without a branch."""
    return np.inf if value == bound else 0.0


@compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts like `value` and ends in `index`: its max vectorises, and argmax does not."""
    bits = np.float64(value).view(np.int64)
    bits ^= (bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF  # negative floats sort backwards
    return int((bits | INDEX_BITS) - index)  # of equal values the first wins
