"""Inner products of dense or sparse rows, a block at a time."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Index, Ints, Samples
from svmlesson._internal.compiling import compiled

DENSE_ENOUGH = 0.1  # with this share of non-zeros, a dense matrix product beats a sparse one
WORTH_SHARING = 100_000  # numbers in the samples; fewer are quicker to copy twice


def inner_products(X: Samples, Z: Samples, dtype: DTypeLike, scale: float = 1.0, offset: float = 0) -> Blocks:
    """Blocks of the matrix scale · x_iᵀz_j + offset."""
    half = offset / 2
    return shifted_products(X, Z, dtype, scale, half, half)


def shifted_products(
    X: Samples, Z: Samples, dtype: DTypeLike, scale: float, u: Floats | float, v: Floats | float
) -> Blocks:
    """Blocks of the matrix scale · x_iᵀz_j + u_i + v_j, for a positive scale."""
    if sparse.issparse(X) or sparse.issparse(Z):
        return _sparse_inner_products(sparse.csr_array(X), sparse.csr_array(Z), dtype, scale, u, v)
    # Two extra columns, (x, u, 1)·(z, 1, v), leave all the work to one matrix product.
    root = np.sqrt(scale)  # half on each side, so that neither leaves the range of float32
    B = _extended(Z, root, 1, v, dtype)
    if not (X is Z and u is v and B.size > WORTH_SHARING):
        A = _extended(X, root, u, 1, dtype)
        return lambda rows, columns: A[rows] @ B[columns].T

    def block(rows: Index, columns: Index) -> Floats:
        """One copy of the samples serves both sides."""
        A = B[rows].copy() if isinstance(rows, slice) else B[rows]
        A[:, -2] = A[:, -1]
        A[:, -1] = 1
        return A @ B[columns].T

    return block


def _extended(X: Floats, factor: float, u: Floats | float, v: Floats | float, dtype: DTypeLike) -> Floats:
    """The rows (factor · x_i, u_i, v_i)."""
    A = np.empty((len(X), X.shape[1] + 2), dtype)
    np.multiply(X, factor, out=A[:, :-2], casting="same_kind")
    A[:, -2] = u
    A[:, -1] = v
    return A


def _sparse_inner_products(
    X: Samples, Z: Samples, dtype: DTypeLike, scale: float, u: Floats | float, v: Floats | float
) -> Blocks:
    """The few common features, which cause most of the work, are multiplied as dense columns."""
    if X.shape[1] > X.nnz + Z.nnz:
        X, Z = _without_empty_columns(X, Z)
    counts = np.bincount(np.concatenate([X.indices, Z.indices]), minlength=X.shape[1])
    is_common = counts > DENSE_ENOUGH * (X.shape[0] + Z.shape[0])
    common = np.flatnonzero(is_common)
    rare = np.flatnonzero(~is_common)
    dense_part = shifted_products(X[:, common].toarray(), Z[:, common].toarray(), dtype, scale, u, v)
    A = csr_parts(X[:, rare])
    B = csr_parts(Z[:, rare])
    all_rows = np.arange(X.shape[0])
    all_columns = np.arange(Z.shape[0])

    def block(rows: Index, columns: Index) -> Floats:
        out = dense_part(rows, columns)
        _add_sparse_products(all_rows[rows], *A, all_columns[columns], *B, len(rare), float(scale), out)
        return out

    return block


def csr_parts(X: Samples) -> tuple[Ints, Ints, Floats]:
    """Where each row starts, and each entry's feature and value, in the types that compiled loops take."""
    return X.indptr.astype(np.intp), X.indices.astype(np.uint32), X.data


def _without_empty_columns(X: Samples, Z: Samples) -> tuple[Samples, Samples]:
    """Number only the features in use, or hashed text would cost its full width."""
    used, features = np.unique(np.concatenate([X.indices, Z.indices]), return_inverse=True)
    width = len(used) + 1
    return (
        sparse.csr_array((X.data, features[: X.nnz], X.indptr), (X.shape[0], width)),
        sparse.csr_array((Z.data, features[X.nnz :], Z.indptr), (Z.shape[0], width)),
    )


@compiled
def _add_sparse_products(
    rows: Ints, x_start: Ints, x_feature: Ints, x_value: Floats,
    columns: Ints, z_start: Ints, z_feature: Ints, z_value: Floats,
    width: int, scale: float, out: Floats,
) -> None:  # fmt: skip
    """An inverted index lists the z that hold each feature. Each x then meets only those that share one."""
    start = np.zeros(width + 2, np.uint32)
    for z in columns:
        for k in range(z_start[z], z_start[z + 1]):
            start[z_feature[k] + 2] += 1
    for feature in range(width + 1):
        start[feature + 1] += start[feature]
    holder = np.empty(start[-1], np.uint32)
    value = np.empty(start[-1])
    for j, z in enumerate(columns):
        for k in range(z_start[z], z_start[z + 1]):
            place = start[z_feature[k] + 1]
            holder[place] = j
            value[place] = z_value[k]
            start[z_feature[k] + 1] += 1
    for i, x in enumerate(rows):
        total = out[i]
        for k in range(x_start[x], x_start[x + 1]):
            feature = x_feature[k]
            factor = scale * x_value[k]
            for place in range(start[feature], start[feature + 1]):
                total[holder[place]] += factor * value[place]
