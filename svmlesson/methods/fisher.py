"""The kernel Fisher discriminant (Mika et al. 1999), for two or more classes."""

from typing import Any

import numpy as np
from scipy import linalg
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from svmlesson._internal.arrays import Floats, Samples
from svmlesson._internal.factorising import LARGE, factorising
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson._internal.progress import tick
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.methods.base import KernelClassifier
from svmlesson.methods.eigen import signs
from svmlesson.solver.engineering.cholesky import factorise


class KernelFisher(ClassNamePrefixFeaturesOutMixin, TransformerMixin, KernelClassifier):
    """The directions in feature space that spread the class means most, against the spread within classes.

    They maximise cᵀMc / cᵀ(N + εI)c. For two classes, c ∝ (N + εI)⁻¹(m₊ − m₋).
    `predict` is linear discriminant analysis along all of them.

    Parameters
    ----------
    n_components : int, optional
        How many directions `transform` returns: at most, and by default, one fewer than the classes.
    kernel : kernel object, name or function
    ridge : float, optional
        ε. By default, tr(KHK)/(10,000 n), which follows the kernel's scale.

    Attributes
    ----------
    dual_coef_ : (n, classes − 1)
        c, scaled to cᵀ(N + εI)c = n. With two classes, the second lies on the positive side.
    intercept_ : (classes − 1,)
        It puts the mean of the training projections at 0.
    means_ : (classes, classes − 1)
        The projected class means.
    ratios_ : (classes − 1,)
        The ratio that each direction reaches.
    ridge_ : float

    Examples
    --------
    >>> KernelFisher().fit([[0], [1], [2], [3], [4], [5]], list("aabbaa")).predict([[2.4], [4.5]]).tolist()
    ['b', 'a']
    """

    def __init__(
        self, n_components: int | None = None, *, kernel: Any = "rbf", ridge: float | None = None
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.ridge = ridge

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> "KernelFisher":
        """Find the directions for samples X with labels y."""
        if self.ridge is not None:
            check_positive("ridge", self.ridge)
        blocks = self._keep_samples(X)
        labels = self._number_classes(y)
        n, sizes = len(labels), np.bincount(labels)
        self._n_features_out = len(sizes) - 1 if self.n_components is None else self.n_components
        check_whole("n_components", self._n_features_out)
        if self._n_features_out >= len(sizes):
            raise ValueError(f"{len(sizes)} classes give {len(sizes) - 1} directions. Lower n_components.")

        K = self._gram(blocks, copies=4, to_factorise=True)
        m, mean = K @ (np.eye(len(sizes))[labels] / sizes), K.mean(axis=1)
        # M = Σ_j n_j (m_j − mean)(m_j − mean)ᵀ = BBᵀ,  N = Σ_j K_j H_j K_jᵀ = DDᵀ
        B, D = (m - mean[:, None]) * np.sqrt(sizes), np.subtract(K, m[:, labels], out=K)
        scatter = np.linalg.norm(B) ** 2 + np.linalg.norm(D) ** 2
        self.ridge_ = float(1e-4 * scatter / n or 1.0) if self.ridge is None else self.ridge

        # Mc = μ(N + εI)c has the solutions c = Sa, for S = (N + εI)⁻¹B and BᵀSa = μa.
        S = factorising(n, lambda: _solve_ridge(D, self.ridge_, B))
        ratios, A = np.linalg.eigh(B.T @ S)
        ratios, A = ratios[:0:-1], A[:, :0:-1]
        real = ratios > 1e-13 * max(1.0, ratios[0])  # means in a line, say, leave only one direction
        c = S @ A * np.sqrt(n * real / np.where(real, ratios, 1))
        means = (m - mean[:, None]).T @ c
        sign = signs(means[1:] if len(sizes) == 2 else means)
        self.dual_coef_, self.means_, self.ratios_ = c * sign, means * sign, ratios * real
        self.intercept_, self.priors_ = -mean @ self.dual_coef_, sizes / n
        return self

    def transform(self, X: Any) -> Floats:
        """The projections of new samples, of shape (len(X), components)."""
        return self._project(self._check_new_samples(X))[:, : self._n_features_out]

    def _project(self, X: Samples) -> Floats:
        return self._expand(X, self.dual_coef_) + self.intercept_

    def _scores(self, X: Samples) -> Floats:
        # log prior_j − ½‖z − mean_j‖², less the ½‖z‖² that all classes share
        return self._project(X) @ self.means_.T - (self.means_**2).sum(axis=1) / 2 + np.log(self.priors_)


def _solve_ridge(D: Floats, ridge: float, B: Floats) -> Floats:
    """(DDᵀ + εI)⁻¹B."""
    if ridge > 1e-11 * np.linalg.norm(D) ** 2:
        N = D @ D.T
        N.flat[:: len(N) + 1] += ridge
        if len(N) <= LARGE:
            return linalg.cho_solve(linalg.cho_factor(N.T, overwrite_a=True), B)
        factorise(N.T, tick)  # in pieces, so that Ctrl-C can stop it
        return linalg.cho_solve((N.T, True), B, check_finite=False)
    U, s, _ = np.linalg.svd(D)  # slower, but DDᵀ would round so small an ε away
    return U @ (U.T @ B / (s[:, None] ** 2 + ridge))
