"""Models that version 0.1.0 pickled, each with its data and what it then gave."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
    CASES = pickle.loads((Path(__file__).parent / "format_1" / "models.pickle").read_bytes())


def assert_same(now, then, tolerance):
    if np.asarray(then).dtype.kind == "f":
        assert_allclose(now, then, atol=tolerance)
    else:
        assert_array_equal(now, then)


@pytest.mark.parametrize("name", CASES)
def test_it_predicts_the_same(name):
    case = CASES[name]
    for model in case["model"], pickle.loads(pickle.dumps(case["model"])):
        for method, then in case["outputs"].items():
            assert_same(getattr(model, method)(case["new"]), then, 1e-10)
        for attribute, then in case["attributes"].items():
            assert_same(getattr(model, attribute), then, 1e-10)


@pytest.mark.filterwarnings("ignore::svmlesson.IndefiniteKernelWarning")
@pytest.mark.parametrize("name", CASES)
def test_a_new_fit_gives_the_same_model(name):
    case = CASES[name]
    model = clone(case["model"]).fit(case["X"], case["y"])
    for method, then in case["outputs"].items():
        assert_same(getattr(model, method)(case["new"]), then, 5e-3)
