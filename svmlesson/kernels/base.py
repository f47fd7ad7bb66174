"""What every kernel can do, and the sums, products and multiples of kernels."""

import copy
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator

from svmlesson._internal.arrays import Blocks, Floats, Samples, spans
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson._internal.parameters import check_positive
from svmlesson._internal.progress import long_job
from svmlesson.kernels.geometry import middle
from svmlesson.kernels.gram import check_finite
from svmlesson.kernels.samples import check_objects, check_vectors
from svmlesson.kernels.tiles import assemble

DIAGONAL_TILE = 32  # a tile computes this many entries for each one kept, and a smaller one costs more calls


class Kernel(BaseEstimator):
    """A function k(x, z). Call it for a Gram matrix; a subclass need only write `blocks`.

    Sums, products and positive multiples of kernels are kernels.

    Examples
    --------
    >>> from svmlesson.kernels import Linear
    >>> (2 * Linear() + Linear() * Linear())([[1.0], [2.0]])
    array([[ 3.,  8.],
           [ 8., 24.]])
    """

    @property
    def on_vectors(self) -> bool:
        """Samples are rows of numbers. Otherwise they are any objects, given in a list."""
        return True

    @property
    def always_psd(self) -> bool:
        """Every Gram matrix is positive semi-definite, so an estimator need not check."""
        return False

    @property
    def shift_invariant(self) -> bool:
        """k(x + t, z + t) = k(x, z)."""
        return False

    @property
    def origin_free(self) -> bool:
        """Moving the origin only translates the feature space, which an intercept absorbs."""
        return self.shift_invariant

    def best_origin(self, X: Samples) -> Floats | None:
        """Where to move the origin, if that is free and helps: far-off points drown their own differences."""
        return middle(X) if self.origin_free and not self.shift_invariant else None

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        """The matrix k(X, Z) of checked samples, as a function: (rows, columns) → that part of it.

        A solver needs few of the entries, so none is computed until it is asked for.
        """
        raise NotImplementedError

    def __call__(self, X: Any, Z: Any = None) -> Floats:
        """The matrix of k(x_i, z_j), of shape (len(X), len(Z)). Z defaults to X."""
        symmetric = Z is None or Z is X
        X = self.check(X)
        Z = X if symmetric else self.check(Z)
        if X.shape[1:] != Z.shape[1:]:
            raise ValueError(f"X has {X.shape[1]} features and Z has {Z.shape[1]}. Give both the same ones.")
        check_fits_in_memory(X.shape[0], Z.shape[0])
        blocks = self.fitted_to(Z).blocks(X, Z)
        with long_job("Gram matrix"):
            return check_finite(assemble(blocks, X.shape[0], Z.shape[0], symmetric=symmetric))

    def check(self, X: Any) -> Samples:
        """Validate samples and return them in the form that `blocks` takes."""
        return check_vectors(X) if self.on_vectors else check_objects(X)

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> "Kernel":
        """Check the parameters, and return the kernel with those left open set from training samples."""
        self._check_parameters()  # again, since set_params goes round __init__
        return copy.copy(self)

    def diagonal(self, X: Any) -> Floats:
        """k(x_i, x_i) for each sample, without the whole Gram matrix."""
        X = self.check(X)
        blocks = self.fitted_to(X).blocks(X, X)
        return np.concatenate([blocks(span, span).diagonal() for span in spans(X.shape[0], DIAGONAL_TILE)])

    def _check_parameters(self) -> None:
        pass

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Kernel):
            return Product(self, other)
        return Multiple(other, self) if isinstance(other, Real) else NotImplemented

    __rmul__ = __mul__


class _Pair(Kernel):
    """Two kernels, combined entry by entry."""

    combine: np.ufunc

    def __init__(self, left: Kernel, right: Kernel) -> None:
        self.left = left
        self.right = right
        if left.on_vectors != right.on_vectors:
            raise ValueError(f"{left} and {right} take different kinds of sample. Combine like with like.")

    @property
    def on_vectors(self) -> bool:
        return self.left.on_vectors

    @property
    def always_psd(self) -> bool:
        return self.left.always_psd and self.right.always_psd

    @property
    def shift_invariant(self) -> bool:
        return self.left.shift_invariant and self.right.shift_invariant

    def check(self, X: Any) -> Samples:
        return self.right.check(self.left.check(X))

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        return type(self)(self.left.fitted_to(X, weights), self.right.fitted_to(X, weights))

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        left = self.left.blocks(X, Z, dtype)
        right = self.right.blocks(X, Z, dtype)
        return lambda rows, columns: self.combine(left(rows, columns), right(rows, columns))


class Sum(_Pair):
    """``left + right``: the two feature vectors, end to end."""

    combine = np.add

    @property
    def origin_free(self) -> bool:
        return self.left.origin_free and self.right.origin_free


class Product(_Pair):
    """``left * right``: every product of one feature from each."""

    combine = np.multiply


class Derived(Kernel):
    """A kernel made from one other: it takes the same samples, and is PSD if that one is."""

    kernel: Kernel

    @property
    def on_vectors(self) -> bool:
        return self.kernel.on_vectors

    @property
    def always_psd(self) -> bool:
        return self.kernel.always_psd

    def check(self, X: Any) -> Samples:
        return self.kernel.check(X)


class Multiple(Derived):
    """``factor * kernel``, for a positive factor."""

    def __init__(self, factor: float, kernel: Kernel) -> None:
        self.factor = factor
        self.kernel = kernel
        check_positive("A kernel's factor", factor)

    @property
    def shift_invariant(self) -> bool:
        return self.kernel.shift_invariant

    @property
    def origin_free(self) -> bool:
        return self.kernel.origin_free

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        return Multiple(self.factor, self.kernel.fitted_to(X, weights))

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        inner = self.kernel.blocks(X, Z, dtype)
        return lambda rows, columns: float(self.factor) * inner(rows, columns)
