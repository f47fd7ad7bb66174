"""Kernels whose values the user supplies: from a function, or in a matrix."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Index, Samples
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.samples import check_vectors


class Function(Kernel):
    """A user's function (X, Z) → Gram matrix, on rows of numbers or on a list of other objects."""

    def __init__(self, function: Callable[[Any, Any], Any], vectors: bool = True) -> None:
        self.function = function
        self.vectors = vectors

    @property
    def on_vectors(self) -> bool:
        return self.vectors

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        def block(rows: Index, columns: Index) -> Floats:
            A, B = X[rows], Z[columns]
            K = self.function(A, B)
            K = np.array(K.toarray() if sparse.issparse(K) else K, dtype, order="C")
            if K.shape != (A.shape[0], B.shape[0]):
                raise ValueError(
                    f"The kernel function returned shape {K.shape}, not {A.shape[0], B.shape[0]}. "
                    "It must take two sets of samples and return their Gram matrix."
                )
            return K

        return block


class Precomputed(Kernel):
    """In k(X, Z), a sample in X is its row of kernel values, and one in Z is the number of its column."""

    def check(self, X: Any) -> Samples:
        K = check_vectors(X)
        return K.toarray() if sparse.issparse(K) else K

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        all_rows = np.arange(len(X))
        return lambda rows, columns: X[np.ix_(all_rows[rows], Z[columns])]
