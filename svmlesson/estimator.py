"""What `SVC` and `SVR` share: checking the input, calling the solver, and evaluating Σ c_i k(x_i, x)."""

import copy
import itertools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlesson._internal.arrays import Floats, Ints, Samples
from svmlesson._internal.parameters import check_positive
from svmlesson.kernels import Linear
from svmlesson.kernels.geometry import shifted
from svmlesson.kernels.matrices import check_vectors, weighted_sums
from svmlesson.kernels.spelling import as_kernel, is_precomputed, read_samples
from svmlesson.solver.batch import Task, solve_all
from svmlesson.solver.checks import check_limits
from svmlesson.solver.problem import Solution
from svmlesson.targets import check_weights


class SupportVectorMachine(BaseEstimator):
    """A subclass turns targets into dual problems, and their solutions into a model."""

    C: float
    kernel: Any
    degree: int | None
    gamma: float | str | None
    coef0: float | None
    tol: float
    max_iter: int
    cache_size: float

    def _check_C(self, C: float) -> None:
        check_positive("C", C, infinite=True)

    def _pose(self, y: Any, weights: Floats) -> tuple[Ints, list[Task]]:
        """The rows that take part, and the problems on them."""
        raise NotImplementedError

    def _coefficients(self, tasks: list[Task], solutions: list[Solution], n: int) -> Floats:
        """`dual_coef_`, with a column for each of the n rows that take part."""
        return np.array([np.bincount(task.samples, s.c, n) for task, s in zip(tasks, solutions, strict=True)])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the model. A weight multiplies that sample's C, and a weight of 0 leaves the sample out."""
        # A copy is trained, so that an error or Ctrl-C leaves this model as it was.
        self.__dict__ = self._fit_path(X, y, sample_weight, [self.C])[0].__dict__
        return self

    def _fit_path(self, X: Any, y: Any, sample_weight: Any, Cs: Sequence[float]) -> list[Self]:
        """A fitted copy for each of the rising Cs."""
        for C in Cs:
            self._check_C(C)
        check_positive("cache_size", self.cache_size)
        limit = check_limits(self.tol, self.max_iter)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        model = copy.copy(self)
        model.__dict__ = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        given_sparse, X = sparse.issparse(X), read_samples(model, X, self.kernel, reset=True)
        n, precomputed = X.shape[0], is_precomputed(self.kernel)
        weights = check_weights(sample_weight, n)
        used, tasks = model._pose(y, weights)

        if precomputed:
            model.kernel_, model._origin, kept = None, None, np.sort(used)  # reordering K would copy it
            training = X if len(used) == n or X.shape != (n, n) else X[np.ix_(kept, kept)]
            posed = [task._replace(samples=np.searchsorted(kept, used[task.samples])) for task in tasks]
        else:
            training, posed = X if np.array_equal(used, np.arange(n)) else X[used], tasks
            model.kernel_ = as_kernel(
                self.kernel, training, weights[used], self.gamma, self.degree, self.coef0
            )
            model._origin = model.kernel_.best_origin(training)
        paths = solve_all(
            model.kernel_, model._centred(training), posed, Cs, self.tol, limit, self.cache_size * 2**20
        )

        models = [copy.copy(model) for _ in Cs]
        for k, fitted in enumerate(models):
            fitted.C = Cs[k]
            fitted._adopt(X, used, tasks, [path[k] for path in paths])
            if given_sparse and not precomputed:
                fitted.support_vectors_ = sparse.csr_array(fitted.support_vectors_)
        return models

    def _adopt(self, X: Samples, used: Ints, tasks: list[Task], solutions: list[Solution]) -> None:
        coefficients = self._coefficients(tasks, solutions, len(used))
        support = np.flatnonzero(coefficients.any(axis=0))
        support = support[np.argsort(used[support], kind="stable")]
        self.support_, self.dual_coef_ = used[support], coefficients[:, support]
        self.support_vectors_ = X[self.support_] if self.kernel_ else np.empty((0, 0))
        self._b = np.array([solution.b for solution in solutions])
        self.n_iter_ = np.array([solution.n_iter for solution in solutions])
        self.duality_gap_ = max(solution.duality_gap for solution in solutions)
        self.converged_ = all(solution.converged for solution in solutions)

    def _check_samples(self, X: Any) -> Samples:
        check_is_fitted(self, "support_")
        return read_samples(self, X, self.kernel_, reset=False)

    def _centred(self, X: Samples) -> Samples:
        return X if self._origin is None else shifted(X, self._origin)

    def _expansions(self, X: Samples, groups: Sequence[Ints]) -> list[Floats]:
        """Σ c_i k(x_i, x) over each group of support vectors, for each x and each row of `dual_coef_`."""
        coefficients = [self.dual_coef_[:, group].T for group in groups]
        if len(self.support_) == 0:
            return [np.zeros((X.shape[0], c.shape[1])) for c in coefficients]
        if self.kernel_ is None:
            return [X[:, self.support_[group]] @ c for group, c in zip(groups, coefficients, strict=True)]
        X, vectors = self._centred(X), self._centred(self._support_rows())
        if isinstance(self.kernel_, Linear):
            return [X @ (vectors[group].T @ c) for group, c in zip(groups, coefficients, strict=True)]
        blocks = self.kernel_.blocks(X, vectors[np.concatenate(groups)])
        firsts = itertools.accumulate(map(len, groups), initial=0)
        return [
            weighted_sums(blocks, X.shape[0], c, first)
            for c, first in zip(coefficients, firsts, strict=False)
        ]

    def _support_rows(self) -> Samples:
        vectors = self.support_vectors_
        return check_vectors(vectors) if sparse.issparse(vectors) and vectors.shape[0] else vectors

    def _scores(self, X: Samples) -> Floats:
        """f(x) for each checked sample and each problem."""
        return self._expansions(X, [np.arange(len(self.support_))])[0] + self._b

    @property
    def intercept_(self) -> Floats:
        """b for each problem, in f(x) = Σ c_i k(x_i, x) + b."""
        check_is_fitted(self, "support_")
        return (
            self._b
            if self._origin is None
            else self._scores(np.zeros((1, self.n_features_in_)))[0] - self._at_zero()
        )

    def _at_zero(self) -> Floats:
        """Σ c_i k(x_i, 0) for each problem, which is 0 for the linear kernel."""
        plain = copy.copy(self)
        plain._origin = None
        return plain._scores(np.zeros((1, self.n_features_in_)))[0] - self._b

    @property
    def coef_(self) -> Floats:
        """w = Σ c_i x_i for each problem. Only the linear kernel has it."""
        check_is_fitted(self, "support_")
        if not isinstance(self.kernel_, Linear):
            raise AttributeError("coef_ exists only for the linear kernel. Others have dual_coef_.")
        return np.asarray(self._centred(self._support_rows()).T @ self._by_problem().T).T

    def _by_problem(self) -> Floats:
        """c, with a row for each problem and a column for each support vector."""
        return self.dual_coef_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = is_precomputed(self.kernel)
        return tags
