"""The base of every estimator with a kernel: its samples, its kernel and its origin."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from svmlesson._internal.arrays import Floats, Ints, Samples
from svmlesson.kernels import Kernel
from svmlesson.kernels.geometry import shifted
from svmlesson.kernels.given import Precomputed
from svmlesson.kernels.gram import check_gram
from svmlesson.kernels.named import as_kernel
from svmlesson.kernels.samples import check_objects, check_vectors


class KernelEstimator(BaseEstimator):
    """A model built from expansions Σ c_i k(x_i, x), whose x_i are called its centres."""

    kernel: Any
    gamma: float | str | None = None
    degree: int | None = None
    coef0: float | None = None

    @property
    def _is_precomputed(self) -> bool:
        """Whether X is a Gram matrix, and not samples."""
        return isinstance(self.kernel, str) and self.kernel == "precomputed"

    def _check_training_samples(self, X: Any) -> Samples:
        """X in the form that the kernel takes. The number and the names of its features are recorded."""
        if self._is_precomputed:
            return check_gram(self._check_samples(X, Precomputed(), is_training=True))
        return self._check_samples(X, self.kernel, is_training=True)

    def _fit_kernel(self, X: Samples, weights: Floats | None = None, *, centre: bool = True) -> None:
        """Set `kernel_`, and `origin_`: a linear kernel loses digits unless the origin is near the data."""
        if self._is_precomputed:
            self.kernel_: Kernel = Precomputed()
        else:
            self.kernel_ = as_kernel(self.kernel, X, weights, *self._kernel_parameters())
        self.origin_ = self.kernel_.best_origin(X) if centre else None

    def _kernel_parameters(self) -> tuple[float | str | None, int | None, float | None]:
        return self.gamma, self.degree, self.coef0

    def _check_new_samples(self, X: Any) -> Samples:
        """Samples to predict, checked against the training samples, and centred."""
        check_is_fitted(self, "kernel_")
        return self._centred(self._check_samples(X, self.kernel_, is_training=False))

    def _centred(self, X: Samples) -> Samples:
        return X if self.origin_ is None else shifted(X, self.origin_)

    def _as_centres(self, X: Samples, numbers: Ints) -> Samples:
        """Training samples, as the kernel's second argument. A precomputed one takes their numbers."""
        return numbers if isinstance(self.kernel_, Precomputed) else self._centred(X)

    def _check_samples(self, X: Any, kernel: Any, *, is_training: bool) -> Samples:
        if not _takes_vectors(kernel, X):
            return kernel.check(X) if isinstance(kernel, Kernel) else check_objects(X)
        checked = kernel.check(X) if isinstance(kernel, Kernel) else check_vectors(X)
        has_names = hasattr(X, "columns") or hasattr(self, "feature_names_in_")
        if is_training and not has_names:  # scikit-learn would take as long over this as a small fit does
            self.n_features_in_ = checked.shape[1]
        elif has_names or checked.shape[1] != self.n_features_in_:
            validate_data(
                self, X if hasattr(X, "columns") else checked, reset=is_training, skip_check_array=True
            )
        return checked

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle gets its default."""
        super().__setstate__((type(self).__init__.__kwdefaults__ or {}) | state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self._is_precomputed
        return tags


def _takes_vectors(kernel: Any, X: Any) -> bool:
    """Whether X is to be read as rows of numbers. A plain function takes whatever it is given."""
    if isinstance(kernel, Kernel):
        return kernel.on_vectors
    if not callable(kernel) or len(getattr(X, "shape", ())) == 2:
        return True
    try:
        return np.asarray(X, dtype=float).ndim == 2
    except (TypeError, ValueError):
        return False
