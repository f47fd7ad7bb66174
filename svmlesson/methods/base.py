"""The methods other than the SVM keep all their training samples, and most hold the whole Gram matrix."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d

from svmlesson._internal.arrays import Blocks, Floats, Ints, Samples
from svmlesson._internal.factorising import check_can_factorise
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson.estimators.base import KernelEstimator
from svmlesson.estimators.expansions import expansion
from svmlesson.estimators.targets import check_targets, number_classes
from svmlesson.kernels.given import Precomputed
from svmlesson.kernels.gram import check_finite
from svmlesson.kernels.tiles import assemble

_Precomputed = Precomputed  # its name in the pickles of version 0.1.0


class KernelMethod(KernelEstimator):
    """An estimator whose centres are all the training samples, which it keeps in `X_fit_`."""

    def _keep_samples(self, X: Any, *, centre: bool = True) -> Blocks:
        """Check and keep the training samples, and return the blocks of their Gram matrix."""
        X = self._check_training_samples(X)
        self._fit_kernel(X, centre=centre)
        self.X_fit_ = self._as_centres(X, np.arange(X.shape[0])).copy()
        return self.kernel_.blocks(X if self._is_precomputed else self.X_fit_, self.X_fit_)

    def _check_targets(self, y: Any) -> np.ndarray:
        return check_targets(y, self.X_fit_.shape[0], self)

    def _gram(self, blocks: Blocks, copies: int, *, to_factorise: bool = False) -> Floats:
        """The whole training Gram matrix, unless that many copies, or factorising it, are too much."""
        n = self.X_fit_.shape[0]
        check_fits_in_memory(n, n, copies)
        if to_factorise:
            check_can_factorise(n)
        return check_finite(assemble(blocks, n, n, symmetric=True))

    def _expand(self, X: Samples, c: Floats, support: Ints | None = None) -> Floats:
        """Σ_i c_i k(x_i, x) for each new x, over the training samples or those in `support`."""
        return expansion(self.kernel_, X, self.X_fit_ if support is None else self.X_fit_[support], c)


class KernelClassifier(ClassifierMixin, KernelMethod):
    """A classifier that gives each class a score and predicts the largest."""

    def _scores(self, X: Samples) -> Floats:
        raise NotImplementedError

    def _number_classes(self, y: Any) -> Ints:
        """Keep the classes in `classes_`, and return each sample's place among them."""
        y = column_or_1d(self._check_targets(y))
        self.classes_, numbers, _ = number_classes(y, np.ones(len(y)))
        return numbers

    def decision_function(self, X: Any) -> Floats:
        """A score for each class, of shape (n, classes). With two classes, the second's minus the first's."""
        scores = self._scores(self._check_new_samples(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest score."""
        best = self._scores(self._check_new_samples(X)).argmax(axis=1)
        return self.classes_[best]
