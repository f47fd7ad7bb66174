"""From what a user may pass as ``kernel=`` to a kernel object."""

from typing import Any

from svmlesson._internal.arrays import Floats, Samples
from svmlesson._internal.parameters import check_positive
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.geometry import total_variance
from svmlesson.kernels.given import Function
from svmlesson.kernels.normalised import Normalised
from svmlesson.kernels.vectors import RBF, Linear, Polynomial, Sigmoid

NAMES = ("linear", "poly", "rbf", "sigmoid", "cosine")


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
    if kernel == "cosine":
        return Normalised(Linear())
    if kernel == "rbf":
        return RBF().fitted_to(X, weights) if gamma is None else RBF.from_gamma(_gamma(gamma, X))
    scale = _gamma("scale" if gamma is None else gamma, X)
    offset = 0.0 if coef0 is None else coef0
    if kernel == "poly":
        return Polynomial(3 if degree is None else degree, offset, scale)
    return Sigmoid(scale, offset)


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
