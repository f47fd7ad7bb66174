"""Sparse kernel expansions: choose a few of the basis functions k(·, x_i), one at a time."""

from typing import Any

import numpy as np
from scipy import linalg
from sklearn.base import MultiOutputMixin, RegressorMixin

from svmlesson._internal.arrays import Blocks, Floats, Samples
from svmlesson._internal.parameters import check_whole
from svmlesson._internal.progress import tick
from svmlesson._internal.threads import one_blas_thread
from svmlesson.estimators.rollback import all_or_nothing
from svmlesson.estimators.targets import read_numbers
from svmlesson.methods.base import KernelClassifier, KernelMethod


class _GreedyBasis(KernelMethod):
    def __init__(self, n_basis: int = 20, *, kernel: Any = "rbf", rule: str = "error") -> None:
        self.n_basis = n_basis
        self.kernel = kernel
        self.rule = rule

    def _select(self, blocks: Blocks, Y: Floats) -> None:
        """Least squares for the columns of Y, on a constant and up to `n_basis` columns of K."""
        check_whole("n_basis", self.n_basis)
        if self.rule not in ("error", "correlation"):
            raise ValueError(f"rule must be 'error' or 'correlation', not {self.rule!r}.")
        # A and `residual` hold the parts of K's columns and of Y that the basis so far does not explain.
        A = self._gram(blocks, copies=1).T
        means, sizes = A.mean(axis=0), np.einsum("ij,ij->j", A, A)
        A -= means
        residual, first_lengths = Y - Y.mean(axis=0), np.einsum("ij,ij->j", A, A)
        support, R, explained, errors = list[int](), [], [], [(residual**2).sum()]
        c = np.zeros((0, Y.shape[1]))
        with one_blas_thread():
            while len(support) < self.n_basis and errors[-1] > 1e-28 * (Y**2).sum():
                tick()
                lengths = np.einsum("ij,ij->j", A, A)
                if not (usable := lengths > 1e-22 * sizes).any():
                    break
                # Adding column a lowers the squared error by ‖aᵀ residual‖²/‖a‖².
                overlap = ((residual.T @ A) ** 2).sum(axis=0)
                gain = overlap / np.where(usable, lengths if self.rule == "error" else first_lengths, np.inf)
                i = int((usable & (gain >= (1 - 1e-9) * gain.max())).argmax())  # the first, if tied
                q, chosen = A[:, i] / np.sqrt(lengths[i]), [*support, i]
                R.append(q @ A)
                explained.append(q @ residual)
                # This is Gram–Schmidt: the chosen columns, centred, are QR. So Rc = QᵀY.
                trial = linalg.solve_triangular([row[chosen] for row in R], explained)
                if (sizes[chosen] @ trial**2).sum() > 1e20 * errors[0]:
                    break  # such large terms would cancel, and leave f to rounding
                support, c = chosen, trial
                A = linalg.blas.dger(-1.0, q, R[-1], a=A, overwrite_a=True)  # A −= q qᵀA
                residual -= np.outer(q, explained[-1])
                errors.append((residual**2).sum())
        self.support_, self.dual_coef_ = np.array(support, np.intp), c
        self.intercept_, self.errors_ = Y.mean(axis=0) - means[support] @ c, np.array(errors) / Y.size

    def _scores(self, X: Samples) -> Floats:
        return self._expand(X, self.dual_coef_, self.support_) + self.intercept_


class GreedyBasisRegressor(MultiOutputMixin, RegressorMixin, _GreedyBasis):
    """Least squares on f(x) = Σ_i c_i k(x_i, x) + b, with only a few of the c_i not zero.

    Parameters
    ----------
    n_basis : int
        How many basis functions to choose. It stops early when the fit is exact, or when the next is
        dependent on those chosen, as far as float64 can tell.
    kernel : kernel object, name or function
    rule : "error" or "correlation"
        Add the function that lowers the squared error most (forward selection), or the one that correlates
        most with the residual (orthogonal matching pursuit). All coefficients are then refitted.

    Attributes
    ----------
    support_ : (chosen,)
        The training samples, in the order chosen.
    dual_coef_, intercept_
        c, in that order, and b.
    errors_ : (chosen + 1,)
        The mean squared training error with 0, 1, 2, ... functions.

    Examples
    --------
    >>> GreedyBasisRegressor(1).fit([[0], [1], [2], [3], [4]], [0, 1, 2, 1, 0]).support_
    array([2])
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> "GreedyBasisRegressor":
        """Choose the basis for samples X with targets y, of shape (n,) or (n, targets)."""
        blocks = self._keep_samples(X)
        y = read_numbers(self._check_targets(y), self)
        self._select(blocks, y.reshape(len(y), -1))
        if y.ndim == 1:
            self.dual_coef_, self.intercept_ = self.dual_coef_[:, 0], self.intercept_[0]
        return self

    def predict(self, X: Any) -> Floats:
        """f(x) for each sample."""
        return self._scores(self._check_new_samples(X))


class GreedyBasisClassifier(_GreedyBasis, KernelClassifier):
    """`GreedyBasisRegressor` on each class's 0–1 indicator, with one basis for all classes.

    With two classes, `decision_function` is the least-squares fit to y = ±1.

    Parameters
    ----------
    n_basis, kernel, rule
        As in `GreedyBasisRegressor`.

    Examples
    --------
    >>> GreedyBasisClassifier(1).fit([[0], [1], [2], [3], [4]], list("aabaa")).predict([[2.1]]).tolist()
    ['b']
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> "GreedyBasisClassifier":
        """Choose the basis for samples X with labels y."""
        blocks = self._keep_samples(X)
        labels = self._number_classes(y)
        self._select(blocks, np.eye(len(self.classes_))[labels])
        return self
