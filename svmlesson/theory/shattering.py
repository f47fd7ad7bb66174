"""Which labellings of a set of points can a hyperplane produce? One linear programme for each."""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import orth
from scipy.optimize import linprog
from sklearn.utils import check_array

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.parameters import check_whole

MOST_POINTS = 14
"""Each further point doubles the work, so larger sets are refused."""


def labellings(n: int) -> Ints:
    """All 2ⁿ ways to label n points ±1, one in each row, counting in binary from all −1 to all +1.

    Parameters
    ----------
    n : int
        From 1 to 14.

    Returns
    -------
    ndarray of shape (2ⁿ, n)

    Examples
    --------
    >>> labellings(2).tolist()
    [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    """
    check_whole("n", n)
    if n > MOST_POINTS:
        raise ValueError(
            f"{n} points have 2^{n} labellings, and the limit is {MOST_POINTS} points. "
            "Use `shatters`, or `cover_count` for points in general position."
        )
    return np.array(list(itertools.product((-1, 1), repeat=n)))


def separable_labellings(X: ArrayLike, *, intercept: bool = True) -> NDArray[np.bool_]:
    """For each row y of ``labellings(len(X))``, whether some hyperplane has every y_i f(x_i) ≥ 1.

    Parameters
    ----------
    X : array of shape (n, d)
        At most 14 points.
    intercept : bool
        If False, the hyperplane must pass through the origin.

    Returns
    -------
    Boolean ndarray of shape (2ⁿ,)

    Examples
    --------
    >>> int(separable_labellings([[0, 0], [0, 1], [1, 0], [1, 1]]).sum())
    14
    """
    points = check_array(X, dtype=float)
    Y, basis = labellings(len(points)), _possible_scores(points, intercept)
    half = [_has_signs(basis, y) for y in Y[: len(Y) // 2]]
    return np.array(half + half[::-1])  # −f produces −y, which is as far from the end as y is from the start


def shatters(X: ArrayLike, *, intercept: bool = True) -> bool:
    """Whether hyperplanes produce every labelling: whether [X 1] has rank n. Any number of points will do.

    Parameters
    ----------
    X : array of shape (n, d)
    intercept : bool
        If False, the hyperplane must pass through the origin.

    Examples
    --------
    >>> shatters([[0, 0], [1, 0], [0, 1]]), shatters([[0, 0], [1, 1], [2, 2]])
    (True, False)
    """
    basis = _possible_scores(check_array(X, dtype=float), intercept)
    return basis.shape[0] == basis.shape[1]


def cover_count(n: int, d: int) -> int:
    """How many labellings of n points in general position in Rᵈ are separable (Cover, 1965).

    Parameters
    ----------
    n, d : int
        The number of points, and their dimension.

    Examples
    --------
    >>> cover_count(6, 3)
    52
    """
    check_whole("n", n)
    check_whole("d", d, least=0)
    return 2 * sum(math.comb(n - 1, j) for j in range(min(d + 1, n)))


def _possible_scores(X: Floats, intercept: bool) -> Floats:
    """An orthonormal basis of the vectors (f(x_1), …, f(x_n)), whatever the features' units and origin."""
    size = np.abs(X).max(axis=0)
    Z = np.column_stack([X / np.where(size > 0, size, 1), np.full(len(X), float(intercept))])
    return orth(Z)


def _has_signs(basis: Floats, y: Ints) -> bool:
    if basis.size == 0:
        return False
    found = linprog(np.zeros(basis.shape[1]), -y[:, None] * basis, -np.ones(len(y)), bounds=(None, None))
    if found.status not in (0, 2):  # neither feasible nor infeasible
        raise ArithmeticError(
            f"These points are too nearly degenerate to decide. Round them. {found.message}"
        )
    return bool(found.success)
