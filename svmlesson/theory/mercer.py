"""A kernel's spectrum: a witness that it is not PSD, and the terms of Mercer's series."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats, column_and_row

GramFunction = Callable[[Floats, Floats], Floats]

# Relative to the matrix's size. Rounding errors are near 1e-16, so anything past this is real.
ROUNDING = 1e-10


def witness(K: ArrayLike) -> Floats | None:
    """The unit vector c that makes cᵀKc most negative, or None if K is PSD to within rounding.

    Parameters
    ----------
    K : symmetric array of shape (n, n)

    Returns
    -------
    ndarray of shape (n,), or None

    Examples
    --------
    >>> witness([[1, 2], [2, 1]]).round(3)
    array([ 0.707, -0.707])
    >>> witness([[2, -1], [-1, 2]]) is None
    True
    """
    values, vectors = _spectrum(K)
    return vectors[:, -1] if values[-1] < -ROUNDING * abs(values).max() else None


def eigenfunctions(k: GramFunction, X: ArrayLike) -> tuple[Floats, Floats]:
    """Solve ∫ k(x, z) ψ(z) dμ(z) = λ ψ(x), where μ puts a weight of 1/n on each row of X.

    Parameters
    ----------
    k : function
        k(X, Z) is the matrix of kernel values between the rows of X and those of Z.
    X : array of shape (n, d)

    Returns
    -------
    lam : ndarray of shape (n,)
        The eigenvalues, largest first.
    psi : ndarray of shape (n, n)
        Column j holds ψ_j at the rows of X. Its mean square is 1, and it does not begin below zero.

    Examples
    --------
    >>> eigenfunctions(minimum, midpoints(400))[0][:2].round(4)
    array([0.4053, 0.045 ])
    """
    X = np.asarray(X, dtype=float)
    values, vectors = _spectrum(k(X, X))
    return values / len(X), vectors * np.sqrt(len(X))


def midpoints(n: int) -> Floats:
    """The middles of n equal parts of [0, 1], as a column.

    Parameters
    ----------
    n : int

    Returns
    -------
    ndarray of shape (n, 1)

    Examples
    --------
    >>> midpoints(2).tolist()
    [[0.25], [0.75]]
    """
    return (np.arange(n)[:, None] + 0.5) / n


def minimum(X: Floats, Z: Floats) -> Floats:
    """k(x, z) = min(x, z), for columns of numbers. It is PSD where they are not negative.

    Parameters
    ----------
    X, Z : arrays of shapes (n, 1) and (m, 1)

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> minimum([[1], [3]], [[2]]).tolist()
    [[1], [2]]
    """
    return np.minimum(*column_and_row(X, Z))


def box(X: Floats, Z: Floats, width: float = 1.0) -> Floats:
    """1 if |x − z| ≤ width and otherwise 0, for columns of numbers. It is not PSD.

    Parameters
    ----------
    X, Z : arrays of shapes (n, 1) and (m, 1)
    width : float

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> box([[0]], [[1], [2]])
    array([[1., 0.]])
    """
    return (abs(np.subtract(*column_and_row(X, Z))) <= width).astype(float)


def tent(X: Floats, Z: Floats, width: float = 1.0) -> Floats:
    """k(x, z) = (1 − |x − z|/width)₊, for columns of numbers. It is PSD.

    Parameters
    ----------
    X, Z : arrays of shapes (n, 1) and (m, 1)
    width : float

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> tent([[0]], [[1], [2]], width=2)
    array([[0.5, 0. ]])
    """
    return np.maximum(1 - abs(np.subtract(*column_and_row(X, Z))) / width, 0)


def _spectrum(K: ArrayLike) -> tuple[Floats, Floats]:
    """Eigenvalues from largest to smallest, and unit eigenvectors that do not begin below zero."""
    K = np.asarray(K, dtype=float)
    if K.ndim != 2 or K.shape[0] != K.shape[1] or K.size == 0 or not np.isfinite(K).all():
        raise ValueError(
            f"K must be a square matrix of finite numbers, such as k(X, X); its shape is {K.shape}."
        )
    if abs(K - K.T).max() > ROUNDING * abs(K).max():  # eigh would read one triangle and say nothing
        raise ValueError("K is not symmetric, so it is no Gram matrix. A kernel needs k(x, z) = k(z, x).")
    values, vectors = np.linalg.eigh(K)
    return values[::-1], (vectors * np.where(vectors[0] < 0, -1, 1))[:, ::-1]
