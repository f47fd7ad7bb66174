"""Kernel principal component analysis (Schölkopf, Smola and Müller 1998)."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from svmlesson._internal.arrays import Blocks, Floats, Ints
from svmlesson._internal.factorising import factorising
from svmlesson._internal.memory import check_fits_in_memory
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson._internal.threads import one_blas_thread
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.methods.base import KernelMethod
from svmlesson.methods.cholesky import Factor, incomplete_cholesky, sharpened
from svmlesson.methods.eigen import centred_spectrum, signs, wants_lanczos
from svmlesson.methods.preimage import preimages, ridge_regression


class KernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, KernelMethod):
    """The directions of greatest variance in feature space.

    Parameters
    ----------
    n_components : int, optional
        By default, all with a positive eigenvalue. Any that are asked for beyond those are zero.
    kernel : kernel object, name or function
    max_rank : int, optional
        With more samples than this, approximate K by a factor of about this rank, and never hold it whole.
    gamma, degree, coef0 : optional
        The parameters of a named kernel. If any is given, the rest default as in scikit-learn's `KernelPCA`.
    alpha : float, optional
        If given, pre-images come from kernel ridge regression with this ridge, as in scikit-learn.
    fit_inverse_transform, eigen_solver, random_state, n_jobs
        Accepted from scikit-learn's code, and without effect: `inverse_transform` is always there, and the
        components are exact and repeatable.

    Attributes
    ----------
    eigenvalues_ : (components,)
        λ of K̃, largest first.
    eigenvectors_ : (n, components)
        v, of length 1, with the largest entry positive. The training scores are √λ v.
    explained_variance_ : (components,)
        λ/n.
    trace_ : float
        tr K̃, the sum of all eigenvalues, kept or not.
    support_, dual_coef_, intercept_
        A score is Σ_i c_i k(x_i, x) + b over the samples in `support_`.
        Unless K was replaced by a factor, those are all the samples, and c = v/√λ.

    Examples
    --------
    >>> KernelPCA(1, kernel="linear").fit([[0], [1], [5]]).transform([[2], [4]]).round(6) + 0
    array([[0.],
           [2.]])
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        kernel: Any = "rbf",
        max_rank: int | None = None,
        gamma: float | str | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        alpha: float | None = None,
        fit_inverse_transform: bool = False,
        eigen_solver: str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.max_rank = max_rank
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.alpha = alpha
        self.fit_inverse_transform = fit_inverse_transform
        self.eigen_solver = eigen_solver
        self.random_state = random_state
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> "KernelPCA":
        """Find the components of the samples X. y is ignored."""
        for name, value in {"n_components": self.n_components, "max_rank": self.max_rank}.items():
            if value is not None:
                check_whole(name, value)
        blocks = self._keep_samples(X)
        n, count = self.X_fit_.shape[0], self.n_components
        if (factor := self._low_rank(blocks, n)) is None:
            by_products = self.kernel_.always_psd and wants_lanczos(n, count)
            K = self._gram(blocks, copies=1 if by_products else 5, to_factorise=not by_products)
            means = K.mean(axis=0)
            self.trace_ = float(K.trace() - means.sum())
            values, V = factorising(n, lambda: centred_spectrum(K, count, psd=self.kernel_.always_psd))
            V -= V.mean(axis=0)  # v ⟂ 1, but 1/√λ would magnify what rounding left
            # cᵀH(k_x − K1/n) = cᵀk_x − cᵀK1/n, because Hc = c
            self.support_: Ints = np.arange(n)
            c: Floats = V / np.sqrt(values)
            b = -means @ c
        else:
            C = None
            if factor.residual.sum() > 1e-4 * n * factor.G.var(axis=1).sum() + n * factor.floor:
                factor, C = sharpened(factor, blocks)
            self.trace_ = float(n * factor.G.var(axis=1).sum() + factor.residual.sum())
            values, V, W = (part[..., :count] for part in factor.centred_spectrum())
            # φ(x) has coordinates Cᵀk_x, or else L⁻¹k_x for the triangular L = G[:, pivots]ᵀ
            self.support_ = factor.pivots
            with one_blas_thread():
                c = linalg.solve_triangular(factor.G[:, factor.pivots], W) if C is None else C @ W
            b = -factor.G.mean(axis=1) @ W
        sign, zeros = signs(V), (0, (max(1, len(values)) if count is None else min(count, n)) - len(values))
        self.eigenvalues_, self.intercept_ = np.pad(values, zeros), np.pad(b * sign, zeros)
        self.eigenvectors_, self.dual_coef_ = (np.pad(part * sign, ((0, 0), zeros)) for part in (V, c))
        self.explained_variance_ = self.eigenvalues_ / n
        self._n_features_out = len(self.eigenvalues_)
        return self

    def _kernel_parameters(self) -> tuple[float | str | None, int | None, float | None]:
        given = self.gamma, self.degree, self.coef0
        if given == (None, None, None) or not isinstance(self.kernel, str):
            return given
        gamma = "auto" if self.gamma is None else self.gamma
        return gamma, self.degree, 1.0 if self.coef0 is None else self.coef0

    def _low_rank(self, blocks: Blocks, n: int) -> Factor | None:
        """A factor of K, if the user allows an approximate one or a small one turns out to be exact."""
        if self.max_rank is not None and n > self.max_rank:
            check_fits_in_memory(self.max_rank, n, copies=7)
            factor = incomplete_cholesky(blocks, n, self.max_rank)
            return None if factor.indefinite and not self.kernel_.always_psd else factor
        if n > 1000 and self.kernel_.always_psd and not wants_lanczos(n, self.n_components):
            check_fits_in_memory(n, n, copies=5)  # refuse now, and not after a long attempt
            factor = incomplete_cholesky(blocks, n, rank := min(500, n // 4))
            return factor if len(factor.pivots) < rank else None
        return None

    def transform(self, X: Any) -> Floats:
        """The scores of new samples, of shape (len(X), components)."""
        return self._expand(self._check_new_samples(X), self.dual_coef_, self.support_) + self.intercept_

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Fit, and return the training scores √λ v."""
        return self.fit(X).eigenvectors_ * np.sqrt(self.eigenvalues_)

    def inverse_transform(self, scores: Any) -> Floats:
        """Pre-images: points whose feature vectors are near those with these scores.

        To denoise X, call ``inverse_transform(transform(X))``. With the linear kernel that is PCA's
        reconstruction; the Gaussian uses fixed-point iteration, and other kernels a learned map.
        """
        check_is_fitted(self)
        if self.X_fit_.ndim != 2:
            raise ValueError("Only rows of numbers have pre-images. Fit to those, with a kernel on vectors.")
        scores = check_array(scores, dtype=np.float64)
        if scores.shape[1] != len(self.eigenvalues_):
            raise ValueError(
                f"Expected {len(self.eigenvalues_)} scores a row, not {scores.shape[1]}. "
                "Give what transform returns."
            )
        if self.alpha is not None:
            check_positive("alpha", self.alpha)
            samples = self.X_fit_.toarray() if sparse.issparse(self.X_fit_) else self.X_fit_
            samples = samples if self.origin_ is None else samples + self.origin_
            training_scores = self.eigenvectors_ * np.sqrt(self.eigenvalues_)
            return ridge_regression(self.kernel_, training_scores, samples, self.alpha, scores)
        Z = preimages(self.kernel_, self.X_fit_, self.eigenvalues_, self.eigenvectors_, scores)
        return Z if self.origin_ is None else Z + self.origin_
