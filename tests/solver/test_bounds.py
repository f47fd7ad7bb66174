"""The reported gap is a bound, whether or not the fit is certified."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning

from svmlesson import SVC, SVR, IndefiniteKernelWarning
from svmlesson.kernels import RBF, Linear, Polynomial, Sigmoid
from tests.oracle import two_clouds

LONG = np.longdouble
KERNELS = {
    "linear": (Linear(), lambda X, Z: X @ Z.T),
    "quadratic": (Polynomial(2, 1, 0.5), lambda X, Z: (X @ Z.T / 2 + 1) ** 2),
    "cubic": (Polynomial(3, 0, 0.5), lambda X, Z: (X @ Z.T / 2) ** 3),
    "Gaussian": (RBF(1.0), lambda X, Z: np.exp(-((X[:, None] - Z) ** 2).sum(axis=2) / 2)),
    "sigmoid": (Sigmoid(0.05), lambda X, Z: np.tanh(0.05 * X @ Z.T)),
}


def fitted(model, X, y):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(X, y)
    kinds = {warning.category for warning in caught}
    assert kinds <= {ConvergenceWarning, IndefiniteKernelWarning}
    assert (ConvergenceWarning in kinds) != model.converged_
    assert model.converged_ <= (model.duality_gap_ <= model.tol)
    return model


def real_gap(model, X, y, name):
    """(P − D)/P, from the definitions, with the model's own f and with ‖w‖² in extended precision."""
    f = model.predict(X) if isinstance(model, SVR) else model.decision_function(X)
    assert np.isfinite(f).all()
    c = model.dual_coef_[0].astype(LONG)
    assert np.abs(c).max(initial=0) <= model.C and abs(c.sum()) <= 1e-9 * np.abs(c).sum()
    vectors = X[model.support_].astype(LONG) - (np.median(X, axis=0) if name == "linear" else 0)
    half_norm = c @ KERNELS[name][1](vectors, vectors) @ c / 2
    epsilon = getattr(model, "epsilon", 0)
    losses = abs(y - f) - epsilon if isinstance(model, SVR) else 1 - y * f
    P = half_norm + model.C * np.maximum(losses, 0).sum()
    D = c @ y[model.support_] - epsilon * abs(c).sum() - half_norm
    return min(float((P - D) / P), 1)


@settings(max_examples=120)
@given(
    seed=st.integers(0, 10_000), n=st.sampled_from([33, 80, 200, 600]), name=st.sampled_from(list(KERNELS)),
    share=st.sampled_from([0, 0.01, 0.4]), far=st.sampled_from([30, 1e4, 1e7]),
    offset=st.sampled_from([0, 0, 100, 2e7]), C=st.sampled_from([0.01, 1, 100]),
    max_iter=st.sampled_from([20, 100_000]), regression=st.booleans(),
)  # fmt: skip
def test_with_outliers_and_offsets(seed, n, name, share, far, offset, C, max_iter, regression):
    X, y = two_clouds(n, seed=seed)
    y = X[:, 0] + y / 2 if regression else y
    X[: int(np.ceil(share * n)), 1] += far
    X += offset
    model = (SVR if regression else SVC)(C, KERNELS[name][0], max_iter=max_iter)
    fitted(model, X, y)
    assert real_gap(model, X, y, name) <= model.duality_gap_ * (1 + 1e-6) + 1e-10
    if max_iter > 20 and name in ("Gaussian", "linear") and (far < 1e5 or share == 0 or name == "Gaussian"):
        assert model.converged_


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("far", [1e6, 1e7, 1e9])
def test_a_feature_in_two_distant_clusters(seed, far):
    X, y = two_clouds(200, seed=seed)
    X[:80, 1] += far
    svm = fitted(SVC(kernel="linear"), X, y)
    assert real_gap(svm, X, y, "linear") <= svm.duality_gap_


@pytest.mark.parametrize("n", [60, 700])
@pytest.mark.parametrize("kind", [SVC, SVR])
@pytest.mark.parametrize("dated", [slice(None), 0])
def test_dates_under_a_polynomial_give_a_finite_model_and_a_warning(kind, dated, n):
    X = np.random.default_rng(4).normal(size=(n, 2))
    y = X[:, 0] > 0
    X[:, dated] += 2e7
    model = fitted(kind(kernel=Polynomial(3, 0, 0.5)), X, y)
    assert not model.converged_
    assert np.isfinite([*model.dual_coef_[0], *model.intercept_, *model.predict(X)]).all()


@pytest.mark.parametrize("name", ["Gaussian", "quadratic", "linear"])
def test_a_large_problem_with_a_few_outliers_is_certified(name):
    X, y = two_clouds(2500, 3, distance=2)
    X[::300, 1:] *= 100
    svm = fitted(SVC(kernel=KERNELS[name][0]), X, y)
    assert svm.converged_
    assert real_gap(svm, X, y, name) <= svm.duality_gap_ * (1 + 1e-6)
