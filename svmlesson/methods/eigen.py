"""The eigenvalues λ and eigenvectors v of the centred Gram matrix K̃ = HKH, largest first."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh

from svmlesson._internal.arrays import Floats
from svmlesson._internal.warning import warn
from svmlesson.kernels.gram import IndefiniteKernelWarning, is_psd

FORGIVEN = 1e-6  # a negative eigenvalue of this share of ‖K‖ may be float32's rounding


def rounding_level(diagonal: Floats) -> float:
    """Below this, an eigenvalue of a Gram matrix with this diagonal cannot be told from 0."""
    return float(4 * len(diagonal) * np.finfo(float).eps * abs(diagonal).max())


def positive_part(eigenpairs: tuple[Floats, Floats], floor: float) -> tuple[Floats, Floats]:
    """The eigenpairs with λ above `floor`, largest first."""
    values, vectors = eigenpairs
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(values > floor)]
    return values[order], vectors[:, order]


def signs(columns: Floats) -> Floats:
    """±1 for each column, to make its largest entry positive. Of entries that nearly tie, the first."""
    size = abs(columns)
    largest = (size >= (1 - 1e-6) * size.max(axis=0)).argmax(axis=0)
    return np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def warn_indefinite() -> None:
    """Say that negative eigenvalues were dropped."""
    warn(
        "The kernel is not positive semi-definite (PSD) on these data, so only the positive part of its "
        "Gram matrix is used. To use all of it, choose a PSD kernel such as RBF.",
        IndefiniteKernelWarning,
    )


def wants_lanczos(n: int, count: int | None) -> bool:
    """A few eigenvectors of a large matrix are quicker found by repeated products with it."""
    return count is not None and n > 200 and count < n / 15


def centred_spectrum(K: Floats, count: int | None, *, psd: bool) -> tuple[Floats, Floats]:
    """Up to `count` positive eigenpairs of K̃. K is overwritten. Unless `psd` is known, it is checked."""
    n, floor = len(K), rounding_level(K.diagonal())
    if not (psd and wants_lanczos(n, count)):
        # K̃ = K − m1ᵀ − 1mᵀ + mean(m), for the means m of the rows
        size, means = float(np.linalg.norm(K)), K.mean(axis=0)
        K -= means
        K -= (means - means.mean())[:, None]
        if not psd and not is_psd(K, FORGIVEN * size):
            warn_indefinite()
    if not wants_lanczos(n, count):
        values, vectors = positive_part(np.linalg.eigh(K), floor)
        return values[:count], vectors[:, :count]

    def product(v: Floats) -> Floats:  # H K H v, reading only one triangle of K
        w = linalg.blas.dsymv(1.0, K.T, v - v.mean())
        return w - w.mean()

    start = np.random.default_rng(0).standard_normal(n)
    if np.linalg.norm(product(start)) <= floor:  # all samples are alike, and Lanczos cannot start
        return np.zeros(0), np.zeros((n, 0))
    operator = LinearOperator((n, n), product, dtype=float)
    return positive_part(eigsh(operator, count, which="LA", v0=start, tol=1e-12), floor)
