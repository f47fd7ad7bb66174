"""Arguments that come with code pasted from scikit-learn's examples."""

import numpy as np
import pytest
import sklearn.decomposition
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_blobs

from svmlesson import SVC, SVR
from svmlesson.methods import KernelPCA

X, y = load_iris(return_X_y=True)


@pytest.mark.parametrize(("kind", "score"), [(SVC, "decision_function"), (SVR, "predict")])
def test_all_of_scikit_learns_parameters_are_taken(kind, score):
    theirs = getattr(sklearn.svm, kind.__name__)(tol=1e-6).fit(X, y)
    ours = kind(**theirs.get_params()).fit(X, y)
    assert_allclose(getattr(ours, score)(X), getattr(theirs, score)(X), atol=1e-3)


def test_a_column_for_each_pair():
    settings = {"decision_function_shape": "ovo", "gamma": 0.5, "random_state": 3, "tol": 1e-6}
    ours, theirs = (kind(**settings).fit(X, y) for kind in (SVC, sklearn.svm.SVC))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    with pytest.raises(ValueError, match="'ovr' or 'ovo'"):
        SVC(decision_function_shape="ova").fit(X, y)


def test_ties_go_either_way():
    points, classes = make_blobs(random_state=27)
    grid = np.random.default_rng(0).uniform(points.min(axis=0), points.max(axis=0), (2000, 2))
    predictions = []
    for break_ties in False, True:
        settings = {"kernel": "linear", "break_ties": break_ties, "tol": 1e-6}
        ours, theirs = (
            kind(**settings).fit(points, classes).predict(grid) for kind in (SVC, sklearn.svm.SVC)
        )
        assert_array_equal(ours, theirs)
        predictions.append(ours)
    assert (predictions[0] != predictions[1]).any()


def test_probabilities_name_a_recipe_that_works():
    recipe = r"CalibratedClassifierCV\(SVC\(...\), ensemble=False\)"
    with pytest.raises(ValueError, match=recipe):
        SVC(probability=True).fit(X, y)
    with pytest.raises(AttributeError, match=recipe):
        SVC().fit(X, y).predict_proba(X)
    calibrated = CalibratedClassifierCV(SVC(), ensemble=False).fit(X, y)
    assert (calibrated.predict_proba(X).argmax(axis=1) == y).mean() > 0.9


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "rbf", "gamma": 2, "random_state": 0, "eigen_solver": "dense", "n_jobs": 1},
        {"kernel": "poly", "degree": 2},
        {"kernel": "poly", "gamma": 0.1, "coef0": 2},
        {"kernel": "cosine"},
    ],
    ids=str,
)
def test_kernel_pca(settings):
    settings = settings | {"fit_inverse_transform": True, "alpha": 0.1}
    ours, theirs = (kind(3, **settings).fit(X) for kind in (KernelPCA, sklearn.decomposition.KernelPCA))
    assert_allclose(abs(ours.transform(X + 0.1)), abs(theirs.transform(X + 0.1)), atol=1e-7)
    denoised = [model.inverse_transform(model.transform(X + 0.1)) for model in (ours, theirs)]
    assert_allclose(*denoised, atol=1e-5)
