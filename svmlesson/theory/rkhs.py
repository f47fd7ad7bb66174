"""Penalised least squares over a space of functions, made finite by the representer theorem."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats, column_and_row
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson._internal.parameters import check_positive
from svmlesson.theory.mercer import GramFunction


class Fit(NamedTuple):
    """A fitted function f, the coefficients c of its kernel terms, and its penalty cᵀKc."""

    f: Callable[[Floats], Floats]
    c: Floats
    penalty: float


def kernel_ridge(k: GramFunction, X: ArrayLike, y: ArrayLike, lam: float) -> Fit:
    """Minimise Σ (y_i − f(x_i))² + λ‖f‖² over the RKHS of k.

    Examples
    --------
    >>> from svmlesson.kernels import Linear
    >>> kernel_ridge(Linear(), [[1.0]], [4.0], lam=1).c
    array([2.])
    """
    X, y = _checked(X, y, lam)
    return _solve(k, X, y, lam, free=lambda Z: Z[:, :0])


def smoothing_spline(X: ArrayLike, y: ArrayLike, lam: float) -> Fit:
    """Minimise Σ (y_i − f(x_i))² + λ ∫ f″². X is one column, in any order and with any repeats."""
    X, y = _checked(X, y, lam)
    if X.shape[1] != 1 or np.ptp(X) == 0:
        raise ValueError("A spline needs X to be one column that holds at least two different values.")
    start = X.min()

    def k(A: Floats, B: Floats) -> Floats:
        # To the left of the data every kernel term is zero, and f is its straight line.
        return spline_kernel(np.maximum(A - start, 0), B - start)

    return _solve(k, X, y, lam, free=lambda Z: np.column_stack([np.ones(len(Z)), Z - start]))


def spline_kernel(X: Floats, Z: Floats) -> Floats:
    """k(x, z) = ∫ (x − u)₊ (z − u)₊ du over u ≥ 0, for columns of numbers that are not negative."""
    pairs = column_and_row(X, Z)
    m, M = np.minimum(*pairs), np.maximum(*pairs)
    return m**2 * (3 * M - m) / 6


def _solve(k: GramFunction, X: Floats, y: Floats, lam: float, free: Callable[[Floats], Floats]) -> Fit:
    """(K + λI)c + Tβ = y and Tᵀc = 0, where T = free(X) holds the functions that carry no penalty."""
    K, T = k(X, X), free(X)
    n, m = T.shape
    system = np.block([[K + lam * np.eye(n), T], [T.T, np.zeros((m, m))]])
    c, beta = np.split(np.linalg.solve(system, np.concatenate([y, np.zeros(m)])), [n])

    def f(Z: Floats) -> Floats:
        Z = np.asarray(Z, dtype=float)
        if Z.shape[1:] != X.shape[1:]:
            raise ValueError(f"Give f one point in each row: shape (m, {X.shape[1]}), not {Z.shape}.")
        return k(Z, X) @ c + free(Z) @ beta

    return Fit(f, c, max(float(c @ K @ c), 0.0))


def _checked(X: ArrayLike, y: ArrayLike, lam: float) -> tuple[Floats, Floats]:
    check_positive("lam", lam)
    X, y = np.array(X, dtype=float), np.asarray(y, dtype=float)
    if X.ndim != 2 or X.size == 0 or y.shape != X.shape[:1]:
        raise ValueError(f"X needs shape (n, d) and y shape (n,), not {X.shape} and {y.shape}.")
    if not (np.isfinite(X).all() and np.isfinite(y).all()):
        raise ValueError("X or y holds NaN or infinity. Leave those rows out.")
    check_fits_in_memory(len(X), len(X), copies=4)
    return X, y
