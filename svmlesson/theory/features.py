"""Explicit feature maps: the coordinates that the polynomial and Gaussian kernels never compute."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive, check_whole

MOST_NUMBERS = 10**8  # 800 MB
HIGHEST_DEGREE = 200


def polynomial_dimension(d: int, degree: int, *, homogeneous: bool = False) -> int:
    """How many monomials in d variables have at most this degree or, if `homogeneous`, exactly it.

    Parameters
    ----------
    d, degree : int
    homogeneous : bool
        Count for the kernel (xᵀz)^degree, which has no offset.

    Examples
    --------
    >>> polynomial_dimension(900, 2), polynomial_dimension(900, 2, homogeneous=True)
    (406351, 405450)
    """
    check_whole("d", d)
    check_whole("degree", degree, least=0)
    return math.comb(d + degree - homogeneous, degree)


def polynomial_features(X: ArrayLike, degree: int, offset: float = 1.0) -> Floats:
    """A feature map of k(x, z) = (xᵀz + offset)^degree.

    Parameters
    ----------
    X : array of shape (n, d)
    degree : int
        From 1 to 200.
    offset : float
        0 for the homogeneous kernel. A negative offset has no real feature map.

    Returns
    -------
    ndarray of shape (n, dimension)
        The monomials of (√offset, x), or of x if the offset is 0, in dictionary order, each weighted by
        the root of its multinomial coefficient. A result of more than 10⁸ numbers is refused.

    Examples
    --------
    >>> polynomial_features([[1, 2]], degree=2, offset=0).round(3)
    array([[1.   , 2.828, 4.   ]])
    """
    X = np.asarray(check_array(X), dtype=np.float64)
    check_whole("degree", degree)
    check_positive("offset", offset, zero=True)
    _check_size(X, degree, homogeneous=offset == 0, kernel="Polynomial")
    if offset:
        X = np.column_stack([np.full(len(X), math.sqrt(offset)), X])
    with np.errstate(over="ignore", invalid="ignore"):
        layers = _monomials(X, np.ones(len(X)))
        for _ in range(degree):
            features = next(layers)
    if not np.isfinite(features).all():
        raise ValueError(f"Monomials of degree {degree} overflow. Scale X down, or lower the degree.")
    return features


def gaussian_features(X: ArrayLike, sigma: float, terms: int) -> Floats:
    """The start of the infinite feature map of k(x, z) = exp(−‖x − z‖²/(2σ²)).

    Parameters
    ----------
    X : array of shape (n, d)
    sigma : float
    terms : int
        How many terms of the series of exp(xᵀz/σ²) to keep, from 1 to 201. It takes well over ‖x‖²/σ²
        of them to come near k, so centre the data.

    Returns
    -------
    ndarray of shape (n, dimension)
        A feature for each monomial of degree below `terms`, lowest first. For d = 1, column j is
        exp(−x²/(2σ²)) (x/σ)^j/√j!. A result of more than 10⁸ numbers is refused.

    Examples
    --------
    >>> gaussian_features([[1.0]], sigma=1, terms=3).round(3)
    array([[0.607, 0.607, 0.429]])
    """
    X = np.asarray(check_array(X), dtype=np.float64)
    check_positive("sigma", sigma)
    check_whole("terms", terms)
    _check_size(X, terms - 1, homogeneous=False, kernel="RBF")
    envelope = np.exp(-((X / sigma) ** 2).sum(axis=1) / 2)
    layers = _monomials(X / sigma, envelope)
    return np.column_stack(
        [envelope, *(next(layers) * math.exp(-math.lgamma(j + 1) / 2) for j in range(1, terms))]
    )


def _monomials(X: Floats, factor: Floats) -> Iterator[Floats]:
    """The feature maps of (xᵀz)¹, (xᵀz)², … in turn, with each row multiplied by its `factor`."""
    d = X.shape[1]
    # For each monomial: its first variable, and that variable's power.
    layer, first, power, degree = factor[:, None] * X, np.arange(d), np.ones(d), 1
    while True:
        yield layer
        degree += 1
        # Put x_a in front of each monomial that has no earlier variable: every product arises once.
        starts = np.searchsorted(first, np.arange(d))
        parent = np.concatenate([np.arange(start, len(first)) for start in starts])
        front = np.repeat(np.arange(d), len(first) - starts)
        first, power = front, np.where(first[parent] == front, power[parent] + 1, 1)
        layer = layer[:, parent]
        layer *= X[:, front]
        layer *= np.sqrt(degree / power)  # the ratio of the new multinomial coefficient to the old


def _check_size(X: Floats, degree: int, homogeneous: bool, kernel: str) -> None:
    cure = f"Use the kernel {kernel}, which needs no features."
    if degree > HIGHEST_DEGREE:
        raise ValueError(f"Features are built up to degree {HIGHEST_DEGREE}, not {degree}. {cure}")
    n, d = X.shape
    dimension = polynomial_dimension(d, degree, homogeneous=homogeneous)
    if n * dimension > MOST_NUMBERS:
        raise ValueError(
            f"{n:,} samples with {dimension:,} features each exceed the limit of "
            f"{MOST_NUMBERS:,} numbers. {cure}"
        )
