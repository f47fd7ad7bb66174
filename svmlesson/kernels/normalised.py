"""Any kernel as a cosine."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from svmlesson._internal.arrays import Blocks, Floats, Index, Samples
from svmlesson.kernels.base import Derived, Kernel
from svmlesson.kernels.gram import check_finite


class Normalised(Derived):
    """k(x, z)/√(k(x, x) k(z, z)), so that long strings and large trees do not outweigh small ones.

    A sample whose feature vector is zero has cosine 0 with every sample.

    Parameters
    ----------
    kernel : Kernel
        k, which must have k(x, x) ≥ 0.

    Examples
    --------
    >>> from svmlesson.kernels import Spectrum
    >>> Normalised(Spectrum(2))(["cat"], ["car", "cat"]).round(3)
    array([[0.5, 1. ]])
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        if not isinstance(kernel, Kernel):
            raise ValueError(f"Normalised takes a kernel object, such as Spectrum(3), not {kernel!r}.")

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        return Normalised(self.kernel.fitted_to(X, weights))

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        inner, u = self.kernel.blocks(X, Z), self._inverse_lengths(X)
        v = u if X is Z else self._inverse_lengths(Z)

        def block(rows: Index, columns: Index) -> Floats:
            return (u[rows, None] * inner(rows, columns) * v[columns]).astype(dtype, copy=False)

        return block

    def diagonal(self, X: Any) -> Floats:
        return (self._inverse_lengths(X) > 0).astype(float)

    def _inverse_lengths(self, X: Samples) -> Floats:
        squares = check_finite(self.kernel.diagonal(X))
        if (squares < 0).any():
            raise ValueError(f"{self.kernel} has k(x, x) < 0 here, so it has no cosine. Use a PSD kernel.")
        return np.divide(1, np.sqrt(squares), out=np.zeros(len(squares)), where=squares > 0)
