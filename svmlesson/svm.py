"""The support vector classifier. To read the library, start at `SVC.fit`."""

import math
from typing import Any, NoReturn, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from svmlesson._internal.arrays import Floats, Samples, spans
from svmlesson._internal.parameters import check_positive
from svmlesson.estimators import multiclass
from svmlesson.estimators.batch import solve_each
from svmlesson.estimators.problems import Problems
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.estimators.support_vectors import SupportVectorMachine
from svmlesson.estimators.targets import number_classes, read_indicators
from svmlesson.estimators.training import TrainingSet
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.solve import solve
from svmlesson.solver.stopping import StoppingRule

VOTES_AT_ONCE = 4_000_000  # samples × pairs of classes; it bounds the memory of a prediction
NO_PROBABILITIES = (
    "SVC gives no probabilities of its own. In place of SVC(..., probability=True), write "
    "sklearn.calibration.CalibratedClassifierCV(SVC(...), ensemble=False)."
)


class SVC(ClassifierMixin, SupportVectorMachine):
    """A support vector classifier that proves how near to optimal it is.

    Several classes are trained one-versus-one. A 0/1 indicator matrix as `y` is trained one-versus-rest.

    Parameters
    ----------
    C : float
        The price of a unit of slack. ``math.inf`` is the hard margin.
    kernel : Kernel, str or callable
        A kernel object, a function (X, Z) → Gram matrix, or one of "linear", "poly", "rbf", "sigmoid",
        "cosine" and "precomputed".
    degree, gamma, coef0 : optional
        The parameters of a named kernel, as in scikit-learn. With no `gamma`, "rbf" takes 1/Σ_j Var(x_j).
    tol : float
        The KKT violation and the relative duality gap to reach.
    max_iter : int
        The most pair updates in each problem, or −1 to leave that to the solver.
    cache_size : float
        Megabytes for kernel rows.
    class_weight : dict or "balanced", optional
        A factor on C for each class.
    decision_function_shape : "ovr" or "ovo"
        With many classes, `decision_function` has a column for each class, or for each pair of classes.
    break_ties : bool
        Settle tied votes by the summed scores. False gives them to the earlier class.
    probability : False
        For probabilities, use ``CalibratedClassifierCV(SVC(), ensemble=False)``.
    random_state, shrinking, verbose
        Accepted from scikit-learn's code, and without effect: every fit is repeatable.

    Attributes
    ----------
    classes_ : array
        The labels, sorted. Of two classes, the later one is positive.
    support_, support_vectors_ : array
        The training rows with α > 0, in their order: their numbers, and the rows themselves.
    dual_coef_ : array of shape (n_classes − 1 or n_labels, n_support)
        c_i = α_i y_i.
    intercept_, coef_, n_iter_ : array
        For each two-class problem: b, w (linear kernel only) and the number of pair updates.
    alpha_, C_ : array of shape (n,)
        For two classes: α for every training row, and its bound, which is C times that row's weights.
    margin_ : float
        For two classes: the full width ρ = 2/‖w‖.
    duality_gap_, converged_ : float, bool
        The largest (P − D)/P of the problems, and whether all were solved to `tol`.
    kernel_ : Kernel
        The kernel that was used.

    Examples
    --------
    >>> svm = SVC(C=math.inf, kernel="linear").fit([[0, 0], [2, 2], [3, 4]], ["no", "yes", "yes"])
    >>> svm.alpha_.round(6), svm.coef_.round(6), round(svm.margin_, 3)
    (array([0.25, 0.25, 0.  ]), array([[0.5, 0.5]]), 2.828)
    >>> print(svm.predict([[0, 1], [4, 0]]))
    ['no' 'yes']
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: Any = "rbf",
        *,
        degree: int | None = None,
        gamma: float | str | None = None,
        coef0: float | None = None,
        tol: float = 1e-3,
        max_iter: int = -1,
        cache_size: float = 400,
        class_weight: dict[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = True,
        probability: bool = False,
        random_state: Any = None,
        shrinking: bool = True,
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.probability = probability
        self.random_state = random_state
        self.shrinking = shrinking
        self.verbose = verbose

    @all_or_nothing  # an error or Ctrl-C leaves the model as it was
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the model.

        Parameters
        ----------
        X : array or sparse matrix of shape (n, d), or a list of n samples
            With ``kernel="precomputed"``, the Gram matrix, of shape (n, n).
        y : array of shape (n,), or 0/1 matrix of shape (n, labels)
            The classes, under any names.
        sample_weight : array of shape (n,), optional
            A factor on C for each sample. A weight of 0 leaves the sample out.
        """
        # Steps 1, 3 and 5 are shared with SVR, in estimators/support_vectors.py.
        # 1. Check the input, and number the classes from 0.
        training = self._check_input(X, y, sample_weight)

        # 2. Pose the dual. Two classes give one problem. More give several, as lesson 09 explains.
        problems = self._pose(training, self.C)

        # 3. Make the rows of the Gram matrix K. Those of a large one are computed only when needed.
        rows = self._make_rows(training)

        # 4. Solve. Inside the `with`, a long fit shows its progress.
        with StoppingRule(self.tol, self.max_iter, len(problems)) as stop:
            if len(problems) == 1:
                solutions = [solve(rows, problems[0], stop)]
            else:
                solutions = solve_each(rows, problems, stop, self._cache_bytes)
        self._warn_unless_optimal(rows, problems, solutions, stop)

        # 5. Keep the support vectors.
        self._keep_support_vectors(training, problems, solutions)
        return self

    def _pose(self, training: TrainingSet, C: float) -> Problems:
        """The duals at this C. With two classes, only the last three lines run."""
        if self._multilabel:
            return multiclass.one_versus_rest(training.y, C, training.weights, self.class_weight)
        if self._is_one_versus_one:
            return multiclass.one_versus_one(training.y, C * training.weights)
        y = 2.0 * training.y - 1  # the classes 0 and 1 become the labels −1 and +1
        problem = Problem.classification(y, C * training.weights)
        return Problems.of_one(problem)

    def _keep_support_vectors(
        self, training: TrainingSet, problems: Problems, solutions: list[Solution]
    ) -> None:
        """Add what only a classifier has to `support_`, `dual_coef_` and the other shared attributes."""
        super()._keep_support_vectors(training, problems, solutions)
        if not self._multilabel:
            self._support_classes = training.spread(training.y)[self.support_].astype(np.intp)
            self.n_support_ = np.bincount(self._support_classes, minlength=len(self.classes_))
        if len(solutions) == 1:
            (solution,) = solutions
            self.alpha_ = training.spread(solution.alpha)
            self.C_ = training.spread(self.C * training.weights)
            # ρ = 2/‖w‖
            self.margin_ = 2 / math.sqrt(solution.w_squared) if solution.w_squared > 0 else math.inf

    def decision_function(self, X: Any) -> Floats:
        """f(x) of shape (n,) for two classes; otherwise a column for each class's votes or each label's f."""
        X = self._check_new_samples(X)
        if self._multilabel:
            return self._f(X)
        if not self._is_one_versus_one:
            return self._f(X)[:, 0]
        if self.decision_function_shape == "ovo":
            return -self._f(X)  # scikit-learn's sign: positive for the earlier class of each pair
        return self._votes(X)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each sample, or its row of 0/1 labels. With two classes, f(x) = 0 is positive."""
        X = self._check_new_samples(X)
        if self._multilabel:
            return (self._f(X) >= 0).astype(self._label_type)
        if not self._is_one_versus_one:
            return self.classes_[(self._f(X)[:, 0] >= 0).astype(int)]
        votes = self._votes(X) if self.break_ties else self._votes(X).round()
        return self.classes_[votes.argmax(axis=1)]

    @property
    def predict_proba(self) -> NoReturn:
        """Not offered: see `probability`."""
        raise AttributeError(NO_PROBABILITIES)

    def _votes(self, X: Samples) -> Floats:
        batches = spans(X.shape[0], max(1, VOTES_AT_ONCE // len(self._b)))
        return np.concatenate([multiclass.vote(self._f(X[rows]), len(self.classes_)) for rows in batches])

    def _check_parameters(self) -> None:
        check_positive("C", self.C, infinite=True)
        if self.probability not in (False, "deprecated"):  # the second is scikit-learn's default
            raise ValueError(NO_PROBABILITIES)
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise ValueError(
                f"decision_function_shape must be 'ovr' or 'ovo', not {self.decision_function_shape!r}."
            )

    def _read_targets(self, given: TrainingSet) -> TrainingSet:
        """Number the classes from 0, apply their weights, and leave out the samples of weight 0."""
        self._label_type = given.y.dtype
        self._multilabel = given.y.ndim == 2
        if self._multilabel:
            self.classes_ = np.arange(given.y.shape[1])
            given = given._replace(y=read_indicators(given.y))
        else:
            self.classes_, y, weights = number_classes(given.y, given.weights, self.class_weight)
            given = given._replace(y=y, weights=weights)
        self._is_one_versus_one = not self._multilabel and len(self.classes_) > 2

        used = np.flatnonzero(given.weights)
        if self._is_one_versus_one and not self._is_precomputed:
            used = used[np.argsort(given.y[used], kind="stable")]  # then a pair's part of K is quick to read
        return given.take(used, is_gram=self._is_precomputed)

    def _expand(self, X: Samples, centres: Samples) -> Floats:
        if self._is_one_versus_one:
            return multiclass.pair_expansions(
                self.kernel_, X, centres, self.dual_coef_, self._support_classes
            )
        return super()._expand(X, centres)

    def _coef_by_problem(self) -> Floats:
        if self._is_one_versus_one:
            return multiclass.coef_by_pair(self.dual_coef_, self._support_classes)
        return self.dual_coef_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
