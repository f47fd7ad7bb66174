"""Checks on labels and weights."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import column_or_1d

from svmlesson._internal.arrays import Floats, Ints


def check_targets(y: Any, n: int) -> np.ndarray:
    """One target for each of n samples, none missing: a 1-D array, or a matrix of two or more columns."""
    given = y
    y = y.toarray() if sparse.issparse(y) else np.asarray(y)
    if y.ndim != 1 and not (y.ndim == 2 and y.shape[1] > 1):
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(
            f"X has {n} samples and y has {len(y)}: inconsistent numbers of samples. Give one target each."
        )
    if y.dtype.kind == "f":
        missing = ~np.isfinite(y)
    elif y.dtype.kind == "O" or (y.dtype.kind == "U" and not isinstance(given, np.ndarray)):
        # NumPy would turn a NaN among strings into the class "nan", so look at what was given
        missing = np.array([_is_missing(value) for value in np.asarray(given, dtype=object).flat])
    else:
        return y
    if missing.any():
        row = np.argmax(missing.reshape(n, -1).any(axis=1))
        raise ValueError(
            f"y is missing (NaN, None or infinity) in row {row}, counting from 0. Fill it in or drop the row."
        )
    return y


def _is_missing(value: Any) -> bool:
    same = value == value  # False for NaN, and neither True nor False for pandas' NA
    return value is None or not isinstance(same, bool | np.bool_) or not same


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The sorted classes, and each sample's place among them."""
    try:
        classes = np.unique(y)
    except TypeError:
        raise ValueError("The labels mix text and numbers. Make them all one or the other.") from None
    if any(isinstance(label, float | complex) and label != int(label.real) for label in classes.tolist()):
        raise ValueError("Unknown label type: continuous. SVC predicts classes; to predict a number use SVR.")
    return classes, np.searchsorted(classes, y)


def check_weights(sample_weight: Any, n: int) -> Floats:
    """One finite weight of 0 or more for each sample."""
    if sample_weight is None:
        return np.ones(n)
    weights = np.array(sample_weight, dtype=np.float64)
    weights = np.full(n, weights) if weights.ndim == 0 else weights
    if weights.shape != (n,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}. Give one weight for each of the {n} samples."
        )
    if (bad := ~((weights >= 0) & (weights < np.inf))).any():
        raise ValueError(
            f"sample_weight is {weights[bad][0]} in row {bad.argmax()}. Use finite weights of 0 or more."
        )
    if not weights.any():
        raise ValueError("Every sample weight is zero. Give at least one non-zero weight to each class.")
    return weights


def class_factors(class_weight: Any, classes: np.ndarray, codes: Ints, weights: Floats) -> Floats:
    """The factor by which `class_weight` multiplies C in each class."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, weights, len(classes))
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1)
    if not isinstance(class_weight, dict):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict by class, not {class_weight!r}.")
    names = classes.tolist()
    # A fold may lack a rare class. But an unknown name beside a class with no weight is a misspelling.
    if (unknown := set(class_weight) - set(names)) and set(names) - set(class_weight):
        raise ValueError(f"class_weight names {unknown.pop()!r}, which is not one of the classes {names}.")
    factors = np.array([class_weight.get(name, 1.0) for name in names], dtype=np.float64)
    if not ((factors >= 0) & (factors < np.inf)).all():
        raise ValueError(f"class_weight must hold finite numbers of 0 or more, not {class_weight!r}.")
    return factors
