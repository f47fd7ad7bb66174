"""Repair Σc after a method that keeps it only approximately."""

import numpy as np

from svmlesson._internal.arrays import EPSILON, Floats


def rebalanced(c: Floats, total: float, lower: Floats, upper: Floats) -> Floats:
    """c with Σc = total. The free variables move if they have the room, and otherwise all do."""
    excess = c.sum() - total
    room = np.minimum(c - lower, upper - c)
    if room.sum() < abs(excess):
        if abs(excess) <= 4 * EPSILON * np.abs(c).sum():  # not worth taking every variable off its wall
            return c
        room = c - lower if excess > 0 else upper - c
    if not room.any():
        return c
    return np.clip(c - excess * room / room.sum(), lower, upper)
