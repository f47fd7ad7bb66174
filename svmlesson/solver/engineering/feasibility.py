"""Repair Σc after a method that keeps it only approximately."""

import numpy as np

from svmlesson._internal.arrays import EPSILON, Floats

ROUNDING = 4 * EPSILON  # of Σ|c|; an error this small is not worth taking a variable off its wall


def rebalanced(c: Floats, total: float, lower: Floats, upper: Floats) -> Floats:
    """c with Σc = total. The free variables share the change if they have room, or else a few others do."""
    excess = c.sum() - total
    free_room = np.minimum(c - lower, upper - c)
    if free_room.sum() > abs(excess):
        return np.clip(c - excess * free_room / free_room.sum(), lower, upper)
    if abs(excess) <= ROUNDING * np.abs(c).sum():
        return c
    # Each variable in turn goes as far as is still needed.
    wall = lower if excess > 0 else upper
    room = np.abs(wall - c)
    needed = np.maximum(abs(excess) - (np.cumsum(room) - room), 0)
    return np.where(needed >= room, wall, c - np.sign(excess) * needed)
