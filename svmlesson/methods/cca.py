"""Kernel canonical correlation analysis."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.methods.eigen import signs
from svmlesson.methods.pca import KernelPCA


class KernelCCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Pairs of functions f(x), g(y) of two views of the same samples that correlate most.

    The regularised correlations are the singular values of R_x R_y, where R = K̃(K̃ + nεI)⁻¹.

    Parameters
    ----------
    n_components : int
        The number of pairs. Any beyond the rank of either view are zero.
    kernel, kernel_y : kernel object, name or function
        For the two views. `kernel_y` defaults to `kernel`; a Gaussian with no width takes each view's own.
    ridge : float, optional
        ε. By default, each view's variance in feature space, tr K̃/n, divided by √n.
    max_rank : int or None
        With more samples than this, each K is replaced by a factor of about this rank. None is exact.

    Attributes
    ----------
    correlations_ : (n_components,)
        The regularised correlations, largest first. The ridge keeps even a perfect one below 1.
    ridge_ : (2,)
        ε for each view.
    x_pca_, y_pca_ : KernelPCA
    x_weights_, y_weights_
        f and g as combinations of each view's principal components, scaled to variance 1.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 50)[:, None]
    >>> KernelCCA(1).fit(x, x**2).score(x, x**2) > 0.95
    True
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        kernel: Any = "rbf",
        kernel_y: Any = None,
        ridge: float | None = None,
        max_rank: int | None = 300,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.kernel_y = kernel_y
        self.ridge = ridge
        self.max_rank = max_rank

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> "KernelCCA":
        """Find the pairs for the two views X and y, one sample a row in each."""
        check_whole("n_components", self.n_components)
        if self.ridge is not None:
            check_positive("ridge", self.ridge, zero=True)
        if y is None:
            raise ValueError("KernelCCA requires y to be passed, but the target y is None. Give both views.")
        kernel_y = self.kernel if self.kernel_y is None else self.kernel_y
        self.x_pca_, self.y_pca_ = views = [
            KernelPCA(kernel=kernel, max_rank=self.max_rank).set_output(transform="default").fit(view)
            for kernel, view in ((self.kernel, X), (kernel_y, _as_rows(y)))
        ]
        n, n_y = (len(view.eigenvectors_) for view in views)
        if n != n_y:
            raise ValueError(f"X has {n} samples and y has {n_y}. Give two views of the same samples.")
        variances = np.array([max(view.trace_, view.eigenvalues_.sum()) / n for view in views])
        self.ridge_ = variances / np.sqrt(n) if self.ridge is None else np.full(2, float(self.ridge))

        # R = V diag(λ/(λ + nε)) Vᵀ, so R_x R_y has the singular values of a matrix of the factors' size.
        d_x, d_y = (_shrinkage(v.eigenvalues_, n * eps) for v, eps in zip(views, self.ridge_, strict=True))
        V_x, V_y = self.x_pca_.eigenvectors_, self.y_pca_.eigenvectors_
        A, r, Bt = np.linalg.svd(d_x[:, None] * (V_x.T @ V_y) * d_y, full_matrices=False)
        count = min(self.n_components, len(r))
        # On the training samples f = R_x V_x a = V_x (d_x a), and likewise g.
        a, b = d_x[:, None] * A[:, :count], d_y[:, None] * Bt[:count].T
        sign, zeros = signs(V_x @ a), (0, self.n_components - count)
        self.correlations_ = np.pad(np.minimum(r[:count], 1), zeros)
        self.x_weights_ = np.pad(_weights(self.x_pca_, a * sign), ((0, 0), zeros))
        self.y_weights_ = np.pad(_weights(self.y_pca_, b * sign), ((0, 0), zeros))
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any, y: Any = None) -> Any:
        """f(X), of shape (len(X), n_components); or, given y too, the pair f(X), g(y)."""
        check_is_fitted(self)
        f = self.x_pca_.transform(X) @ self.x_weights_
        return f if y is None else (f, self.y_pca_.transform(_as_rows(y)) @ self.y_weights_)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return the pair f(X), g(y), as scikit-learn's CCA does."""
        return self.fit(X, y).transform(X, y)

    def score(self, X: Any, y: Any) -> float:
        """The plain correlation of the first pair. On held-out samples it shows whether the pair is real."""
        f, g = (np.asarray(side)[:, 0] for side in self.transform(X, y))
        return float(np.corrcoef(f, g)[0, 1]) if np.ptp(f) > 0 and np.ptp(g) > 0 else 0.0

    @property
    def n_features_in_(self) -> int:
        return self.x_pca_.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self.x_pca_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(KernelPCA(kernel=self.kernel)).input_tags
        tags.target_tags.required = True
        return tags


def _shrinkage(values: Floats, ridge: float) -> Floats:
    return np.divide(values, values + ridge, out=np.zeros(len(values)), where=values > 0)


def _weights(view: KernelPCA, a: Floats) -> Floats:
    """The weights on the scores √λ v that give Va, scaled to variance 1."""
    scale = np.outer(np.sqrt(view.explained_variance_), np.linalg.norm(a, axis=0))
    return np.divide(a, scale, out=np.zeros(a.shape), where=scale > 0)


def _as_rows(y: Any) -> Any:
    """A list of numbers is one feature. Other samples stay as they are."""
    try:
        return (
            np.asarray(y, float)[:, None] if np.ndim(y) == 1 and not isinstance(np.asarray(y)[0], str) else y
        )
    except (TypeError, ValueError, IndexError):
        return y
