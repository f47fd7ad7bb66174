"""The explorer's built-in data. Each set is two columns, as an array or a DataFrame, and their labels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_iris

from svmlesson.datasets import TOYS, penguins

TOY_SIZES = dict.fromkeys(TOYS, 150) | {"blobs": 60, "spirals": 280}


def _penguins() -> tuple[pd.DataFrame, Any]:
    X, y = penguins("Chinstrap", "Adelie")
    columns = pd.DataFrame(X, columns=["bill length (mm)", "bill depth (mm)"])
    return columns, np.where(y > 0, "Chinstrap", "Adélie")


def _irises() -> tuple[pd.DataFrame, Any]:
    """The petals of the two species that overlap."""
    iris = load_iris(as_frame=True)
    rows = iris.target > 0
    return iris.data[rows].iloc[:, 2:], iris.target_names[iris.target[rows]]


def _tumours() -> tuple[pd.DataFrame, Any]:
    cancer = load_breast_cancer(as_frame=True)
    return cancer.data[["worst radius", "worst texture"]], cancer.target_names[cancer.target]


BUILT_IN: dict[str, Callable[[], tuple[Any, Any]]] = {
    "penguins": _penguins,
    "irises": _irises,
    "tumours": _tumours,
    **{name: partial(TOYS[name], n) for name, n in TOY_SIZES.items()},
    "blank": lambda: (np.empty((0, 2)), []),
}
