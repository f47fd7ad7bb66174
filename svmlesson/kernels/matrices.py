"""Checks on samples, and Gram matrices put together from their blocks."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse
from sklearn.utils import check_array

from svmlesson._internal.arrays import Blocks, Floats, Samples, spans
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels.geometry import COMMON

TILE = 512  # a tile of TILE × TILE entries stays in the processor's cache while it is worked on


def check_vectors(X: Any) -> Samples:
    """Finite float64 rows: a C-ordered array, or a tidy CSR copy if they are really sparse."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size and np.isfinite(X).all():
        return np.ascontiguousarray(X)  # scikit-learn's check takes longer than a small fit
    X = check_array(X, accept_sparse=True, dtype=np.float64, order="C", ensure_all_finite=False)
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
    if not np.isfinite(X.data if sparse.issparse(X) else X).all():
        entries = sparse.coo_array(X)
        first = np.argmin(np.isfinite(entries.data))
        raise ValueError(
            f"X contains {'NaN' if np.isnan(entries.data[first]) else 'infinity'} in row "
            f"{entries.row[first]}, column {entries.col[first]}, counting from 0. Fill it in or drop the row."
        )
    return X.toarray() if sparse.issparse(X) and X.nnz > COMMON * X.shape[0] * X.shape[1] else X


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


def check_finite(K: Floats) -> Floats:
    """Return kernel values unchanged, unless they have overflowed."""
    if not np.isfinite(K).all():
        raise ValueError(
            "The kernel's values overflow float64 or are NaN on these data. "
            "Scale the features, or lower the degree."
        )
    return K


def assemble(blocks: Blocks, m: int, n: int, *, symmetric: bool, dtype: DTypeLike = np.float64) -> Floats:
    """The whole m × n matrix. Of a symmetric one only half is computed, and it is exactly symmetric."""
    K = np.empty((m, n), dtype)

    def fill(tile: tuple[slice, slice]) -> None:
        rows, columns = tile
        with np.errstate(over="ignore", invalid="ignore"):  # check_finite says it better
            block = blocks(rows, columns)
            K[rows, columns] = (block + block.T) / 2 if symmetric and rows == columns else block
        if symmetric and rows != columns:
            K[columns, rows] = block.T

    tiles = [(rows, columns) for rows in spans(m, TILE) for columns in spans(n, TILE)]
    in_parallel(fill, [(r, c) for r, c in tiles if not symmetric or r.start <= c.start])
    return K


def weighted_sums(blocks: Blocks, m: int, c: Any, first: int = 0) -> Floats:
    """K @ c for the m rows of K and its columns from `first` on, a tile at a time: K is never held whole."""
    parts = [(slice(first + part.start, first + part.stop), c[part]) for part in spans(c.shape[0], TILE)]

    def strip(rows: slice) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(sum(blocks(rows, columns) @ part for columns, part in parts))

    return check_finite(np.concatenate(in_parallel(strip, spans(m, TILE // 2))))
