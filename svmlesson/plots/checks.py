"""Checks that data can be drawn in the plane."""

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats


def check_two_columns(X: ArrayLike | None) -> Floats:
    """Return X as a float array of shape (n, 2), or raise ValueError."""
    X = np.asarray(X, dtype=float)
    if X.shape[1:] != (2,):
        raise ValueError(f"X must have two columns, not the shape {X.shape}. Choose two, as in X[:, :2].")
    return X


def check_labelled(X: ArrayLike | None, y: ArrayLike | None) -> tuple[Floats, Floats]:
    """Return X of shape (n, 2) and its n labels of ±1 as arrays, or raise ValueError."""
    X = check_two_columns(X)
    y = np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"y must hold +1 or −1 for each of the {len(X)} rows of X; its shape is {y.shape}.")
    if not np.isin(y, (1, -1)).all():
        raise ValueError("Labels must be +1 or −1. Convert them with np.where(y == positive_class, 1, -1).")
    return X, y
