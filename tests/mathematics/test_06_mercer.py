"""Lesson 06's statements, checked on the notebook's own functions."""

import math

import numpy as np
import pytest
from scipy.integrate import dblquad, quad
from scipy.stats import norm, uniform
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.neighbors import KernelDensity

from svmlesson.kernels import RBF, Linear, Sigmoid
from svmlesson.theory.mercer import box, midpoints, minimum, tent


@pytest.fixture(scope="module")
def lesson(lesson_functions):
    return lesson_functions("06")


def test_the_sigmoid_is_not_psd_and_its_dual_is_not_concave(lesson):
    K = sigmoid_kernel([[1.0], [2.0]], gamma=1, coef0=0)
    c = lesson.find_witness(K)
    assert c @ K @ c == pytest.approx(-0.090867, abs=1e-6)
    dual = [2 * t - np.array([t, -t]) @ K @ np.array([t, -t]) / 2 for t in (0, 1, 2)]
    assert dual[1] < (dual[0] + dual[2]) / 2


def test_the_signs_of_the_entries_decide_nothing(lesson):
    X, c = np.array([[40.0], [42], [44]]), np.array([1, -1, 1])
    assert c @ box(X, X, width=3) @ c == -1
    assert lesson.find_witness(np.outer([1.0, -1], [1, -1])) is None


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_a_psd_matrix_has_features_and_no_witness(lesson, scale):
    X = scale * np.random.default_rng(0).normal(size=(30, 3))
    F = lesson.features(X @ X.T)
    assert lesson.find_witness(X @ X.T) is None
    np.testing.assert_allclose(F @ F.T, X @ X.T, atol=1e-10 * scale**2)


@pytest.mark.parametrize("seed", range(5))
def test_sampling_can_miss_a_false_kernel(lesson, seed):
    rng = np.random.default_rng(seed)

    def caught(n, reach):
        sets = rng.uniform(0, reach, size=(200, n, 1))
        return np.mean([lesson.find_witness(lesson.nearly_gaussian(X, X)) is not None for X in sets])

    assert caught(5, 20) < 0.1 and caught(3, 0.2) > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_the_building_rules_keep_psd_and_subtraction_does_not(lesson, seed):
    X = np.random.default_rng(seed).normal(size=(25, 3))
    gaussian = RBF.from_gamma(0.3)
    for k in gaussian + Linear(), gaussian * 3, gaussian * Linear():
        assert lesson.find_witness(k(X)) is None
    h = np.sin(3 * X[:, :1])
    assert lesson.find_witness(h * gaussian(X) * h.T) is None
    assert lesson.find_witness(np.exp(Linear()(X))) is None
    assert lesson.find_witness(gaussian(X) - RBF.from_gamma(2)(X)) is not None


def test_the_gaussian_is_built_from_the_linear_kernel():
    X = np.random.default_rng(0).uniform(-1, 1, size=(10, 3))
    h = np.exp(-np.sum(X**2, axis=1) / 2)
    series = sum(Linear()(X) ** j / float(math.factorial(j)) for j in range(30))
    np.testing.assert_allclose(np.outer(h, h) * series, RBF(1.0)(X))


@pytest.mark.parametrize("j", [1, 2, 5])
def test_the_sines_solve_the_integral_equation(j):
    w = (j - 0.5) * np.pi
    for x in 0.2, 0.77:
        applied = quad(lambda z, x=x: minimum([x], [z]).item() * np.sin(w * z), 0, 1, points=[x])[0]
        assert applied == pytest.approx(np.sin(w * x) / w**2)


def test_the_computed_eigenpairs_and_their_trace(lesson):
    x = midpoints(500)
    lam, psi = lesson.eigenpairs(minimum, x)
    np.testing.assert_allclose(lam[:3], [0.405285, 0.045032, 0.016211], atol=2e-6)
    np.testing.assert_allclose(abs(psi[:, [1]]), abs(2**0.5 * np.sin(1.5 * np.pi * x)), atol=1e-8)
    assert lam.sum() == pytest.approx(0.5)


def test_convergence_is_uniform_only_with_continuity(lesson):
    x = np.linspace(0, 1, 51)[:, None]
    spoiled = minimum(x, x) + (x == 0.5) * (x.T == 0.5)
    assert lesson.find_witness(spoiled) is None
    for m in 10, 100, 1000:
        series = lesson.min_series(x, x, m)
        assert abs(minimum(x, x) - series).max() < 0.21 / m
        assert np.argwhere(abs(spoiled - series) > 0.5).tolist() == [[25, 25]]


def test_any_density_is_a_window(lesson):
    sample, x = np.random.default_rng(0).normal(size=20), np.linspace(-8, 8, 16001)
    for window, name in (uniform(-1, 2).pdf, "tophat"), (norm.pdf, "gaussian"):
        p = lesson.density(x, sample, window, 0.5)
        peer = KernelDensity(kernel=name, bandwidth=0.5).fit(sample[:, None]).score_samples(x[::50, None])
        np.testing.assert_allclose(p[::50], np.exp(peer), atol=1e-10)
        assert p.sum() / 1000 == pytest.approx(1, abs=1e-3)
    assert p @ p / 1000 == pytest.approx(norm.pdf(sample[:, None] - sample, scale=0.5 * 2**0.5).mean())


def test_the_tent_is_the_overlap_of_boxes():
    X, u = np.array([[0.0], [2], [4.5], [9]]), 20 * midpoints(2000) - 5
    F = box(X, u, width=2.5)
    np.testing.assert_allclose(F @ F.T / 100, 5 * tent(X, X, width=5), atol=1e-12)


def test_the_operator_is_positive_for_min_and_not_for_the_sigmoid(lesson):
    x = midpoints(300)
    for k, scalar, sign in (minimum, min, 1), (Sigmoid(4.0, 0.0), lambda s, t: np.tanh(4 * s * t), -1):
        # Both kernels are symmetric, so integrate below the diagonal, where they are smooth.
        half = dblquad(lambda t, s, k=scalar: k(s, t) * (3 * s - 2) * (3 * t - 2), 0, 1, 0, lambda s: s)[0]
        lam, psi = lesson.eigenpairs(k, x)
        assert lam @ ((3 * x[:, 0] - 2) @ psi / 300) ** 2 == pytest.approx(2 * half, rel=1e-3)
        assert np.sign(half) == sign
        assert (lesson.find_witness(k(x, x)) is None) == (sign > 0)


def test_a_bounded_kernel_with_a_jump_has_bounded_eigenfunctions_and_a_finite_trace(lesson):
    def same_side(X, Z):
        return 1.0 * ((X < 0.25) == (Z.T < 0.25))

    x = midpoints(100)
    lam, psi = lesson.eigenpairs(same_side, x)
    assert lam == pytest.approx([0.75, 0.25] + [0] * 98)
    assert abs(psi[:, :2]) == pytest.approx(np.hstack([x > 0.25, x < 0.25]) / np.sqrt([0.75, 0.25]))
    assert (lam[:2] * abs(psi[:, :2]) <= 1).all()


def test_in_d_dimensions_the_window_is_divided_by_the_dth_power_of_the_bandwidth():
    sample, Z = np.random.default_rng(0).normal(size=(2, 20, 3))
    p = RBF(0.5)(Z, sample).mean(axis=1) / (2 * np.pi) ** 1.5 / 0.5**3
    np.testing.assert_allclose(p, np.exp(KernelDensity(bandwidth=0.5).fit(sample).score_samples(Z)))
