"""The explorer's data, brought to one form: its built-in sets, or whatever the user passes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from svmlesson._internal.arrays import Ints
from svmlesson.plots import style

MOST_CLASSES, MOST_COLUMNS = 100, 2000


@dataclass(frozen=True)
class Table:
    """Columns of numbers, and for each row its place in `classes`, or −1 if its label is missing."""

    columns: pd.DataFrame
    codes: Ints
    classes: list[str]

    def place(self, column: Any) -> int:
        """The position of a column given by name or number."""
        names = list(self.columns)
        if isinstance(column, int | np.integer) and 0 <= column < len(names):
            return int(column)
        if column not in names:
            raise ValueError(f"There is no numeric column {column!r}. Choose from {names[:30]}.")
        return names.index(column)


def as_table(X: Any, y: Any = None) -> Table:
    """Read an array, a DataFrame or a loaded table. Columns that do not hold numbers are left out."""
    names = class_names = None
    if hasattr(X, "target") and not isinstance(X, pd.DataFrame):
        names = getattr(X, "feature_names", None)
        class_names = getattr(X, "target_names", None) if y is None else None
        X, y = X.data, X.target if y is None else y
    if np.ndim(X) != 2 or not 2 <= np.shape(X)[1] <= MOST_COLUMNS:
        raise ValueError(
            f"The explorer needs a table of 2 to {MOST_COLUMNS:,} columns, not one of shape {np.shape(X)}. "
            "Pass two columns of your data, or what load_table returns."
        )
    if isinstance(X, pd.DataFrame):
        names, frame = None, X
        if np.ndim(y) == 0:
            label = X.columns[-1] if y is None else y
            if label not in X.columns:
                raise ValueError(f"There is no label column {label!r}. Choose from {list(X.columns)[:30]}.")
            frame, y = X.drop(columns=[label]), X[label]
    else:
        frame = pd.DataFrame(X.toarray() if sparse.issparse(X) else X).infer_objects()
        subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
        frame.columns = [f"x{j + 1}".translate(subscripts) for j in frame] if names is None else list(names)
    if np.shape(y) not in ((len(frame),), (len(frame), 1)):
        raise ValueError(
            f"y must hold one label for each of the {len(frame)} rows; its shape is {np.shape(y)}."
        )
    numbers = frame.select_dtypes(["number", "bool"], exclude="timedelta").rename(columns=str)
    if numbers.shape[1] < 2:
        raise ValueError(
            f"The explorer needs two columns of numbers besides the labels, and found {list(numbers)}. "
            "Convert the others with pandas.to_numeric."
        )
    return Table(numbers, *_classes(y, class_names))


def _classes(y: Any, names: Any) -> tuple[Ints, list[str]]:
    codes, labels = pd.factorize(np.asarray(y, dtype=object).ravel(), sort=True)
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"The labels take {len(labels):,} values, so they look like measurements and not classes. "
            "Name the label column, or group its values, as in y > np.median(y)."
        )
    if set(labels) <= {-1, 1}:
        signs = np.array([int(label > 0) for label in labels] + [-1])
        return signs[codes], [style.CLASS_NAMES[-1], style.CLASS_NAMES[+1]]
    if names is not None and set(labels) <= set(range(len(names))):
        labels = [names[int(label)] for label in labels]
    return codes, [label if isinstance(label, str) else f"y = {label}" for label in labels]
