"""Large linear problems, and many classes, have methods of their own. They must end at the same optimum."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sklearn.svm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from svmlesson import SVC, SVR, c_path
from svmlesson.kernels import RBF
from svmlesson.solver.engineering.cholesky import factorise
from svmlesson.solver.engineering.feasibility import rebalanced
from tests.oracle import two_clouds

pytestmark = pytest.mark.filterwarnings("error")


def documents(n, seed=0):
    rng = np.random.default_rng(seed)
    X = sparse.random_array((n, 3000), density=0.005, rng=rng, format="csr")
    return X, np.sign(X @ rng.normal(size=3000) + rng.normal(size=n) + 1)


def linear_gap(svm, X, y, weights=1.0):
    w = svm.coef_[0]
    assert abs(svm.alpha_ @ y) <= 1e-9 * svm.alpha_.sum() and (svm.alpha_ <= svm.C * weights).all()
    P = w @ w / 2 + (svm.C * weights * np.maximum(0, 1 - y * (X @ w + svm.intercept_))).sum()
    return (P - svm.alpha_.sum() + w @ w / 2) / P


@settings(max_examples=30)
@given(
    st.integers(0, 999), st.sampled_from(["dense", "unscaled", "separable", "ties", "rare", "sparse"]),
    st.sampled_from([1e-4, 1, 100, 1e4]), st.booleans(),
)  # fmt: skip
def test_a_large_linear_problem_is_certified(seed, kind, C, weighted):
    X, y = (
        documents(2500, seed)
        if kind == "sparse"
        else two_clouds(2500, 6, 5 if kind == "separable" else 1, seed)
    )
    if kind == "unscaled":
        X = (X + 3) * np.logspace(-2, 2, 6)
    if kind == "ties":
        X = 1.0 * (X > 0)
    if kind == "rare":
        y[10:] = -1
    weights = (
        np.random.default_rng(seed).choice([0, 0.1, 1, 1, 1, 1, 1, 5], 2500) if weighted else np.ones(2500)
    )
    weights[:2] = 1
    svm = SVC(C, "linear").fit(X, y, weights)
    assert linear_gap(svm, X, y, weights) <= svm.duality_gap_ + 1e-9 <= 1e-3


@pytest.mark.parametrize("make", [two_clouds, documents])
@pytest.mark.parametrize("kind", [SVC, SVR])
def test_the_linear_methods_agree_with_libsvm_and_leave_little_to_smo(make, kind):
    X, y = make(2200)
    ours = kind(0.5, "linear", tol=1e-5).fit(X, y)
    theirs = getattr(sklearn.svm, kind.__name__)(C=0.5, kernel="linear", tol=1e-5).fit(X, y)
    score = "predict" if kind is SVR else "decision_function"
    assert_allclose(getattr(ours, score)(X), getattr(theirs, score)(X), atol=2e-3)
    assert ours.n_iter_[0] < 100


@pytest.mark.parametrize("make", [two_clouds, documents])
def test_a_linear_path_is_certified(make):
    X, y = make(2500)
    for svm in c_path(SVC(kernel="linear"), X, y, [0.01, 0.1, 1, 10]):
        assert linear_gap(svm, X, y) <= 1e-3


def test_a_small_max_iter_still_cuts_a_linear_fit_short():
    with pytest.warns(ConvergenceWarning, match="after 50 steps"):
        SVC(kernel="linear", max_iter=50).fit(*two_clouds(2500))


@given(st.integers(0, 999), st.sampled_from([0, 0.5]), st.floats(-3, 3))
def test_rebalancing_restores_the_sum_within_the_box(seed, middle, total):
    y = np.resize([1.0, -1.0], 10)
    c = y * np.random.default_rng(seed).choice([0, middle, 1], 10)
    lower, upper = np.minimum(y, 0), np.maximum(y, 0)
    new = rebalanced(c, total, lower, upper)
    assert new.sum() == pytest.approx(total, abs=1e-12)
    assert (lower <= new).all() and (new <= upper).all()


@pytest.mark.parametrize("n", [5, 1100])
def test_cholesky_by_tiles(n):
    K = RBF(1.0)(two_clouds(n)[0]) + np.eye(n)
    A = K.copy()
    factorise(A, lambda: None)
    assert_allclose(np.tril(A), np.linalg.cholesky(K), atol=1e-12)


def pair_gaps(svm, X, y):
    """Each pair's (P − D)/P, from LIBSVM's layout of `dual_coef_`."""
    own = y[svm.support_]
    for b, (first, second) in zip(svm.intercept_, itertools.combinations(svm.classes_, 2), strict=True):
        c = svm.dual_coef_[second - 1] * (own == first) + svm.dual_coef_[first] * (own == second)
        rows = np.isin(y, (first, second))
        assert abs(c).max() <= svm.C and abs(c.sum()) <= 1e-9 * abs(c).sum()
        half_norm = c @ svm.kernel_(svm.support_vectors_) @ c / 2
        f = svm.kernel_(X[rows], svm.support_vectors_) @ c + b
        P = half_norm + svm.C * np.maximum(0, 1 - np.where(y[rows] == second, f, -f)).sum()
        yield (P - abs(c).sum() + half_norm) / P


@settings(max_examples=40)
@given(
    st.integers(0, 999), st.sampled_from([(40, 4), (300, 7), (1100, 3)]), st.sampled_from([0.5, 3, 10]),
    st.sampled_from(["linear", "rbf", "poly"]), st.sampled_from([1e-3, 1, 1e3]), st.sampled_from([400, 0.5]),
)  # fmt: skip
def test_every_pair_of_classes_is_certified(seed, size, spread, kernel, C, cache_size):
    X, y = make_blobs(size[0], 3, centers=size[1], cluster_std=spread, random_state=seed)
    X[0] = X[-1]
    svm = SVC(C, kernel, cache_size=cache_size).fit(X, y)
    assert max(pair_gaps(svm, X, y)) <= svm.duality_gap_ + 1e-8 <= 1e-3 + 1e-8


def test_max_iter_counts_each_pairs_steps():
    X, y = make_blobs(300, centers=4, cluster_std=5, random_state=0)
    with pytest.warns(ConvergenceWarning, match="after 9 steps"):
        svm = SVC(max_iter=9).fit(X, y)
    assert svm.n_iter_.tolist() == [9] * 6
    assert max(pair_gaps(svm, X, y)) <= svm.duality_gap_ + 1e-9


def test_many_classes_with_no_hard_margin():
    with pytest.raises(ValueError, match="not separable"):
        SVC(math.inf, "linear").fit(*make_blobs(90, cluster_std=9, random_state=0))


@pytest.mark.parametrize(
    ("model", "n", "d", "classes"),
    [
        (SVC(), 3000, 60, 2),
        (SVC(), 500, 300, 2),
        (SVC(), 1500, 20, 6),
        (SVC(kernel="linear"), 1900, 300, 2),
        (SVC(kernel="linear"), 20_000, 30, 2),
        (SVR(), 1500, 10, 9),
    ],
    ids=str,
)
def test_fits_on_several_threads_at_once_equal_a_fit_alone(model, n, d, classes):
    X, y = make_blobs(n, d, centers=classes, cluster_std=4 * d**0.5, random_state=0)

    def coefficients(_):
        return sklearn.clone(model).fit(X / X.std(), y).dual_coef_

    with threadpool_limits(1):
        alone = coefficients(0)
    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        for other in [coefficients(0), *pool.map(coefficients, range(3))]:
            assert_array_equal(other, alone)
        assert {library["num_threads"] for library in threadpool_info()} == {2}
