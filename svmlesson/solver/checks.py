"""What is checked before a solve, and what the user is told after one."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson.solver.problem import Solution
from svmlesson.solver.rows import Rows, StoredRows


class IndefiniteKernelWarning(UserWarning):
    """The kernel is not positive semi-definite on the training data."""


def check_limits(tol: float, max_iter: int | None) -> float:
    """Check the stopping rules. Returns the most pair updates allowed."""
    check_positive("tol", tol)
    if max_iter is None or max_iter == -1:
        return math.inf
    check_whole("max_iter, unless -1 for no limit,", max_iter)
    return max_iter


def check_gram(K: Any) -> StoredRows:
    """Refuse what cannot be a Gram matrix."""
    K = np.ascontiguousarray(K.toarray() if sparse.issparse(K) else K, dtype=np.float64)
    if K.ndim != 2 or K.shape[0] != K.shape[1] or K.size == 0:
        raise ValueError(f"A precomputed Gram matrix must be square, not of shape {K.shape}. Pass k(X, X).")
    # Kv and Kᵀv, for an irregular v, show any NaN or asymmetry far sooner than reading down the columns does.
    v, diagonal = 2 + np.sin(np.arange(len(K)) ** 2), float(np.abs(K.diagonal()).max())
    with np.errstate(over="ignore", invalid="ignore"):
        across, down = K @ v, v @ K
    if not np.isfinite(across).all():
        raise ValueError("The Gram matrix contains NaN or infinity. Check the data, or scale the features.")
    largest = max(diagonal, np.abs(across).max() / (3 * len(K)))  # exact if K is PSD
    if np.abs(across - down).max() > 3e-6 * largest * math.sqrt(len(K)):
        raise ValueError(
            "The Gram matrix is not symmetric. Pass k(X, X), with the same samples on both sides."
        )
    if largest > 0 and diagonal <= 1e-6 * largest and K.min() >= 0:
        raise ValueError(
            "This looks like a distance matrix, not a Gram matrix: its diagonal is zero. "
            "Turn distances into similarities, for example with np.exp(-D**2 / (2 * sigma**2))."
        )
    return StoredRows(K, float(largest))


def is_indefinite(rows: Rows, c: Floats) -> bool:
    """Try a Cholesky factorisation on the support vectors and a few more. It refutes PSD, never proves it."""
    count = min(max(np.count_nonzero(c), 48), 512)
    K = rows.block(np.argsort(c == 0, kind="stable")[:count])
    return not is_psd(K, 1e-5 * rows.largest + 10 * rows.error)  # forgive rounding, even float32's


def is_psd(K: Floats, slack: float) -> bool:
    """Whether no eigenvalue is below −slack: whether K + slack · I has a Cholesky factor."""
    lifted = K.astype(np.float64)
    lifted.flat[:: len(K) + 1] += slack + 1e-300
    try:
        np.linalg.cholesky(lifted)
    except np.linalg.LinAlgError:
        return False
    return True


def warn_of_shortfall(
    solutions: Sequence[Solution], indefinite: bool, tol: float, max_iter: float, depth: int = 1
) -> None:
    """Say so if any solution is not proved optimal. The user's own code is `depth` calls above the caller."""
    if indefinite:
        warnings.warn(
            "The kernel is not positive semi-definite (PSD) on these data, so the result is a stationary "
            "point that may not be the optimum. Change its parameters, or use a PSD kernel such as RBF.",
            IndefiniteKernelWarning,
            stacklevel=2 + depth,
        )
    if unfinished := [solution for solution in solutions if not solution.converged]:
        worst = max(unfinished, key=lambda solution: solution.duality_gap)
        cure = (
            "Raise max_iter, or scale"
            if worst.n_iter >= max_iter
            else "The problem is ill-conditioned: scale"
        )
        warnings.warn(
            f"The solver stopped after {worst.n_iter:,} steps at a relative duality gap of "
            f"{worst.duality_gap:.2g} and a KKT violation of {worst.violation:.2g}, short of tol={tol:g}. "
            f"{cure} the features (StandardScaler) or lower C.",
            ConvergenceWarning,
            stacklevel=2 + depth,
        )
