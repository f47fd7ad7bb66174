import math

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes, make_friedman1

from svmlesson import SVR
from svmlesson.kernels import Linear

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("n", [100, 900])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_agrees_with_scikit_learn(kernel, n):
    X, y = make_friedman1(n, noise=1, random_state=0)
    weights, settings = (
        np.arange(n) % 3 + 1,
        {"kernel": kernel, "gamma": 0.3, "C": 3, "epsilon": 0.5, "tol": 1e-6},
    )
    ours, theirs = SVR(**settings).fit(X, y, weights), sklearn.svm.SVR(**settings).fit(X, y, weights)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=2e-3)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-3)
    assert not np.isin(np.flatnonzero(abs(ours.predict(X) - y) < 0.499), ours.support_).any()


@pytest.mark.parametrize(
    ("unit", "level", "C"), [(1, 0, 1), (1, 0, 1e4), (1e-6, 0, 1e-5), (1, 1.7e9, 1), (1e6, 0, 1e6)]
)
def test_the_gap_closes_at_any_scale(unit, level, C):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    y = unit * y + level
    svr = SVR(C=C, kernel=Linear(), epsilon=5 * unit).fit(X, y)
    w, c = svr.coef_[0], svr.dual_coef_[0]
    P = w @ w / 2 + C * np.maximum(abs(y - svr.predict(X)) - 5 * unit, 0).sum()
    D = c @ (y - level)[svr.support_] - 5 * unit * abs(c).sum() - w @ w / 2
    assert -1e-6 < (P - D) / P <= 1e-3


def test_a_tube_that_holds_everything():
    with pytest.warns(UserWarning, match="span only 4.*epsilon=10.*targets' unit"):
        svr = SVR(epsilon=10).fit([[0], [1], [2]], [1, 2, 5])
    assert (len(svr.support_), svr.predict([[7]])[0]) == (0, 3)


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [({"epsilon": -1}, [0, 1], "epsilon"), ({"C": math.inf}, [0, 1], "finite"), ({}, ["a", "b"], "use SVC")],
)
def test_bad_input(settings, y, message):
    with pytest.raises(ValueError, match=message):
        SVR(**settings).fit([[0], [1]], y)
