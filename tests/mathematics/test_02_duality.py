"""Lesson 02's statements, checked on the notebook's own functions."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.stats import ortho_group
from sklearn.svm import SVC as LibSVM

from svmlesson import datasets

FIXTURES = {
    "one point far off": ([[0, 0], [2, 2], [3, 4]], [-1, 1, 1], [0.5, 0.5], -1, [0.25, 0.25, 0]),
    "touching, not pushing": ([[0, 0], [2, 0], [2, 3]], [-1, 1, 1], [1, 0], -1, [0.5, 0.5, 0]),
    "table legs": ([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], [1, 0], -1, [0.1, 0.4, 0.1, 0.4]),
}


@pytest.fixture(scope="module")
def lesson(lesson_functions):
    return lesson_functions("02")


@pytest.fixture(params=range(4))
def data(request):
    return datasets.blobs(16, seed=request.param)


def classifier(lesson, X, y):
    alpha = lesson.hard_dual(X @ X.T, y)
    return (alpha * y) @ X, lesson.intercepts(X @ X.T, y, alpha).mean(), alpha


def balanced(y, rng):
    alpha = rng.exponential(size=len(y)) ** 4
    return rng.uniform(0, 2) * alpha / ((y[:, None] == y) @ alpha)


def test_the_lagrangians_slopes(lesson, data):
    (X, y), rng = data, np.random.default_rng(0)
    v, alpha = rng.normal(size=3), rng.uniform(size=len(y))
    slopes = approx_fprime(v, lesson.lagrangian, 1e-7, alpha, X, y)
    assert slopes == pytest.approx([*(v[:2] - (alpha * y) @ X), -alpha @ y], abs=1e-5)


def test_the_dual_is_the_lowest_lagrangian(lesson, data):
    X, y = data
    alpha = balanced(y, np.random.default_rng(1))
    lowest = minimize(lesson.lagrangian, np.ones(3), (alpha, X, y)).fun
    assert lesson.dual_value(X @ X.T, y, alpha) == pytest.approx(lowest, abs=1e-7)


def test_random_feasible_pairs_never_cross(lesson, data):
    (X, y), rng = data, np.random.default_rng(2)
    planes = rng.normal(size=(3000, 3))
    least = (y * (planes[:, :2] @ X.T + planes[:, 2:])).min(axis=1)
    primals = np.sum((planes[least > 0, :2] / least[least > 0, None]) ** 2, axis=1) / 2
    assert max(lesson.dual_value(X @ X.T, y, balanced(y, rng)) for _ in range(300)) <= primals.min()


def test_the_gap_closes_at_libsvms_solution(lesson, data):
    X, y = data
    w, b, alpha = classifier(lesson, X, y)
    peer = LibSVM(kernel="linear", C=1e8, tol=1e-8).fit(X, y)
    assert [*w, b] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-4)
    assert lesson.dual_value(X @ X.T, y, alpha) == pytest.approx(np.sum(peer.coef_**2) / 2, rel=1e-5)
    assert alpha.sum() == pytest.approx(w @ w, rel=1e-4)
    assert np.ptp(lesson.intercepts(X @ X.T, y, alpha)) < 1e-4
    assert max(lesson.kkt_violations(X, y, w, b, alpha).values()) < 1e-4


@pytest.mark.parametrize("name", FIXTURES)
def test_hand_solutions_meet_the_conditions_and_are_found(lesson, name):
    X, y, w, b, alpha = map(np.array, FIXTURES[name])
    assert max(lesson.kkt_violations(X, y, w, b, alpha).values()) < 1e-12
    found = classifier(lesson, X, y)
    assert [*found[0], found[1]] == pytest.approx(np.append(w, b), abs=1e-5)
    assert name == "table legs" or found[2] == pytest.approx(alpha, abs=1e-5)


@pytest.mark.parametrize(
    ("broken", "w", "b", "alpha"),
    [
        ("stationarity", [1, 0], -1, [0, 0, 0]),
        ("primal feasibility", [0, 0], 0, [0, 0, 0]),
        ("dual feasibility", [1, 0], -1, [0.5, 1, -0.5]),
        ("complementary slackness", [2, 1], -2, [1, 1, 0]),
    ],
)
def test_each_condition_can_fail_alone(lesson, broken, w, b, alpha):
    X, y = np.array([[0, 0], [2, 1], [2, 2]]), np.array([-1, 1, 1])
    violations = lesson.kkt_violations(X, y, np.array(w), b, np.array(alpha))
    assert [name for name, size in violations.items() if size > 0] == [broken]
    assert np.dot(w, w) != pytest.approx(0.8), "the optimal w is (0.8, 0.4)"


def test_turning_the_data_or_keeping_only_support_vectors_leaves_f_alone(lesson, data):
    X, y = data
    w, b, alpha = classifier(lesson, X, y)
    turned = X @ ortho_group.rvs(5, random_state=0)[:2]
    w_turned, b_turned, _ = classifier(lesson, turned, y)
    assert turned @ w_turned + b_turned == pytest.approx(X @ w + b, abs=1e-4)
    w_few, b_few, _ = classifier(lesson, X[alpha > 0], y[alpha > 0])
    assert X @ w_few + b_few == pytest.approx(X @ w + b, abs=1e-4)


def test_the_dual_of_xor_is_unbounded(lesson):
    X, y = datasets.xor(4, noise=0)
    for push in 1, 1e3, 1e6:
        assert lesson.dual_value(X @ X.T, y, np.full(4, push)) == pytest.approx(4 * push)


def test_any_gram_matrix_will_do(lesson):
    X, y = datasets.xor(4, noise=0)
    K = (1 + X @ X.T) ** 2
    alpha = lesson.hard_dual(K, y)
    assert alpha == pytest.approx(np.full(4, 1 / 8), abs=1e-6)
    assert lesson.intercepts(K, y, alpha) == pytest.approx(np.zeros(4), abs=1e-5)


@pytest.mark.parametrize(
    ("alpha", "proved"),
    [
        ([0.5, 0.5, 0], True),
        ([0, 0, 0], False),
        ([0.4, 0.4, 0], False),
        ([1, 1, 0], False),
        ([0.4, 0.5, 0], False),
    ],
)
def test_only_the_optimal_pushes_are_proved(lesson, alpha, proved):
    X, y = np.array([[0, 0], [2, 0], [2, 3]]), np.array([-1, 1, 1])
    assert lesson.is_proved(X @ X.T, y, np.array(alpha)) == proved


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_awkward_units_give_the_right_slab_or_an_error(lesson, unit):
    X, y = datasets.penguins("Gentoo", "Adelie")
    seen = np.random.default_rng(7).permutation(len(y))[:20]
    try:
        w = classifier(lesson, unit * X[seen], y[seen])[0]
    except RuntimeError:
        assert unit != 1
    else:
        assert unit * w == pytest.approx(
            LibSVM(kernel="linear", C=1e8, tol=1e-8).fit(X[seen], y[seen]).coef_[0], rel=2e-3
        )


def test_overlapping_classes_are_refused(lesson):
    X, y = datasets.xor(4, noise=0)
    with pytest.raises(RuntimeError, match="separable"):
        lesson.hard_dual(X @ X.T, y)
