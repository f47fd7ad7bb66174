"""Kernel independent component analysis (Bach and Jordan 2002)."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive, check_whole
from svmlesson._internal.warning import warn
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.kernels.named import as_kernel
from svmlesson.methods.cholesky import incomplete_cholesky
from svmlesson.methods.eigen import signs, warn_indefinite

MAX_SOURCES = 32  # a sweep visits every pair
ANGLES = np.linspace(-np.pi / 4, np.pi / 4, 12, endpoint=False)  # a quarter turn only swaps two outputs


class KernelICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Undo a linear mixture x = As: whiten, then rotate until the outputs depend least on each other.

    It turns two outputs at a time. Turning one pair to lower the contrast of all is easily trapped in a
    local minimum, and outputs of a linear mixture that are independent in pairs are independent.

    Parameters
    ----------
    n_components : int, optional
        The number of sources, at most 32. By default, the rank of the data.
    kernel : kernel object, name or function
        It is applied to each output, which is one column of variance 1.
    ridge : float
        ε in R = K̃(K̃ + nεI)⁻¹.
    contrast : "kgv" or "kcca"
        For two outputs with kernel canonical correlations r_j: −½ Σ_j ln(1 − r_j²), or −½ ln(1 − r_1).
    tol : float
        Stop when a sweep over all pairs of outputs turns none by more than this many radians.
    max_iter : int
        The most sweeps.

    Attributes
    ----------
    components_ : (sources, d)
        The unmixing matrix: s = components_ (x − mean_).
    mixing_ : (d, sources)
        A, with the longest column first, and each column's largest entry positive.
    mean_, whitening_, dependence_, n_iter_

    Examples
    --------
    >>> S = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    >>> found = KernelICA().fit_transform(S @ [[2, 1], [1, 1]])
    >>> np.corrcoef(found.T, S.T)[:2, 2:].diagonal().round(2)
    array([1., 1.])
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        kernel: Any = "rbf",
        ridge: float = 0.01,
        contrast: str = "kgv",
        tol: float = 0.005,
        max_iter: int = 30,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.ridge = ridge
        self.contrast = contrast
        self.tol = tol
        self.max_iter = max_iter

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> "KernelICA":
        """Find the sources behind the mixtures X, one sample a row. y is ignored."""
        check_positive("tol", self.tol)
        check_whole("max_iter", self.max_iter)
        X = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.mean_ = X.mean(axis=0)
        self.whitening_ = self._whitening(X - self.mean_)
        W, S = self.whitening_.copy(), self.whitening_ @ (X - self.mean_).T
        for sweep in range(1, self.max_iter + 1):
            self.n_iter_, largest = sweep, 0.0
            for pair in map(list, combinations(range(len(S)), 2)):
                angle = self._best_angle(S[pair])
                S[pair], W[pair] = _rotation(angle) @ S[pair], _rotation(angle) @ W[pair]
                largest = max(largest, abs(angle))
            if largest <= self.tol or len(S) == 2:
                break
        else:
            message = f"The outputs still turned after {self.max_iter} sweeps. Raise max_iter or tol."
            warn(message, ConvergenceWarning)
        A = (X - self.mean_).T @ S.T / len(X)  # E[x sᵀ] = A, since E[s sᵀ] = I
        order = np.argsort(-np.linalg.norm(A, axis=0), kind="stable")
        self.mixing_, self.components_ = (A * signs(A))[:, order], (W * signs(A)[:, None])[order]
        self.dependence_, self._n_features_out = self._contrast(S), len(S)
        return self

    def transform(self, X: Any) -> Floats:
        """The sources, of shape (len(X), sources). On the training samples each has variance 1."""
        check_is_fitted(self)
        return (validate_data(self, X, dtype=np.float64, reset=False) - self.mean_) @ self.components_.T

    def inverse_transform(self, S: Any) -> Floats:
        """Mix sources again."""
        check_is_fitted(self)
        return check_array(S) @ self.mixing_.T + self.mean_

    def dependence(self, S: Any) -> float:
        """The contrast of the columns of S, which is near 0 if they are independent. It needs no fit."""
        return self._contrast(check_array(S, dtype=np.float64).T)

    def _whitening(self, X: Floats) -> Floats:
        """W with cov(Wx) = I, along the leading principal axes of centred X."""
        _, s, Vt = np.linalg.svd(X, full_matrices=False)
        rounding = 1e-12 * s[0] + 1e-14 * np.sqrt(len(X)) * (abs(Vt) @ abs(self.mean_))
        rank = int(np.cumprod(s > rounding).sum())
        count = max(rank, 1) if self.n_components is None else self.n_components
        check_whole("n_components", count)
        if count > rank:
            raise ValueError(
                f"The data (n_features = {X.shape[1]}) vary in {rank} directions, which cannot hold {count} "
                "sources. Lower n_components, or record more mixtures."
            )
        if count > MAX_SOURCES:
            raise ValueError(f"KernelICA finds at most {MAX_SOURCES} sources, not {count}. Set n_components.")
        axes = Vt[:count] * signs(Vt[:count].T)[:, None]
        return np.sqrt(len(X)) * axes / s[:count, None]

    def _factor(self, s: Floats) -> Floats:
        """F = V diag(λ/(λ + nε)) for one output, so that R = FVᵀ."""
        check_positive("ridge", self.ridge)
        n, x = len(s), np.ascontiguousarray(s[:, None])
        kernel = as_kernel(self.kernel, x)
        if not kernel.on_vectors:
            raise ValueError(
                f"KernelICA unmixes numbers, which {kernel} does not take. Use a kernel on vectors."
            )
        factor = incomplete_cholesky(kernel.blocks(x, x), n, max_rank=200, tol=1e-4 * n * self.ridge)
        if factor.indefinite and not kernel.always_psd:
            warn_indefinite()
        values, V, _ = factor.centred_spectrum()
        return V * (values / (values + n * self.ridge))

    def _contrast(self, S: Floats) -> float:
        """From the matrix with I on its diagonal and R_i R_j off it. For two, its eigenvalues are 1 ± r_j."""
        if self.contrast not in ("kgv", "kcca"):
            raise ValueError(f"contrast must be 'kgv' or 'kcca', not {self.contrast!r}.")
        F = np.hstack([self._factor(s) for s in S])
        C = F.T @ F
        np.fill_diagonal(C, 1)  # the columns of one factor are orthogonal already
        values = np.maximum(np.linalg.eigvalsh(C), np.finfo(float).eps)
        return float(-np.log(values if self.contrast == "kgv" else values[:1]).sum() / 2)

    def _best_angle(self, pair: Floats) -> float:
        """The best angle on a grid, refined between its neighbours; or 0 if turning gains nothing."""

        def contrast(angle: float) -> float:
            return self._contrast(_rotation(angle) @ pair)

        values, step = np.array([contrast(angle) for angle in ANGLES]), ANGLES[1] - ANGLES[0]
        best, unturned = ANGLES[values.argmin()], values[len(ANGLES) // 2]
        found = minimize_scalar(contrast, bounds=(best - step, best + step), options={"xatol": self.tol / 4})
        angle, value = (found.x, found.fun) if found.fun < values.min() else (best, values.min())
        return float(angle) if value < unturned - 1e-9 else 0.0


def _rotation(angle: float) -> Floats:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
