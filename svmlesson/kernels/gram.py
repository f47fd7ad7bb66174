"""Checks on Gram matrices."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from svmlesson._internal.arrays import Floats

FLOAT32_ROUNDING = 1e-6  # of the largest entry; a user's matrix may have been computed in single precision


class IndefiniteKernelWarning(UserWarning):
    """The kernel is not positive semi-definite on the training data.

    Examples
    --------
    >>> import warnings
    >>> from svmlesson import SVC
    >>> with warnings.catch_warnings(action="ignore", category=IndefiniteKernelWarning):
    ...     svm = SVC(kernel="sigmoid", gamma=0.8).fit([[1], [2], [3], [4]], [0, 0, 1, 1])
    """


def check_finite(K: Floats) -> Floats:
    """Return kernel values unchanged, unless they have overflowed."""
    if not np.isfinite(K).all():
        raise ValueError(
            "The kernel's values overflow float64 or are NaN on these data. "
            "Scale the features, or lower the degree."
        )
    return K


def check_gram(K: Any) -> Floats:
    """K as a float64 array, unless it cannot be a Gram matrix."""
    K = np.ascontiguousarray(K.toarray() if sparse.issparse(K) else K, dtype=np.float64)
    if K.ndim != 2 or K.shape[0] != K.shape[1] or K.size == 0:
        raise ValueError(f"A precomputed Gram matrix must be square, not of shape {K.shape}. Pass k(X, X).")
    n = len(K)
    # Kv and Kᵀv, for an irregular v, show any NaN or asymmetry far sooner than reading down the columns does.
    v = _irregular(n)
    with np.errstate(over="ignore", invalid="ignore"):
        across = K @ v
        down = v @ K
    if not np.isfinite(across).all():
        raise ValueError("The Gram matrix contains NaN or infinity. Check the data, or scale the features.")
    diagonal = np.abs(K.diagonal()).max()
    largest = max(diagonal, np.abs(across).max() / n)  # the largest entry, if K is PSD
    if np.abs(across - down).max() > FLOAT32_ROUNDING * largest * math.sqrt(n):
        raise ValueError(
            "The Gram matrix is not symmetric. Pass k(X, X), with the same samples on both sides."
        )
    if diagonal < FLOAT32_ROUNDING * largest and K.min() >= 0:
        raise ValueError(
            "This looks like a distance matrix, not a Gram matrix: its diagonal is zero. "
            "Turn distances into similarities, for example with np.exp(-D**2 / (2 * sigma**2))."
        )
    return K


@lru_cache(1)
def _irregular(n: int) -> Floats:
    """Numbers from 1/3 to 1 that follow no pattern."""
    return (2 + np.sin(np.arange(n) ** 2)) / 3


def is_psd(K: Floats, slack: float) -> bool:
    """Whether no eigenvalue is below −slack: whether K + slack · I has a Cholesky factor."""
    lifted = K.astype(np.float64)
    lifted.flat[:: len(K) + 1] += slack + np.finfo(float).tiny
    try:
        np.linalg.cholesky(lifted)
    except np.linalg.LinAlgError:
        return False
    return True
