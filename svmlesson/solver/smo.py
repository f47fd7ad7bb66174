"""Sequential minimal optimisation: choose a pair, move it as far as helps, repeat.

`@compiled` turns a function into machine code. The loops over k have no branches, so that the processor
can treat several entries with one instruction; the helpers at the foot of the file make that possible.
"""

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson._internal.compiling import compiled

ROUNDING = 1e-14  # the relative error of a step's length, after some dozens of roundings
TINY = 1e-200  # positive, and large enough to divide by
INDEX_BITS = 0xFFFF  # the part of an integer that `_ranked` keeps for an index, so n ≤ 65,536: a K of 34 GB


@compiled
def smo(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, goal: float, max_steps: int
) -> tuple[int, int, int]:
    """Update c and g in place until the violation is at most `goal`, or for `max_steps` steps.

    In a fit the arrays are one block's, and the goal is that round's tolerance. Returns the number of steps
    and, for `smo_steps` to show, the last pair that moved.
    """
    n = len(c)
    precision = float(np.finfo(K.dtype).eps)  # the relative rounding error of K's entries
    diagonal = np.empty(n)
    no_rise = np.empty(n)  # ∞ where c_k cannot rise, and 0 where it can
    no_fall = np.empty(n)
    for k in range(n):
        diagonal[k] = K[k, k]
        no_rise[k] = _infinite_at_wall(c[k], upper[k])
        no_fall[k] = _infinite_at_wall(c[k], lower[k])

    last_i = last_j = 0
    for step in range(max_steps):
        i, j, violation = select_pair(K, diagonal, g, no_rise, no_fall, precision)
        if violation <= goal:
            return step, last_i, last_j
        eta = curvature(diagonal[i], diagonal[j], K[i, j], precision)
        update_pair(K, g, c, lower, upper, i, j, eta)
        for k in (i, j):
            no_rise[k] = _infinite_at_wall(c[k], upper[k])
            no_fall[k] = _infinite_at_wall(c[k], lower[k])
        last_i, last_j = i, j
    return max_steps, last_i, last_j


@compiled
def select_pair(
    K: Floats, diagonal: Floats, g: Floats, no_rise: Floats, no_fall: Floats, precision: float
) -> tuple[int, int, float]:
    """The second-order rule (Fan, Chen and Lin 2005). Returns i, j and the violation."""
    # i has the largest g of those that can rise.
    largest_g = _ranked(-np.inf, 0)
    for k in range(len(g)):
        largest_g = max(largest_g, _ranked(g[k] - no_rise[k], k))
    i = _index_of(largest_g)
    g_i = g[i] - no_rise[i]  # −∞ if none can rise
    K_ii = diagonal[i]

    # j has the largest gain, (g_i − g_j)²/η, of those that can fall.
    largest_gain = _ranked(0.0, 0)
    violation = 0.0
    for k in range(len(g)):
        slope = max(g_i - g[k] - no_fall[k], 0.0)  # g_i − g_k, or 0 if k cannot fall or would not gain
        eta = curvature(K_ii, diagonal[k], K[i, k], precision)
        largest_gain = max(largest_gain, _ranked(slope * slope / eta, k))
        violation = _larger(violation, slope)
    return i, _index_of(largest_gain), violation


@compiled
def update_pair(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, i: int, j: int, eta: float
) -> None:
    """Add t to c_i, take it from c_j, and update g."""
    # t = min((g_i − g_j)/η, U_i − c_i, c_j − L_j)
    room_i = upper[i] - c[i]
    room_j = c[j] - lower[j]
    t = min((g[i] - g[j]) / eta, room_i, room_j)

    # A coefficient within rounding of its wall lands on it, or it would pass for a free support vector.
    reach = t * (1 + ROUNDING)
    c[i] = upper[i] if room_i <= reach else c[i] + t
    c[j] = lower[j] if room_j <= reach else c[j] - t

    # g ← g − t (K_i − K_j)
    for k in range(len(g)):
        g[k] -= t * (np.float64(K[i, k]) - K[j, k])


@compiled
def curvature(K_ii: float, K_jj: float, K_ij: float, precision: float) -> float:
    """η = K_ii + K_jj − 2K_ij. It is kept above its own rounding error, so that the step stays finite."""
    rounding_error = precision * abs(K_ii + K_jj)
    return max(K_ii + K_jj - 2.0 * K_ij, rounding_error + TINY)


# Numba can take the maximum of several integers with one instruction, but not that of several floats,
# nor an argmax. So these helpers read the bits of a positive float as an integer, which sorts the same way.


@compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts like `value`, to its first 11 digits, and carries `index` in its last bits."""
    bits = np.float64(value).view(np.int64)
    bits ^= (bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF  # negative floats sort backwards, so flip theirs
    return int((bits | INDEX_BITS) - index)  # of equal values, the first wins


@compiled
def _index_of(ranked: int) -> int:
    """The index that `_ranked` was given."""
    return ~ranked & INDEX_BITS


@compiled
def _larger(a: float, b: float) -> float:
    """max(a, b), for numbers that are not negative."""
    bits = max(int(np.float64(a).view(np.int64)), int(np.float64(b).view(np.int64)))
    return np.int64(bits).view(np.float64)


@compiled
def _infinite_at_wall(value: float, wall: float) -> float:
    """Subtracting this rules a variable out with no branch."""
    return np.inf if value == wall else 0.0
