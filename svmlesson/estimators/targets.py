"""Checks on labels and weights."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import column_or_1d

from svmlesson._internal.arrays import Floats, Ints

# Labels that differ on nearly all the rows are no classes, unless there are so few that it may be meant.
NEARLY_ALL = 0.9
FEW_CLASSES = 50


def check_targets(y: Any, n: int, estimator: object) -> np.ndarray:
    """One target for each of n samples, none missing: a 1-D array, or a matrix of two or more columns."""
    if y is None:
        raise ValueError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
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


def number_classes(
    y: np.ndarray, weights: Floats, class_weight: Any = None
) -> tuple[np.ndarray, Ints, Floats]:
    """The sorted classes that have any weight; and each sample's class number and combined weight."""
    try:
        classes = np.unique(y)
    except TypeError:
        raise ValueError("The labels mix text and numbers. Make them all one or the other.") from None
    if any(isinstance(label, float | complex) and label != int(label.real) for label in classes.tolist()):
        raise ValueError("Unknown label type: continuous. Give classes or, to predict a number, use SVR.")
    if len(classes) > max(FEW_CLASSES, NEARLY_ALL * len(y)):
        raise ValueError(
            f"y has {len(classes):,} classes in {len(y):,} rows. Is it a serial number, a name or a "
            "measurement? Give the column that holds the classes or, to predict a number, use SVR."
        )
    numbers = np.searchsorted(classes, y)
    weights = weights * class_factors(class_weight, classes, numbers, weights)[numbers]
    has_weight = np.bincount(numbers, weights) > 0
    if np.count_nonzero(has_weight) < 2:
        raise ValueError(
            "y holds only one class (among rows of non-zero weight). Give samples of at least two."
        )
    renumbered = has_weight.cumsum() - 1
    return classes[has_weight], renumbered[numbers], weights


def read_indicators(Y: np.ndarray) -> Ints:
    """A matrix that says which samples have which labels, as 0 and 1."""
    if not ((Y == 0) | (Y == 1)).all():
        raise ValueError(
            "A y with several columns must hold only 0 and 1. Use MultiLabelBinarizer to make one."
        )
    return Y.astype(np.intp)


def read_numbers(y: np.ndarray, estimator: object) -> Floats:
    """The targets of a regression, in float64."""
    try:
        return check_targets(y.astype(np.float64), len(y), estimator)
    except (TypeError, ValueError) as error:
        name = type(estimator).__name__
        raise ValueError(f"{name} needs numbers as targets ({error}). To predict classes use SVC.") from None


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
    bad = ~(np.isfinite(weights) & (weights >= 0))
    if bad.any():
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
        # the mean of the classes' total weights, divided by each one's own
        totals = np.bincount(codes, weights, len(classes))
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1)
    if not isinstance(class_weight, dict):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict by class, not {class_weight!r}.")
    names = classes.tolist()
    # A fold may lack a rare class. But an unknown name beside a class with no weight is a misspelling.
    unknown = set(class_weight) - set(names)
    if unknown and set(names) - set(class_weight):
        raise ValueError(f"class_weight names {unknown.pop()!r}, which is not one of the classes {names}.")
    factors = np.array([class_weight.get(name, 1.0) for name in names], dtype=np.float64)
    if not ((factors >= 0) & (factors < np.inf)).all():
        raise ValueError(f"class_weight must hold finite numbers of 0 or more, not {class_weight!r}.")
    return factors
