"""The four classic kernels on vectors."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Index, Samples, spans
from svmlesson._internal.parameters import check_positive
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.geometry import inner_products, middle, shifted, squared_norms, total_variance
from svmlesson.kernels.matrices import check_finite


class Linear(Kernel):
    """k(x, z) = xᵀz."""

    @property
    def origin_free(self) -> bool:
        return True

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        return inner_products(X, Z, dtype)

    def magnitude(self, X: Samples) -> float:
        return float(squared_norms(X).max())


class Polynomial(Kernel):
    """k(x, z) = (scale · xᵀz + offset)^degree. It is PSD when the offset is not negative.

    Examples
    --------
    >>> Polynomial(degree=2)([[1, 2]], [[3, 4]])
    array([[144.]])
    """

    def __init__(self, degree: int = 3, offset: float = 1.0, scale: float = 1.0) -> None:
        self.degree, self.offset, self.scale = degree, offset, scale
        _check_affine(scale, offset)
        if not isinstance(degree, Real) or degree < 1 or degree % 1 != 0:
            raise ValueError(f"degree must be a whole number of 1 or more, not {degree!r}.")

    @property
    def always_psd(self) -> bool:
        return self.offset >= 0

    @property
    def origin_free(self) -> bool:
        return self.degree == 1

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        return Polynomial(self.degree, self.offset, self.scale)

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        affine = inner_products(X, Z, dtype, self.scale, self.offset)

        def block(rows: Index, columns: Index) -> Floats:
            K = base = affine(rows, columns)
            for bit in f"{int(self.degree):b}"[1:]:  # repeated squaring is far quicker than np.power
                K = K * K
                if bit == "1":
                    K *= base
            return K

        return block

    def magnitude(self, X: Samples) -> float:
        return float(self.degree * (self.scale * squared_norms(X).max() + abs(self.offset)) ** self.degree)


class RBF(Kernel):
    """The Gaussian kernel, k(x, z) = exp(−‖x − z‖²/(2σ²)) = exp(−γ‖x − z‖²).

    With no `sigma`, γ = 1/Σ_j Var(x_j) over the training samples, which in ``k(X, Z)`` are Z.

    Examples
    --------
    >>> RBF(sigma=1.0)([[0.0]], [[0.0], [1.0]]).round(4)
    array([[1.    , 0.6065]])
    """

    def __init__(self, sigma: float | None = None) -> None:
        self.sigma = sigma
        if sigma is not None:
            check_positive("sigma", sigma)

    @classmethod
    def from_gamma(cls, gamma: float) -> "RBF":
        """The same kernel, named by γ = 1/(2σ²)."""
        check_positive("gamma", gamma)
        return cls(math.sqrt(0.5 / gamma))

    @property
    def gamma(self) -> float:
        """γ = 1/(2σ²)."""
        if self.sigma is None:
            raise AttributeError(
                "RBF() takes its width from the data. Read the fitted model's kernel_.gamma."
            )
        return 0.5 / self.sigma / self.sigma

    @property
    def shift_invariant(self) -> bool:
        return True

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        if self.sigma is not None:
            return RBF(self.sigma)
        variance = check_finite(np.array(total_variance(X, weights)))
        return RBF(math.sqrt(variance / 2) if variance > 0 else 1.0)

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        # −γ‖x − z‖² = 2γ xᵀz − γ‖x‖² − γ‖z‖². The terms cancel, so keep them small: work from the middle.
        origin, gamma = middle(Z), self.gamma
        B = shifted(Z, origin)
        A = B if X is Z else shifted(X, origin)
        v = -gamma * squared_norms(B)
        u = v if X is Z else -gamma * squared_norms(A)
        exponents = inner_products(A, B, dtype, 2 * gamma, u, v)
        reach = -max(u.min(), v.min())

        def block(rows: Index, columns: Index) -> Floats:
            E = exponents(rows, columns)
            if reach > 1e3 and E.dtype == np.float64:  # digits were lost: measure the near pairs directly
                near = np.nonzero(~(E + 1e-12 * reach < -40))
                E[near] = -gamma * _squared_distances(X[rows], Z[columns], *near)
            return np.exp(E, out=E)

        return block

    def diagonal(self, X: Any) -> Floats:
        return np.ones(self.check(X).shape[0])

    def magnitude(self, X: Samples) -> float:
        return float(1 + self.gamma * squared_norms(shifted(X, middle(X))).max())


class Sigmoid(Kernel):
    """k(x, z) = tanh(scale · xᵀz + offset). It is not PSD in general."""

    def __init__(self, scale: float = 1.0, offset: float = 0.0) -> None:
        self.scale, self.offset = scale, offset
        _check_affine(scale, offset)

    @property
    def always_psd(self) -> bool:
        return False

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        return Sigmoid(self.scale, self.offset)

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        affine = inner_products(X, Z, dtype, self.scale, self.offset)
        return lambda rows, columns: np.tanh(K := affine(rows, columns), out=K)

    def magnitude(self, X: Samples) -> float:
        return float(self.scale * squared_norms(X).max() + abs(self.offset))


def _check_affine(scale: float, offset: float) -> None:
    check_positive("scale (scikit-learn's gamma)", scale)
    if not isinstance(offset, Real) or not math.isfinite(offset):
        raise ValueError(f"offset (scikit-learn's coef0) must be a finite number, not {offset!r}.")


def _squared_distances(X: Samples, Z: Samples, i: np.ndarray, j: np.ndarray) -> Floats:
    """‖X[i] − Z[j]‖², pair by pair."""
    if sparse.issparse(X) or sparse.issparse(Z):
        X, Z = sparse.csr_array(X), sparse.csr_array(Z)
    return np.concatenate([squared_norms(X[i[span]] - Z[j[span]]) for span in spans(len(i), 4096)])
