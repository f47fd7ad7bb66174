"""What the methods share: reading samples and labels, and evaluating Σ_i c_i k(x_i, x)."""

import copy
import functools
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from svmlesson._internal.arrays import Blocks, Floats, Ints, Samples
from svmlesson._internal.compiling import F
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson.kernels import Kernel
from svmlesson.kernels.geometry import shifted
from svmlesson.kernels.matrices import assemble, check_finite, check_vectors, weighted_sums
from svmlesson.kernels.spelling import as_kernel, is_precomputed, read_samples
from svmlesson.solver.checks import check_gram
from svmlesson.targets import check_targets, encode_classes


def all_or_nothing(fit: F) -> F:
    """Fit a copy and adopt it, so that an error or Ctrl-C leaves the model as it was."""

    @functools.wraps(fit)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        self.__dict__ = fit(copy.copy(self), *args, **kwargs).__dict__
        return self

    return cast(F, guarded)


class KernelMethod(BaseEstimator):
    """An estimator that keeps its kernel in `kernel_` and its training samples in `X_fit_`."""

    kernel: Any

    def _keep(self, X: Any, *, centre: bool = True) -> Blocks:
        """Check and keep the training samples, and return the blocks of their Gram matrix.

        A linear kernel loses its digits far from the origin, so with `centre` the origin moves to the data.
        """
        if is_precomputed(self.kernel):
            self.kernel_: Kernel = _Precomputed()
            K = read_samples(self, X, self.kernel_, reset=True)
            check_gram(K)
            self.X_fit_, self.origin_ = np.arange(len(K)), None
            return self.kernel_.blocks(K, self.X_fit_)
        X = read_samples(self, X, self.kernel, reset=True)
        self.kernel_ = as_kernel(self.kernel, X)
        self.origin_ = self.kernel_.best_origin(X) if centre else None
        self.X_fit_ = X.copy() if self.origin_ is None else shifted(X, self.origin_)
        return self.kernel_.blocks(self.X_fit_, self.X_fit_)

    def _targets(self, y: Any) -> np.ndarray:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return check_targets(y, self.X_fit_.shape[0])

    def _gram(self, blocks: Blocks, copies: int) -> Floats:
        """The whole training Gram matrix, if that many copies of it fit in memory."""
        n = self.X_fit_.shape[0]
        check_fits_in_memory(n, n, copies)
        return check_finite(assemble(blocks, n, n, symmetric=True))

    def _new(self, X: Any) -> Samples:
        """Check new samples, and see them from the same origin."""
        check_is_fitted(self)
        X = read_samples(self, X, self.kernel_, reset=False)
        return X if self.origin_ is None else shifted(X, self.origin_)

    def _expand(self, X: Samples, c: Floats, support: Ints | None = None) -> Floats:
        """Σ_i c_i k(x_i, x) for each new x, over the training samples or those in `support`."""
        if len(c) == 0:
            return np.zeros((X.shape[0], *c.shape[1:]))
        Z = self.X_fit_ if support is None else self.X_fit_[support]
        return weighted_sums(self.kernel_.blocks(X, Z), X.shape[0], c)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, is_precomputed(self.kernel)
        return tags


class KernelClassifier(ClassifierMixin, KernelMethod):
    """A classifier that gives each class a score and predicts the largest."""

    def _scores(self, X: Samples) -> Floats:
        raise NotImplementedError

    def _number_classes(self, y: Any) -> Ints:
        """Keep the classes in `classes_`, and return each sample's place among them."""
        y = column_or_1d(self._targets(y))
        if y.dtype.kind == "f":
            check_classification_targets(y)
        self.classes_, labels = encode_classes(y)
        if len(self.classes_) < 2:
            raise ValueError(f"y holds one class, {y[0]}. Give samples of at least two.")
        return labels

    def decision_function(self, X: Any) -> Floats:
        """A score for each class, of shape (n, classes). With two classes, the second's minus the first's."""
        scores = self._scores(self._new(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest score."""
        best = self._scores(self._new(X)).argmax(axis=1)
        return self.classes_[best]


def signs(columns: Floats) -> Floats:
    """±1 for each column, to make its largest entry positive. Of entries that nearly tie, the first."""
    size = abs(columns)
    largest = (size >= (1 - 1e-6) * size.max(axis=0)).argmax(axis=0)
    return np.where(columns[largest, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


class _Precomputed(Kernel):
    """A sample is its row of kernel values, and a training sample is the number of its column."""

    @property
    def always_psd(self) -> bool:
        return False

    def check(self, X: Any) -> Samples:
        K = check_vectors(X)
        return K.toarray() if sparse.issparse(K) else K

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        places = np.arange(len(X))
        return lambda rows, columns: X[np.ix_(places[rows], Z[columns])]
