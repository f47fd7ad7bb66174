"""Kernels from probability models. The model is given as functions that take many samples at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Samples
from svmlesson.kernels.base import Kernel
from svmlesson.kernels.products import inner_products
from svmlesson.kernels.samples import check_objects


class _FromModel(Kernel):
    """φ(x)ᵀφ(z), for an explicit φ. Samples are whatever the model reads: numbers, rows or objects."""

    always_psd = True
    on_vectors = False

    def check(self, X: Any) -> Samples:
        if sparse.issparse(X):
            return sparse.csr_array(X)
        try:
            numbers = np.asarray(list(X) if getattr(X, "dtype", None) == np.dtype(object) else X)
        except ValueError:  # sequences of different lengths
            return check_objects(X)
        return numbers if numbers.dtype.kind in "biuf" and numbers.ndim and numbers.size else check_objects(X)

    def features(self, X: Samples) -> Floats:
        """φ(x), one sample a row."""
        raise NotImplementedError

    def blocks(self, X: Samples, Z: Samples, dtype: DTypeLike = np.float64) -> Blocks:
        A = self.features(self.check(X))
        return inner_products(A, A if X is Z else self.features(self.check(Z)), dtype)


class Fisher(_FromModel):
    """The Fisher kernel (Jaakkola and Haussler 1999), k(x, z) = s(x)ᵀ I⁻¹ s(z).

    Parameters
    ----------
    score : function from n samples to an array of shape (n, p)
        s(x) = ∇_θ log p(x; θ), at the fitted θ.
    information : array of shape (p, p), optional
        I = E[ssᵀ]. By default, the mean of ssᵀ over the training samples, which in ``k(X, Z)`` are Z.
        Directions in which it is singular are left out.

    Examples
    --------
    For N(μ, σ²) at θ = (μ, σ) = (0, 1):

    >>> k = Fisher(lambda x: np.column_stack([x, x**2 - 1]), information=[[1, 0], [0, 2]])
    >>> k([2.0], [3.0]).round(6)
    array([[18.]])
    """

    def __init__(self, score: Callable[[Any], ArrayLike], information: ArrayLike | None = None) -> None:
        self.score, self.information = score, information

    def fitted_to(self, X: Samples, weights: Floats | None = None) -> Kernel:
        if self.information is not None:
            return Fisher(self.score, self.information)
        S = _evaluate("score", self.score, self.check(X))
        share = np.full(len(S), 1 / len(S)) if weights is None else weights / weights.sum()
        return Fisher(self.score, S.T * share @ S)

    def features(self, X: Samples) -> Floats:
        S, information = _evaluate("score", self.score, X), np.atleast_2d(np.asarray(self.information, float))
        p = S.shape[1]
        if information.shape != (p, p) or not np.allclose(information, information.T):
            raise ValueError(f"The score has {p} entries, so give a symmetric {p} × {p} information matrix.")
        unit = np.sqrt(abs(information.diagonal()))  # so that the parameters' units do not decide the rank
        unit[unit == 0] = 1
        values, U = np.linalg.eigh(information / unit / unit[:, None])
        if values[0] < -1e-8:
            raise ValueError("The information matrix has a negative eigenvalue. Give E[ssᵀ], which is PSD.")
        kept = values > 1e-12 * values[-1]
        # φ(x) = I^(−½) s(x), up to a rotation
        return S / unit @ (U[:, kept] / np.sqrt(values[kept]))


class TOP(_FromModel):
    """The kernel of tangent vectors of posterior log-odds (Tsuda et al. 2002): φ = (v, ∇_θ v).

    Parameters
    ----------
    log_odds : function from n samples to an array of shape (n,)
        v(x, θ) = log P(+1 | x, θ) − log P(−1 | x, θ), at the fitted θ.
    gradient : function from n samples to an array of shape (n, p)
        ∇_θ v(x, θ).

    Examples
    --------
    For classes N(1, 1) and N(−1, 1), with the two means as θ:

    >>> TOP(lambda x: 2 * x, lambda x: np.column_stack([x - 1, -x - 1]))([2.0], [3.0])
    array([[38.]])
    """

    def __init__(self, log_odds: Callable[[Any], ArrayLike], gradient: Callable[[Any], ArrayLike]) -> None:
        self.log_odds, self.gradient = log_odds, gradient

    def features(self, X: Samples) -> Floats:
        return np.hstack([_evaluate("log_odds", self.log_odds, X), _evaluate("gradient", self.gradient, X)])


def _evaluate(name: str, function: Callable[[Any], ArrayLike], X: Samples) -> Floats:
    values, n = np.asarray(function(X), float), X.shape[0]
    if values.shape[:1] != (n,):
        raise ValueError(f"{name} returned shape {values.shape} for {n} samples. Return one row for each.")
    values = values.reshape(n, -1)
    if not (finite := np.isfinite(values).all(axis=1)).all():
        raise ValueError(
            f"{name} is NaN or infinite for sample {finite.argmin()} (counting from 0). "
            "Check that sample, and that the model gives it a probability above 0."
        )
    return values
