"""Support vector regression."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive
from svmlesson._internal.warning import warn
from svmlesson.estimators.problems import Problems
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.estimators.support_vectors import SupportVectorMachine
from svmlesson.estimators.targets import read_numbers
from svmlesson.estimators.training import TrainingSet
from svmlesson.solver.engineering.repeated_rows import RepeatedRows
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.solve import solve
from svmlesson.solver.stopping import StoppingRule


class SVR(RegressorMixin, SupportVectorMachine):
    """Minimise ½‖w‖² + C Σ (|y_i − f(x_i)| − ε)₊, with the solver and the certificate of `SVC`.

    Its attributes are those of `SVC` that do not speak of classes.

    Parameters
    ----------
    C : float
        The price of a unit of error outside the tube. It must be finite.
    epsilon : float
        The half width ε of the tube inside which errors cost nothing, in the targets' unit.
    kernel, degree, gamma, coef0, tol, max_iter, cache_size, shrinking, verbose
        As in `SVC`.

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
        shrinking: bool = True,
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.epsilon = epsilon
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.shrinking = shrinking
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the model on targets y of shape (n,). The arguments and steps are those of `SVC.fit`."""
        training = self._check_input(X, y, sample_weight)
        problems = self._pose(training, self.C)
        rows = self._make_rows(training)
        with StoppingRule(self.tol, self.max_iter) as stop:
            solutions = [solve(RepeatedRows(rows, problems.samples), problems[0], stop)]
        self._warn_unless_optimal(rows, problems, solutions, stop)
        self._keep_support_vectors(training, problems, solutions)
        return self

    def _pose(self, training: TrainingSet, C: float) -> Problems:
        problem = Problem.regression(training.y, C * training.weights, self.epsilon)
        return Problems.of_one(problem, samples=np.tile(np.arange(len(training.y)), 2))

    def _keep_support_vectors(
        self, training: TrainingSet, problems: Problems, solutions: list[Solution]
    ) -> None:
        super()._keep_support_vectors(training, problems, solutions)
        self._b += self._level

    def predict(self, X: Any) -> Floats:
        """f(x) for each sample."""
        return self._f(self._check_new_samples(X))[:, 0]

    def _check_parameters(self) -> None:
        check_positive("C", self.C)
        check_positive("epsilon", self.epsilon, zero=True)

    def _read_targets(self, given: TrainingSet) -> TrainingSet:
        """Leave out the samples of weight 0, and measure the targets from their median."""
        if given.y.ndim != 1:
            raise ValueError("SVR predicts one number, so y must have one column. See MultiOutputRegressor.")
        given = given._replace(y=read_numbers(given.y, self))
        training = given.take(np.flatnonzero(given.weights), is_gram=self._is_precomputed)
        spread = np.ptp(training.y)
        if 0 < spread <= 2 * self.epsilon:
            warn(
                f"The targets span only {spread:.3g}, so a tube with epsilon={self.epsilon:g} holds them "
                "all, and the model is a constant. epsilon is in the targets' unit: lower it, or scale them.",
                UserWarning,
            )
        self._level = float(np.median(training.y))  # only b depends on it, and a large one would cost digits
        return training._replace(y=training.y - self._level)
