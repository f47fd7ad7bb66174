"""Lesson 05: feature maps, the kernel trick, and the polynomial and Gaussian kernels."""

import math
from itertools import product

import numpy as np
import pytest
import sklearn.svm
from scipy.linalg import svdvals
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from svmlesson import SVC, datasets, solve_dual
from svmlesson.kernels import Linear
from svmlesson.theory.features import polynomial_dimension

POINTS = np.random.default_rng(0).normal(size=(7, 3))


@pytest.fixture(scope="module")
def lesson(lesson_functions):
    return lesson_functions("05")


def with_one(X):
    return np.column_stack([np.ones(len(X)), X])


def test_hidden_units_fit_xor_but_not_convexly(lesson):
    X, y = datasets.xor(4, noise=0)
    u = np.array([1, -1])
    assert not lesson.separable(X, y)
    assert lesson.network_loss(X, y, u, -u) == lesson.network_loss(X, y, -u, u) == 0
    assert lesson.network_loss(X, y, 0 * u, 0 * u) == 4


def test_the_kernel_fits_xor_as_worked_by_hand(lesson):
    X, y = datasets.xor(4, noise=0)
    K, Z = lesson.quadratic(X, X), POINTS[:, :2]
    assert np.array_equal(K, 8 * np.eye(4) + 1)
    solution = solve_dual(K, y, np.inf, tol=1e-9)
    assert solution.alpha == pytest.approx([1 / 8] * 4) and solution.b == pytest.approx(0, abs=1e-8)
    assert lesson.kernel_svm(lesson.quadratic, X, y, np.inf)(Z) == pytest.approx(-Z[:, 0] * Z[:, 1])


def test_the_trick_is_a_linear_svm_on_the_features(lesson):
    (X, y), Z = datasets.moons(40), POINTS[:, :2]
    peer = sklearn.svm.SVC(kernel="linear", C=1, tol=1e-9).fit(lesson.monomials(with_one(X), 2), y)
    f = lesson.kernel_svm(lesson.quadratic, X, y, C=1)
    assert f(Z) == pytest.approx(peer.decision_function(lesson.monomials(with_one(Z), 2)), abs=1e-3)
    K = lesson.quadratic(X, X)
    alpha = solve_dual(K, y, 1, tol=1e-9).alpha
    assert alpha @ (np.outer(y, y) * K) @ alpha == pytest.approx(np.sum(peer.coef_**2), rel=1e-3)


def test_the_linear_kernel_has_the_points_for_features(lesson):
    assert lesson.monomials(POINTS, 1) == pytest.approx(POINTS)
    assert Linear()(POINTS, POINTS[:2]) == pytest.approx(POINTS @ POINTS[:2].T)


@pytest.mark.parametrize("p", [1, 2, 3, 6])
def test_polynomial_maps_and_their_dimensions(lesson, p):
    for X, offset, dimension in (POINTS, 0, math.comb(2 + p, p)), (with_one(POINTS), 1, math.comb(3 + p, p)):
        Phi = lesson.monomials(X, p)
        assert np.allclose(Phi @ Phi.T, polynomial_kernel(POINTS, degree=p, gamma=1, coef0=offset))
        assert (
            Phi.shape[1] == dimension == len({tuple(sorted(a)) for a in product(range(X.shape[1]), repeat=p)})
        )


def test_the_quadratic_examples(lesson):
    x, z = two = np.array([[1, 2], [3, 4]])
    homogeneous = lesson.monomials(two, 2)
    assert homogeneous[0] == pytest.approx([1, 2 * math.sqrt(2), 4])
    assert np.dot(*homogeneous) == pytest.approx(121) == np.trace(np.outer(x, x) @ np.outer(z, z))
    assert np.dot(*homogeneous / [1, math.sqrt(2), 1]) == pytest.approx(97)
    assert np.dot(*lesson.monomials(with_one(two), 2)) == pytest.approx(144)


def test_an_image_has_as_many_features_as_a_triangle_has_entries():
    assert polynomial_dimension(900, 2, homogeneous=True) == len(np.triu_indices(900)[0]) == 405_450
    assert polynomial_dimension(900, 2) == 405_450 + 900 + 1


@pytest.mark.parametrize("seed", range(3))
def test_squaring_separates_rings_by_an_ellipse(lesson, seed):
    X, y = datasets.rings(seed=seed)
    assert not lesson.separable(X, y) and lesson.separable(X**2, y)
    svm = SVC(kernel="linear", C=np.inf).fit(X**2, y)
    assert (svm.coef_ * -svm.intercept_ > 0).all()


def test_an_even_map_loses_a_line_that_the_inhomogeneous_one_keeps(lesson):
    X, y = np.array([[1.0, 0.5], [0.5, 1], [-1, -0.5], [-0.5, -1]]), np.array([1, 1, -1, -1])
    assert not lesson.separable(lesson.monomials(X, 10), y)
    assert lesson.separable(X, y) and lesson.separable(lesson.monomials(with_one(X), 10), y)


def test_the_gaussian_kernel(lesson):
    K = lesson.gaussian(POINTS, POINTS, 0.7)
    assert np.allclose(K, rbf_kernel(POINTS, gamma=1 / (2 * 0.7**2)))
    assert np.linalg.eigvalsh(K).min() > 1e-3
    assert lesson.gaussian(POINTS, POINTS, 1e-3) == pytest.approx(np.eye(7))
    twice = POINTS[[0, 0, 1]]
    assert svdvals(lesson.gaussian(twice, twice, 0.7)).min() < 1e-12, "the points must be distinct"


@pytest.mark.parametrize("sigma", [1, 2.5])
def test_its_series_converges(lesson, sigma):
    total = lesson.first_features(0.7, sigma, 25) @ lesson.first_features(-1.2, sigma, 25)
    assert total == pytest.approx(math.exp(-(1.9**2) / (2 * sigma**2)), abs=1e-15)


def test_angles_and_distances_come_from_the_kernel(lesson):
    K, Phi = lesson.quadratic(POINTS, POINTS), lesson.monomials(with_one(POINTS), 2)
    unit, own = Phi / np.linalg.norm(Phi, axis=1, keepdims=True), K.diagonal()
    assert np.allclose(K / np.sqrt(np.outer(own, own)), unit @ unit.T)
    assert np.allclose(own[:, None] - 2 * K + own, ((Phi[:, None] - Phi) ** 2).sum(axis=2))


def test_least_squares_on_the_features_is_polynomial_regression(lesson):
    (x, y, _), z = POINTS.T, np.linspace(-2, 2, 5)
    w = np.linalg.lstsq(lesson.monomials(with_one(x), 3), y)[0]
    assert lesson.monomials(with_one(z), 3) @ w == pytest.approx(np.polyval(np.polyfit(x, y, 3), z))


def test_a_fractional_degree_gives_no_kernel():
    base = 1 + Linear()(np.array([[0.0], [1], [2]]))
    assert np.linalg.eigvalsh(base**2)[0] > 0 > np.linalg.eigvalsh(base**0.5)[0] + 1e-3
