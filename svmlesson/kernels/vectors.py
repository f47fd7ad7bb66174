"""Lesson 05's three kernels, and lesson 06's sigmoid.

Each formula is in the method `blocks`. A solver needs only parts of the matrix k(X, Z), so that returns a
function, which computes the part with the rows and columns asked for. `dtype` is its precision.
PSD, positive semi-definite, is lesson 06's test of whether a formula is a true kernel.
"""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from svmlesson._internal.arrays import Blocks, Floats, Samples
from svmlesson._internal.parameters import check_finite_number, check_positive
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.distances import scaled_squared_distances
from svmlesson.kernels.geometry import total_variance
from svmlesson.kernels.gram import check_finite
from svmlesson.kernels.products import inner_products
from svmlesson.kernels.tiles import entrywise, power


class Linear(Kernel):
    """k(x, z) = xᵀz. It has no parameters.

    Examples
    --------
    >>> Linear()([[1, 2]], [[3, 4]])
    array([[11.]])
    """

    always_psd = True
    origin_free = True  # moving the origin changes only b

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        # xᵀz
        return inner_products(X, Z, dtype)


class Polynomial(Kernel):
    """k(x, z) = (scale · xᵀz + offset)^degree.

    Parameters
    ----------
    degree : int
        The highest degree of the monomials in φ.
    offset : float
        It weighs the lower degrees. The kernel is PSD when it is not negative.
    scale : float
        A positive factor on xᵀz.

    Examples
    --------
    >>> Polynomial(degree=2)([[1, 2]], [[3, 4]])
    array([[144.]])
    """

    def __init__(self, degree: int = 3, offset: float = 1.0, scale: float = 1.0) -> None:
        self.degree = degree
        self.offset = offset
        self.scale = scale
        self._check_parameters()

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        # (scale · xᵀz + offset)^degree
        base = inner_products(X, Z, dtype, scale=self.scale, offset=self.offset)
        return power(base, self.degree)

    @property
    def always_psd(self) -> bool:
        return self.offset >= 0

    @property
    def origin_free(self) -> bool:
        return self.degree == 1

    def _check_parameters(self) -> None:
        _check_scale_and_offset(self.scale, self.offset)
        if not isinstance(self.degree, Real) or self.degree < 1 or self.degree % 1 != 0:
            raise ValueError(f"degree must be a whole number of 1 or more, not {self.degree!r}.")


class RBF(Kernel):
    """The Gaussian kernel, k(x, z) = exp(−‖x − z‖²/(2σ²)) = exp(−γ‖x − z‖²).

    Parameters
    ----------
    sigma : float, optional
        The width σ. By default γ = 1/Σ_j Var(x_j), over the training samples, which in ``k(X, Z)`` are Z.

    Examples
    --------
    >>> RBF(sigma=1.0)([[0.0]], [[0.0], [1.0]]).round(4)
    array([[1.    , 0.6065]])
    """

    always_psd = True
    shift_invariant = True  # it depends only on x − z

    def __init__(self, sigma: float | None = None) -> None:
        self.sigma = sigma
        self._check_parameters()

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        # exp(−γ‖x − z‖²)
        exponent = scaled_squared_distances(X, Z, dtype, scale=-self.gamma)
        return entrywise(np.exp, exponent)

    def diagonal(self, X: Any) -> Floats:
        # k(x, x) = exp(0)
        return np.ones(self.check(X).shape[0])

    @property
    def gamma(self) -> float:
        """γ = 1/(2σ²)."""
        if self.sigma is None:
            raise AttributeError(
                "RBF() takes its width from the data. Read the fitted model's kernel_.gamma."
            )
        return 0.5 / self.sigma / self.sigma

    @classmethod
    def from_gamma(cls, gamma: float) -> "RBF":
        """The same kernel, named by γ = 1/(2σ²)."""
        check_positive("gamma", gamma)
        return cls(math.sqrt(0.5 / gamma))

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        """The kernel with its width settled: the given one, or else one that suits these samples."""
        if self.sigma is not None:
            return RBF(self.sigma)
        # 2σ² = Σ_j Var(x_j)
        variance = check_finite(np.array(total_variance(X, weights)))
        return RBF(math.sqrt(variance / 2) if variance > 0 else 1.0)

    def _check_parameters(self) -> None:
        if self.sigma is not None:
            check_positive("sigma", self.sigma)


class Sigmoid(Kernel):
    """k(x, z) = tanh(scale · xᵀz + offset). It is not PSD in general.

    Parameters
    ----------
    scale : float
        A positive factor on xᵀz.
    offset : float
        Any finite number.

    Examples
    --------
    >>> Sigmoid(scale=0.1)([[1, 2]], [[3, 4]]).round(4)
    array([[0.8005]])
    """

    def __init__(self, scale: float = 1.0, offset: float = 0.0) -> None:
        self.scale = scale
        self.offset = offset
        self._check_parameters()

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        # tanh(scale · xᵀz + offset)
        argument = inner_products(X, Z, dtype, scale=self.scale, offset=self.offset)
        return entrywise(np.tanh, argument)

    def _check_parameters(self) -> None:
        _check_scale_and_offset(self.scale, self.offset)


def _check_scale_and_offset(scale: float, offset: float) -> None:
    check_positive("scale (scikit-learn's gamma)", scale)
    check_finite_number("offset (scikit-learn's coef0)", offset)
