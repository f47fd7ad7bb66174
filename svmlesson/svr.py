"""Support vector regression."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.parameters import check_positive
from svmlesson.estimator import SupportVectorMachine
from svmlesson.solver.batch import Task
from svmlesson.solver.problem import Problem
from svmlesson.targets import check_targets


class SVR(RegressorMixin, SupportVectorMachine):
    """Minimise ½‖w‖² + C Σ (|y_i − f(x_i)| − ε)₊, with the solver and the certificate of `SVC`.

    `epsilon` is the half width ε of the tube inside which errors cost nothing, and C must be finite.
    The other parameters, and the attributes that do not speak of classes, are those of `SVC`.

    Examples
    --------
    >>> svr = SVR(C=10, kernel="linear", epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    >>> svr.coef_.round(6), svr.intercept_.round(6), svr.support_
    (array([[1.5]]), array([0.5]), array([0, 2]))
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: Any = "rbf",
        *,
        epsilon: float = 0.1,
        degree: int | None = None,
        gamma: float | str | None = None,
        coef0: float | None = None,
        tol: float = 1e-3,
        max_iter: int = -1,
        cache_size: float = 400,
    ) -> None:
        self.C, self.kernel, self.degree, self.gamma, self.coef0 = C, kernel, degree, gamma, coef0
        self.epsilon, self.tol, self.max_iter, self.cache_size = epsilon, tol, max_iter, cache_size

    def predict(self, X: Any) -> Floats:
        """f(x) for each sample."""
        return self._scores(self._check_samples(X))[:, 0]

    def _check_C(self, C: float) -> None:
        check_positive("C", C)

    def _pose(self, y: Any, weights: Floats) -> tuple[Ints, list[Task]]:
        check_positive("epsilon", self.epsilon, zero=True)
        y = check_targets(y, len(weights))
        if y.ndim != 1:
            raise ValueError("SVR predicts one number, so y must have one column. See MultiOutputRegressor.")
        try:
            y = check_targets(y.astype(np.float64), len(y))
        except (TypeError, ValueError) as error:
            raise ValueError(f"SVR needs numbers as targets ({error}). To predict classes use SVC.") from None
        used = np.flatnonzero(weights)
        self._level = float(np.median(y[used]))  # only b depends on it, and a large one would cost digits
        problem = Problem.regression(y[used] - self._level, weights[used], self.epsilon)
        return used, [Task(np.tile(np.arange(len(used)), 2), problem)]

    def _adopt(self, *solved: Any) -> None:
        super()._adopt(*solved)
        self._b += self._level
