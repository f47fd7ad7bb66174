"""Checks on samples: rows of numbers, or lists of other objects."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from svmlesson._internal.arrays import Samples
from svmlesson.kernels.products import DENSE_ENOUGH


def check_vectors(X: Any) -> Samples:
    """Finite float64 rows: a C-ordered array, or a tidy CSR array if they are really sparse."""
    is_plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    if not is_plain:  # scikit-learn's check takes longer than a small fit
        X = check_array(X, accept_sparse=True, dtype=np.float64, ensure_all_finite=False)
    if not sparse.issparse(X):
        _check_entries(X, X)
        return np.ascontiguousarray(X)
    X = sparse.csr_array(X)
    if not X.has_canonical_format:
        X = X.copy()  # the caller's matrix is left as it is
        X.sum_duplicates()
    _check_entries(X, X.data)
    return X.toarray() if X.nnz > DENSE_ENOUGH * X.shape[0] * X.shape[1] else X


def _check_entries(X: Samples, values: np.ndarray) -> None:
    if np.isfinite(values).all():
        return
    entries = sparse.coo_array(X)
    first = np.argmin(np.isfinite(entries.data))
    raise ValueError(
        f"X contains {'NaN' if np.isnan(entries.data[first]) else 'infinity'} in row "
        f"{entries.row[first]}, column {entries.col[first]}, counting from 0. Fill it in or drop the row."
    )


def check_objects(X: Any) -> Samples:
    """A list of strings, trees or other samples as a 1-D array, so that it can be indexed like rows."""
    if isinstance(X, str | bytes) or not hasattr(X, "__len__"):
        raise ValueError(f"Expected a list of samples, not one {type(X).__name__}. Put it in a list.")
    if hasattr(X, "columns"):  # a table would be read as its column names
        if len(X.columns) != 1:
            raise ValueError(
                f"This kernel takes one object a sample, not {len(X.columns)} columns. Pick one."
            )
        X = X[X.columns[0]]
    if len(X) == 0:
        raise ValueError("There are no samples. Give at least one.")
    return np.fromiter(X, dtype=object, count=len(X))
