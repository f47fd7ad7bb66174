"""Small problems with exact answers, of the kinds on which SVM solvers hang or go wrong."""

import math
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning

from svmlesson import SVC, IndefiniteKernelWarning, solve_dual
from svmlesson.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid
from svmlesson.solver.engineering import schedule
from tests.oracle import column, relative_gap, two_clouds

pytestmark = pytest.mark.filterwarnings("error")
Y = [-1, -1, 1, 1]


@pytest.fixture(autouse=True, params=["extra digits", "normal stopping"])
def precision(request, monkeypatch):
    """Every case runs twice, since a small problem is otherwise solved far beyond `tol`."""
    if request.param == "extra digits":
        return 1e-9
    monkeypatch.setattr(schedule, "HAND_SIZED", 0)
    return 2e-3


def linear(X, y, C=1.0):
    return SVC(C=C, kernel="linear").fit(X, y)


@pytest.mark.parametrize("C", [math.inf, 10.0])
@pytest.mark.parametrize(
    ("X", "y", "w", "b", "alpha"),
    [
        ([[0, 0], [2, 2], [3, 4]], [-1, 1, 1], [0.5, 0.5], -1, [0.25, 0.25, 0]),
        ([[0, 0], [2, 0], [2, 3]], [-1, 1, 1], [1, 0], -1, [0.5, 0.5, 0]),
        ([[0, 0], [0, 1], [2, 0], [2, 1]], Y, [1, 0], -1, None),
    ],
)
def test_hand_solutions(X, y, w, b, alpha, C, precision):
    svm = linear(X, y, C)
    assert_allclose([*svm.coef_[0], *svm.intercept_], [*w, b], atol=precision)
    assert svm.margin_ == pytest.approx(2 / np.linalg.norm(w), abs=precision)
    assert svm.alpha_.sum() == pytest.approx(np.dot(w, w), abs=precision)
    if alpha:
        assert_allclose(svm.alpha_, alpha, atol=precision)


def test_every_vector_at_its_bound():
    solution = solve_dual([[1, -1], [-1, 1]], [-1, 1], 0.1)
    assert_allclose([*solution.alpha, solution.objective], [0.1, 0.1, 0.18])
    assert -0.8 <= solution.b <= 0.8


def test_xor(precision):
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    svm = SVC(C=math.inf, kernel=Polynomial(2)).fit(X, -X[:, 0] * X[:, 1])
    assert_allclose(svm.alpha_, 1 / 8, atol=precision)
    assert_allclose(svm.decision_function([[2, 3], [0, 0]]), [-6, 0], atol=10 * precision)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("offset", [1e4, 1e5, 1.7e9])
def test_large_offset(offset, form, precision):
    X = form(np.c_[offset + column([0, 1, 3, 4]), np.zeros((4, 30))])
    svm = linear(X, Y)
    assert_allclose(svm.decision_function(X), [-2, -1, 1, 2], atol=precision)
    assert_allclose(X @ svm.coef_[0] + svm.intercept_, [-2, -1, 1, 2], atol=1e-5)
    assert_allclose(RBF(1.0)(X)[0], [1, 0.606531, 0.011109, 0.000335], atol=1e-6)
    assert_allclose(SVC(C=10, gamma=0.5).fit(X, Y).decision_function(X), Y, atol=precision)
    for kernel in (Polynomial(1), 2 * Linear() + RBF(1.0)):
        near = column([0, 1, 3, 4])
        expected = SVC(kernel=kernel).fit(near, Y).decision_function(near)
        assert_allclose(SVC(kernel=kernel).fit(X, Y).decision_function(X), expected, atol=precision)


@pytest.mark.parametrize(("x", "C"), [([0, 1e5, 2e5], 1.0), ([0, 1, 2], 1e10)])
def test_huge_scale_or_C(x, C):
    svm = linear(column(x), [1, -1, 1], C)
    assert_allclose(svm.alpha_, [C / 2, C, C / 2], rtol=1e-6)
    assert_allclose(svm.decision_function(column(x)), 1, atol=1e-3)


def test_unscaled_polynomial():
    X = column([100, 200, 300])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # f is at the limit of float64
        svm = SVC(kernel=Polynomial(3, offset=0)).fit(X, [1, -1, 1])
    assert_allclose(svm.alpha_, [19 / 26, 1, 7 / 26], rtol=1e-6)
    assert_allclose(svm.decision_function(X), 1, atol=0.1)


@pytest.mark.parametrize(("C", "optimum"), [(1, 48.8757), (100, 2892.09)])
def test_unscaled_breast_cancer(C, optimum):
    X, labels = load_breast_cancer(return_X_y=True)
    svm = linear(X, labels, C)
    w = svm.coef_[0]
    slack = np.maximum(0, 1 - (2 * labels - 1) * (X @ w + svm.intercept_))
    assert w @ w / 2 + C * slack.sum() == pytest.approx(optimum, rel=1e-3)


@pytest.mark.parametrize(
    ("X", "y", "kernel"),
    [
        (column([0, 1, 2]), [1, -1, 1], Linear()),
        (*two_clouds(700), Linear()),
        (*two_clouds(700), Polynomial(2)),
        *[(column([0, 1, 1, 2]), Y, kernel) for kernel in (Linear(), RBF(1.0), Polynomial())],
        (column([0, 0]), [-1, 1], Linear()),
    ],
)
def test_hard_margin_without_separation(X, y, kernel):
    with pytest.raises(ValueError, match=r"not separable.*finite C"):
        SVC(C=math.inf, kernel=kernel).fit(X, y)


def test_unscaled_breast_cancer_is_separable():
    X, labels = load_breast_cancer(return_X_y=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # near the limit of float64
        assert linear(X, labels, math.inf).score(X, labels) == 1


def test_a_far_sample_does_not_hide_a_hard_margin():
    assert linear(column([-2, -1, 1, 2, 1e9]), [*Y, 1], math.inf).margin_ == pytest.approx(2)


def test_a_kernel_class_of_ones_own_is_tested_for_psd():
    class Own(Kernel):
        def blocks(self, X, Z, dtype=float):
            return lambda rows, columns: np.tanh(0.8 * X[rows] @ Z[columns].T)

    with pytest.warns(IndefiniteKernelWarning):
        SVC(kernel=Own()).fit(column([1, 2, 3, 4]), Y)


def test_a_thin_hard_margin_is_found():
    svm = linear(column([-1, 0, 1e-5, 1]), Y, math.inf)
    assert svm.margin_ == pytest.approx(1e-5, rel=1e-3)


@pytest.mark.parametrize(
    ("x", "y", "C", "w", "b"),
    [
        ([0, 1, 4], [-1, -1, 1], 0.1, 0.3, -1.15),
        ([0, 1, 3, 4, 5, 6], [-1, -1, 1, 1, 1, -1], 1, 0.4, -1),
        ([0, 2, 2, 4], Y, 1, 0.5, -1),
    ],
    ids=["no free vector", "bounded vectors", "zero curvature"],
)
def test_intercept(x, y, C, w, b, precision):
    svm = linear(column(x), y, C)
    assert_allclose([svm.coef_[0, 0], svm.intercept_[0]], [w, b], atol=precision)


def test_indefinite_kernel_warns():
    X = column([1, 2, 3, 4])
    with pytest.warns(IndefiniteKernelWarning, match="not positive semi-definite") as caught:
        SVC(kernel=Sigmoid(0.8)).fit(X, Y)
    assert caught[0].filename == __file__
    with pytest.warns(IndefiniteKernelWarning):
        solve_dual(Sigmoid(0.8)(X), Y, 1.0)


def test_max_iter_gives_the_gap_and_the_cure():
    X, y = two_clouds(900)
    with pytest.warns(
        ConvergenceWarning, match=r"after 50 steps at a relative duality gap of 0\.\d.*max_iter"
    ):
        svm = SVC(kernel=RBF(1.0), max_iter=50).fit(X, y)
    assert not svm.converged_
    assert svm.duality_gap_ == pytest.approx(relative_gap(svm, X, y, RBF(1.0)(X)), rel=1e-6)


def test_beyond_float64_the_model_is_still_useful():
    X, y = two_clouds(200)
    with pytest.warns(ConvergenceWarning, match="scale the features"):
        svm = linear(1e8 * X, y, 1e8)
    assert_allclose(svm.decision_function(1e8 * X), linear(X, y, 1e5).decision_function(X), atol=0.02)


@pytest.mark.parametrize("seed", range(12))
def test_rounding_errors_that_cancel_by_luck_are_no_certificate(seed):
    X, y = two_clouds(5, 5, 0, seed)
    X[4] = X[1]  # opposite labels, so two terms of about 10¹⁷ must cancel in f
    with pytest.warns(ConvergenceWarning, match="scale the features"):
        assert not SVC(C=1e7, kernel=Polynomial(2)).fit(100 * X, y).converged_
