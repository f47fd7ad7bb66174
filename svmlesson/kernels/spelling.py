"""From what a user may pass as ``kernel=`` to a kernel object."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse
from sklearn.utils.validation import validate_data

from svmlesson._internal.arrays import Blocks, Floats, Index, Samples
from svmlesson._internal.parameters import check_positive
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.geometry import total_variance
from svmlesson.kernels.matrices import check_objects, check_vectors
from svmlesson.kernels.vectors import RBF, Linear, Polynomial, Sigmoid

NAMES = ("linear", "poly", "rbf", "sigmoid")


class Function(Kernel):
    """A user's function (X, Z) → Gram matrix, on rows of numbers or on a list of other objects."""

    def __init__(self, function: Callable[[Any, Any], Any], vectors: bool = True) -> None:
        self.function, self.vectors = function, vectors

    @property
    def on_vectors(self) -> bool:
        return self.vectors

    @property
    def always_psd(self) -> bool:
        return False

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


def is_precomputed(kernel: Any) -> bool:
    """Whether X is a Gram matrix, and not samples."""
    return isinstance(kernel, str) and kernel == "precomputed"


def takes_vectors(kernel: Any, X: Any) -> bool:
    """Whether X is to be read as rows of numbers. A plain function takes whatever it is given."""
    if isinstance(kernel, Kernel):
        return kernel.on_vectors
    if not callable(kernel) or len(getattr(X, "shape", ())) == 2:
        return True
    try:
        return np.asarray(X, dtype=float).ndim == 2
    except (TypeError, ValueError):
        return False


def read_samples(estimator: Any, X: Any, kernel: Any, *, reset: bool) -> Samples:
    """Check samples for this kernel, and record (`reset`) or compare the estimator's feature names."""
    vectors = takes_vectors(kernel, X)
    check = kernel.check if isinstance(kernel, Kernel) else check_vectors if vectors else check_objects
    checked = check(X)
    if vectors:
        validate_data(estimator, X if hasattr(X, "columns") else checked, reset=reset, skip_check_array=True)
    return checked


def as_kernel(
    kernel: Any,
    X: Samples,
    weights: Floats | None = None,
    gamma: float | str | None = None,
    degree: int | None = None,
    coef0: float | None = None,
) -> Kernel:
    """The kernel that an object, a function or scikit-learn's spelling names, fitted to checked samples."""
    if callable(kernel):
        for name, value in {"gamma": gamma, "degree": degree, "coef0": coef0}.items():
            if value is not None:
                raise ValueError(
                    f"{name}={value!r} goes with a kernel's name, such as kernel='poly'. "
                    "A kernel object or function carries its own parameters: set it there."
                )
        return kernel.fitted_to(X, weights) if isinstance(kernel, Kernel) else Function(kernel, X.ndim == 2)
    if not isinstance(kernel, str) or kernel not in NAMES:
        raise ValueError(f"Unknown kernel {kernel!r}. Use a kernel object, a function, or one of {NAMES}.")
    if kernel == "linear":
        return Linear()
    if kernel == "rbf":
        return RBF().fitted_to(X, weights) if gamma is None else RBF.from_gamma(_gamma(gamma, X))
    scale, offset = _gamma("scale" if gamma is None else gamma, X), 0.0 if coef0 is None else coef0
    return (
        Polynomial(3 if degree is None else degree, offset, scale)
        if kernel == "poly"
        else Sigmoid(scale, offset)
    )


def _gamma(gamma: float | str, X: Samples) -> float:
    if not isinstance(gamma, str):
        check_positive("gamma", gamma)
        return gamma
    if gamma == "auto":
        return 1 / X.shape[1]
    if gamma != "scale":
        raise ValueError(f"gamma must be a number above 0, 'scale' or 'auto', not {gamma!r}.")
    # 1/(d · the variance of all entries): the variance within the columns plus that between them
    spread = total_variance(X) + X.shape[1] * X.mean(axis=0).var()
    return 1 / spread if spread > 0 else 1.0
