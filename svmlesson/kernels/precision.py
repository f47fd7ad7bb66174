"""How large a kernel's rounding errors are, which decides whether float32 will do."""

import numpy as np

from svmlesson._internal.arrays import Floats, Samples
from svmlesson.kernels.base import Kernel, Multiple, Product, Sum
from svmlesson.kernels.distances import FAR, float32_origin
from svmlesson.kernels.geometry import shifted, squared_norms
from svmlesson.kernels.vectors import RBF, Linear, Polynomial, Sigmoid

FLOAT32_RANGE = 1e30  # leaves room below float32's largest number for sums of many terms


def magnitudes(kernel: Kernel, X: Samples) -> Floats:
    """m, such that k(x_i, x_j) is off by about √(m_i m_j) rounding units. Infinity rules out float32."""
    match kernel:
        case Linear():
            return squared_norms(X)
        case Polynomial():
            return kernel.degree * (kernel.scale * squared_norms(X) + abs(kernel.offset)) ** kernel.degree
        case Sigmoid():
            return kernel.scale * squared_norms(X) + abs(kernel.offset)
        case RBF():
            exponents = kernel.gamma * squared_norms(shifted(X, float32_origin(X, kernel.gamma)))
            return np.where(exponents < FLOAT32_RANGE, 1 + np.minimum(exponents, FAR), np.inf)
        case Sum() | Product():
            return kernel.combine(magnitudes(kernel.left, X), magnitudes(kernel.right, X))
        case Multiple():
            return kernel.factor * magnitudes(kernel.kernel, X)
    return np.full(X.shape[0], np.inf)
