"""Penalised least squares over a space of functions, made finite by the representer theorem."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats, column_and_row
from svmlesson._internal.factorising import check_can_factorise, factorising
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson._internal.parameters import check_positive
from svmlesson.theory.mercer import GramFunction


class Fit(NamedTuple):
    """The result of `kernel_ridge` or `smoothing_spline`.

    Attributes
    ----------
    f : function
        From points of shape (m, d) to fitted values of shape (m,).
    c : ndarray of shape (n,)
        The coefficients of its kernel terms.
    penalty : float
        cᵀKc.

    Examples
    --------
    >>> fit = kernel_ridge(np.inner, [[1.0]], [4.0], lam=1)
    >>> fit.f([[3.0]]), fit.penalty
    (array([6.]), 4.0)
    """

    f: Callable[[Floats], Floats]
    c: Floats
    penalty: float


def kernel_ridge(k: GramFunction, X: ArrayLike, y: ArrayLike, lam: float) -> Fit:
    """Minimise Σ (y_i − f(x_i))² + λ‖f‖² over the RKHS of k.

    Parameters
    ----------
    k : function
        k(X, Z) is the matrix of kernel values between the rows of X and those of Z.
    X : array of shape (n, d)
    y : array of shape (n,)
    lam : float
        The penalty's weight λ, above 0.

    Returns
    -------
    Fit

    Examples
    --------
    >>> from svmlesson.kernels import Linear
    >>> kernel_ridge(Linear(), [[1.0]], [4.0], lam=1).c
    array([2.])
    """
    X, y = _checked(X, y, lam)
    return _solve(k, X, y, lam, free=lambda Z: Z[:, :0])


def smoothing_spline(X: ArrayLike, y: ArrayLike, lam: float) -> Fit:
    """Minimise Σ (y_i − f(x_i))² + λ ∫ f″².

    Parameters
    ----------
    X : array of shape (n, 1)
        In any order and with any repeats.
    y : array of shape (n,)
    lam : float
        The penalty's weight λ, above 0.

    Returns
    -------
    Fit

    Examples
    --------
    >>> smoothing_spline([[0], [1], [2]], [1, 3, 5], lam=1).f([[3]]).round(6)  # a line has no penalty
    array([7.])
    """
    X, y = _checked(X, y, lam)
    if X.shape[1] != 1 or np.ptp(X) == 0:
        raise ValueError("A spline needs X to be one column that holds at least two different values.")
    start = X.min()

    def k(A: Floats, B: Floats) -> Floats:
        # To the left of the data every kernel term is zero, and f is its straight line.
        return spline_kernel(np.maximum(A - start, 0), B - start)

    return _solve(k, X, y, lam, free=lambda Z: np.column_stack([np.ones(len(Z)), Z - start]))


def spline_kernel(X: Floats, Z: Floats) -> Floats:
    """k(x, z) = ∫ (x − u)₊ (z − u)₊ du over u ≥ 0, for columns of numbers that are not negative.

    Parameters
    ----------
    X, Z : arrays of shapes (n, 1) and (m, 1)

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> spline_kernel([[3]], [[3], [4]])
    array([[ 9. , 13.5]])
    """
    pairs = column_and_row(X, Z)
    m, M = np.minimum(*pairs), np.maximum(*pairs)
    return m**2 * (3 * M - m) / 6


def _solve(k: GramFunction, X: Floats, y: Floats, lam: float, free: Callable[[Floats], Floats]) -> Fit:
    """(K + λI)c + Tβ = y and Tᵀc = 0, where T = free(X) holds the functions that carry no penalty."""
    K, T = k(X, X), free(X)
    n, m = T.shape
    system = np.block([[K + lam * np.eye(n), T], [T.T, np.zeros((m, m))]])
    right = np.concatenate([y, np.zeros(m)])
    c, beta = np.split(factorising(n, lambda: np.linalg.solve(system, right)), [n])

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
    check_can_factorise(len(X))
    return X, y
