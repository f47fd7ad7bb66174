"""The support vector classifier."""

import math
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from svmlesson._internal.arrays import Floats, Ints, Samples, spans
from svmlesson.estimator import SupportVectorMachine
from svmlesson.one_versus_one import pair_scores, pairs, row_against, vote
from svmlesson.solver.batch import Task
from svmlesson.solver.problem import Problem, Solution
from svmlesson.targets import check_targets, class_factors, encode_classes


class SVC(ClassifierMixin, SupportVectorMachine):
    """A support vector classifier that proves how near to optimal it is.

    Several classes are trained one-versus-one. A 0/1 indicator matrix as `y` is trained one-versus-rest.

    Parameters
    ----------
    C : float
        The price of a unit of slack. ``math.inf`` is the hard margin.
    kernel : Kernel, str or callable
        A kernel object; "linear", "poly", "rbf", "sigmoid" or "precomputed"; or a function (X, Z) → Gram.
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
    ) -> None:
        self.C, self.kernel, self.degree, self.gamma, self.coef0 = C, kernel, degree, gamma, coef0
        self.tol, self.max_iter, self.cache_size, self.class_weight = tol, max_iter, cache_size, class_weight

    def decision_function(self, X: Any) -> Floats:
        """f(x) of shape (n,) for two classes; otherwise a column for each class's votes or each label's f."""
        X = self._check_samples(X)
        if self._votes:
            batches = spans(X.shape[0], max(1, 2**22 // len(self._b)))
            return np.concatenate([vote(self._scores(X[batch]), len(self.classes_)) for batch in batches])
        return self._scores(X) if self._multilabel else self._scores(X)[:, 0]

    def predict(self, X: Any) -> np.ndarray:
        """The class of each sample, or its row of 0/1 labels. A score of exactly 0 counts as positive."""
        scores = self.decision_function(X)
        if self._multilabel:
            return (scores >= 0).astype(self._label_type)
        return self.classes_[scores.argmax(axis=1) if self._votes else (scores >= 0).astype(int)]

    def _pose(self, y: Any, weights: Floats) -> tuple[Ints, list[Task]]:
        y = check_targets(y, len(weights))
        self._multilabel, self._votes, self._label_type = y.ndim == 2, False, y.dtype
        if self._multilabel:
            return self._pose_one_versus_rest(y, weights)
        classes, codes = encode_classes(y)
        weights = weights * class_factors(self.class_weight, classes, codes, weights)[codes]
        used = np.flatnonzero(weights)
        present = np.bincount(codes[used], minlength=len(classes)) > 0
        self.classes_, self._codes = classes[present], (np.cumsum(present) - 1)[codes[used]]
        if len(self.classes_) < 2:
            raise ValueError(
                "y holds only one class (among rows of non-zero weight). Give samples of at least two."
            )
        self._votes = len(self.classes_) > 2
        if self._votes:
            return self._pose_one_versus_one(used, weights)
        problem = Problem.classification(2.0 * self._codes - 1, weights[used])
        return used, [Task(np.arange(len(used)), problem)]

    def _pose_one_versus_one(self, used: Ints, weights: Floats) -> tuple[Ints, list[Task]]:
        order = np.argsort(self._codes, kind="stable")  # class by class, a pair's part of K is quick to copy
        used, self._codes = used[order], self._codes[order]
        members = np.split(np.arange(len(used)), np.cumsum(np.bincount(self._codes))[:-1])
        tasks, weights = [], weights[used]
        for a, b in pairs(len(members)):
            samples = np.concatenate([members[a], members[b]])
            signs = np.where(self._codes[samples] == b, 1.0, -1.0)
            tasks.append(Task(samples, Problem.classification(signs, weights[samples])))
        return used, tasks

    def _pose_one_versus_rest(self, Y: np.ndarray, weights: Floats) -> tuple[Ints, list[Task]]:
        if not ((Y == 0) | (Y == 1)).all():
            raise ValueError(
                "A y with several columns must hold only 0 and 1. Use MultiLabelBinarizer to make one."
            )
        self.classes_, used = np.arange(Y.shape[1]), np.flatnonzero(weights)
        tasks, weights, samples = [], weights[used], np.arange(len(used))
        for codes in Y[used].T.astype(np.intp):
            factors = class_factors(self.class_weight, np.arange(2), codes, weights)
            if not factors.all():
                raise ValueError(
                    "With several labels, a class weight of 0 leaves one class. Use weights above 0."
                )
            tasks.append(Task(samples, Problem.classification(2.0 * codes - 1, weights * factors[codes])))
        return used, tasks

    def _coefficients(self, tasks: list[Task], solutions: list[Solution], n: int) -> Floats:
        if not self._votes:
            return super()._coefficients(tasks, solutions, n)
        packed = np.zeros((len(self.classes_) - 1, n))
        for (a, b), task, solution in zip(pairs(len(self.classes_)), tasks, solutions, strict=True):
            packed[row_against(self._codes[task.samples], a, b), task.samples] = solution.c
        return packed

    def _adopt(self, X: Samples, used: Ints, tasks: list[Task], solutions: list[Solution]) -> None:
        super()._adopt(X, used, tasks, solutions)
        if not self._multilabel:
            self._codes = np.bincount(used, self._codes)[self.support_].astype(np.intp)
            self.n_support_ = np.bincount(self._codes, minlength=len(self.classes_))
        if len(solutions) == 1:
            self.alpha_ = np.bincount(used, solutions[0].alpha, X.shape[0])
            box = tasks[0].problem
            self.C_ = np.bincount(used, self.C * (box.upper - box.lower), X.shape[0])
            self.margin_ = 2 / math.sqrt(solutions[0].w_squared) if solutions[0].w_squared > 0 else math.inf

    def _scores(self, X: Samples) -> Floats:
        if not self._votes:
            return super()._scores(X)
        members = [np.flatnonzero(self._codes == a) for a in range(len(self.classes_))]
        return pair_scores(self._expansions(X, members)) + self._b

    def _by_problem(self) -> Floats:
        if not self._votes:
            return self.dual_coef_
        codes, columns = self._codes, np.arange(len(self._codes))
        return np.array([
            self.dual_coef_[row_against(codes, a, b), columns] * ((codes == a) | (codes == b))
            for a, b in pairs(len(self.classes_))
        ])  # fmt: skip

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
