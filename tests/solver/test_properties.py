import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from svmlesson import SVC, smo_steps, solve_dual
from svmlesson.kernels import RBF, Linear, Polynomial
from svmlesson.kernels.gram import check_gram
from svmlesson.solver.engineering import schedule, working_set
from svmlesson.solver.engineering.block import Block
from svmlesson.solver.engineering.shrinking import smo_with_shrinking
from svmlesson.solver.problem import Problem
from tests.oracle import relative_gap, two_clouds

SEEDS = st.integers(0, 10_000)


def powers(low, high):
    return st.integers(low, high).map(lambda power: 10.0**power)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@settings(max_examples=200)
@given(
    SEEDS, st.sampled_from([3, 10, 60, 150]), st.sampled_from([1, 2, 10]), st.sampled_from([0, 1, 5]),
    powers(-5, 5), st.sampled_from([0, 1e4, 1e7]), st.booleans(), powers(-6, 8), st.integers(0, 3),
)  # fmt: skip
def test_the_gap_closes_wherever_float64_can_express_it(seed, n, d, distance, scale, offset, twins, C, kind):
    X, y = two_clouds(n, d, distance, seed)
    if twins:
        X[n // 2 :] = X[: n - n // 2]
    kernel = [Linear(), RBF(scale), RBF(30 * scale), Polynomial(3, 1, scale**-2)][kind]
    X = scale * (X + offset * (kind < 3))
    svm = SVC(C=C, kernel=kernel).fit(X, y)
    K = kernel(X - X[0] * (kind < 3))
    if 2e-16 * C * K.max() * math.sqrt(n) < 1e-4:  # the rounding error in f, at worst
        assert svm.converged_
        assert relative_gap(svm, X, y, K) <= 1e-3
    else:
        assert np.isfinite(svm.decision_function(X)).all()


@given(SEEDS, st.integers(2, 80), powers(-2, 3), powers(-1, 1))
def test_kkt_conditions(seed, n, C, sigma):
    X, y = two_clouds(n, seed=seed)
    K = RBF(sigma)(X)
    solution = solve_dual(K, y, C)
    alpha = solution.alpha
    margins = y * (K @ (alpha * y) + solution.b)
    assert (margins[alpha < C] >= 1 - 1e-3).all()
    assert (margins[alpha > 0] <= 1 + 1e-3).all()
    assert alpha.max() <= C and abs(alpha @ y) <= 1e-12 * alpha.sum()


@pytest.mark.parametrize(
    ("kernel", "C", "scale"),
    [
        (RBF(1.0), 1, 1),
        (RBF(2.0), 1e6, 1),
        (Linear(), 100, 100),
        (Polynomial(2), 1, 10),
        (RBF(0.2), math.inf, 1),
    ],
    ids=str,
)
def test_several_blocks_report_their_float64_gap(kernel, C, scale):
    X, y = two_clouds(1200, 3)
    svm = SVC(C=C, kernel=kernel, cache_size=1).fit(scale * X, y)
    gap = relative_gap(svm, scale * X, y, kernel(scale * X))
    assert gap <= 1e-3
    assert svm.duality_gap_ == pytest.approx(gap, rel=1e-3, abs=2e-7)


@pytest.mark.slow
@pytest.mark.parametrize(("kernel", "C"), [(Linear(), 1e4), (RBF(200.0), 1e8)], ids=str)
def test_five_thousand_ill_scaled_points(kernel, C):
    X, y = two_clouds(5000, 5)
    X *= [1, 10, 100, 100, 0.1]
    assert relative_gap(SVC(C=C, kernel=kernel).fit(X, y), X, y, kernel(X)) <= 1e-3


def test_a_large_problem_stops_and_says_how_far_off_it_is(monkeypatch):
    for name, value in {"WHOLE": 100, "NEWCOMERS": 8, "KEPT": 8, "MOST": 16}.items():
        monkeypatch.setattr(working_set, name, value)
    monkeypatch.setattr(schedule, "STEPS_PER_VARIABLE", 10)
    monkeypatch.setattr(schedule, "OPENING_STEPS", 0.01)
    X, y = two_clouds(300, 30)
    with pytest.warns(match="duality gap of .* scale the features"):
        svm = SVC(C=1e4, kernel="linear").fit(X, y)
    assert svm.duality_gap_ == pytest.approx(relative_gap(svm, X, y, X @ X.T))


@given(SEEDS, st.sampled_from([1, 30, 1000]), st.sampled_from([130, 400, 10**6]))
@settings(max_examples=25)
def test_shrinking_keeps_the_whole_gradient_and_ends_only_when_no_pair_is_left(seed, C, max_steps):
    X, y = two_clouds(120, seed=seed)
    K, c, g, (_, lower, upper, *_) = RBF(1.0)(X), np.zeros(120), y.copy(), Problem.classification(y, C)
    steps = smo_with_shrinking(Block(slice(None), K, g, c, lower, upper, 1e-4, max_steps), lambda: None)
    assert_allclose(g, y - K @ c, atol=1e-8)
    assert (lower <= c).all() and (c <= upper).all() and abs(c.sum()) < 1e-8
    assert steps == max_steps or (steps < max_steps and g[c < upper].max() - g[c > lower].min() <= 1e-4)


@pytest.mark.parametrize("C", [0.1, 1e4])
def test_a_stored_matrix_of_middling_size(C):
    X, y = two_clouds(700, 3)
    K = RBF(1.0)(X)
    assert relative_gap(SVC(C=C, kernel="precomputed").fit(K, y), K, y, K) <= 1e-3
    with pytest.warns(match="after 50 steps"):
        solve_dual(K, y, C, max_iter=50)


@given(SEEDS, st.sampled_from([2, 40, 300]))
@settings(max_examples=25)
def test_one_unequal_entry_is_noticed_and_float32_rounding_is_not(seed, n):
    rng = np.random.default_rng(seed)
    K = RBF(1.0)(rng.normal(size=(n, 3)))
    check_gram(K * (1 + 1e-7 * rng.uniform(-1, 1, K.shape)))
    K[tuple(rng.choice(n, 2, replace=False))] += 1e-4
    with pytest.raises(ValueError, match="not symmetric"):
        check_gram(K)


def test_agrees_with_a_general_optimiser():
    X, y = two_clouds(25)
    K, C = RBF(1.0)(X), np.linspace(0.5, 3, 25)
    Q, balance = K * np.outer(y, y), {"type": "eq", "fun": lambda a: a @ y}
    best = minimize(
        lambda a: a @ Q @ a / 2 - a.sum(), 0 * C, bounds=np.c_[0 * C, C], constraints=balance, tol=1e-12
    )
    assert solve_dual(K, y, C).objective == pytest.approx(-best.fun, rel=1e-8)


@given(SEEDS, st.sampled_from([0.1, 10, math.inf]))
@settings(max_examples=15)
def test_each_step_moves_one_pair_uphill(seed, C):
    X, y = two_clouds(20, 5, seed=seed)
    K, alpha, objective = RBF(1.0)(X), np.zeros(20), 0
    for step in smo_steps(K, y, C):
        assert set(np.flatnonzero(step.alpha != alpha)) == {step.i, step.j}
        assert step.objective > objective
        assert_allclose(step.g, y - K @ step.c, atol=1e-10)
        alpha, objective = step.alpha, step.objective
    assert step.converged
    assert objective == pytest.approx(solve_dual(K, y, C).objective, rel=1e-3)


@pytest.mark.parametrize(
    ("y", "C", "message"),
    [([0, 1], 1, "-1 or \\+1"), ([1, 1], 1, "one class"), ([1], 1, "shape"), ([-1, 1], [1, 0], "C must be")],
)
def test_bad_input(y, C, message):
    for function in (solve_dual, smo_steps):
        with pytest.raises(ValueError, match=message):
            function(np.eye(2), y, C)


@pytest.mark.parametrize("classes", [2, 4])
def test_equal_input_gives_an_equal_model_on_any_number_of_threads(classes):
    X, _ = two_clouds(2500, 5)
    y = np.digitize(X[:, 0] * X[:, 1], [0, -0.5, -1][: classes - 1])
    models = []
    for threads in (2, 2, 1):
        with threadpool_limits(threads):
            models.append(SVC(cache_size=5).fit(X, y))
    assert_array_equal(models[0].dual_coef_, models[1].dual_coef_)
    assert_allclose(models[0].decision_function(X), models[2].decision_function(X), atol=2e-3)


def test_no_gram_matrix_is_formed():
    X, y = two_clouds(12_000, distance=2)
    SVC().fit(X[:1000], y[:1000])
    tracemalloc.start()
    SVC(cache_size=5).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6  # the matrix would take 576 MB in single precision
