"""Origins, lengths and inner products, alike for dense and sparse rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Index, Ints, Samples
from svmlesson._internal.compiling import compiled

COMMON = 0.1  # with this share of non-zeros, BLAS beats a sparse product


def middle(X: Samples) -> Floats:
    """A point amid the data: each column's median over a few rows.

    Unlike the mean, it cancels a constant column exactly and leaves a mostly zero column sparse.
    """
    few = X[:: max(1, X.shape[0] // 31)]
    if not sparse.issparse(X):
        return np.sort(few, axis=0)[len(few) // 2]
    filled = np.flatnonzero(2 * np.bincount(few.indices, minlength=X.shape[1]) > few.shape[0])
    point = np.zeros(X.shape[1])
    point[filled] = middle(few[:, filled].toarray())
    return point


def shifted(X: Samples, origin: Floats) -> Samples:
    """The rows of X as seen from another origin."""
    if not sparse.issparse(X):
        return X - origin
    if not origin.any():
        return X
    return X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(origin[None])


def squared_norms(X: Samples) -> Floats:
    """‖x_i‖² for each row."""
    return X.power(2).sum(axis=1) if sparse.issparse(X) else np.einsum("ij,ij->i", X, X)


def total_variance(X: Samples, weights: Floats | None = None) -> float:
    """Σ_j Var(x_j): the mean squared distance from the mean."""
    X = shifted(X, middle(X))
    share = np.full(X.shape[0], 1 / X.shape[0]) if weights is None else weights / weights.sum()
    mean = share @ X if sparse.issparse(X) else np.einsum("i,ij->j", share, X)
    return float((share * squared_norms(X)).sum() - (mean**2).sum())


def inner_products(
    X: Samples, Z: Samples, dtype: DTypeLike, scale: float = 1.0, u: Floats | float = 0, v: Floats | float = 0
) -> Blocks:
    """Blocks of the matrix scale · x_iᵀz_j + u_i + v_j."""
    if sparse.issparse(X) or sparse.issparse(Z):
        return _sparse_inner_products(sparse.csr_array(X), sparse.csr_array(Z), dtype, scale, u, v)
    # Two extra columns, (x, u, 1)·(z, 1, v), leave all the work to one matrix product.
    A, B = np.empty((len(X), X.shape[1] + 2), dtype), np.empty((len(Z), Z.shape[1] + 2), dtype)
    root = np.sqrt(abs(scale))  # half on each side, so that neither leaves the range of float32
    np.multiply(X, np.copysign(root, scale), out=A[:, :-2], casting="same_kind")
    np.multiply(Z, root, out=B[:, :-2], casting="same_kind")
    A[:, -2], A[:, -1], B[:, -2], B[:, -1] = u, 1, 1, v
    return lambda rows, columns: A[rows] @ B[columns].T


def _sparse_inner_products(
    X: Samples, Z: Samples, dtype: DTypeLike, scale: float, u: Floats | float, v: Floats | float
) -> Blocks:
    """The few common features, which cause most of the work, go through BLAS as dense columns."""
    features, width = np.concatenate([X.indices, Z.indices]), X.shape[1]
    if width > len(features):  # number only the features in use, or hashed text would cost its full width
        used, features = np.unique(features, return_inverse=True)
        width = len(used) + 1
        X = sparse.csr_array((X.data, features[: X.nnz], X.indptr), (X.shape[0], width))
        Z = sparse.csr_array((Z.data, features[X.nnz :], Z.indptr), (Z.shape[0], width))
    common = np.bincount(features, minlength=width) > COMMON * (X.shape[0] + Z.shape[0])
    dense, rare = np.flatnonzero(common), np.flatnonzero(~common)
    dense_part = inner_products(X[:, dense].toarray(), Z[:, dense].toarray(), dtype, scale, u, v)
    A, B = [(M.indptr.astype(np.intp), M.indices.astype(np.uint32), M.data) for M in (X[:, rare], Z[:, rare])]
    all_rows, all_columns = np.arange(X.shape[0]), np.arange(Z.shape[0])

    def block(rows: Index, columns: Index) -> Floats:
        out = dense_part(rows, columns)
        _add_sparse_products(all_rows[rows], *A, all_columns[columns], *B, len(rare), float(scale), out)
        return out

    return block


@compiled
def _add_sparse_products(
    rows: Ints, x_start: Ints, x_feature: Ints, x_value: Floats,
    columns: Ints, z_start: Ints, z_feature: Ints, z_value: Floats,
    width: int, scale: float, out: Floats,
) -> None:  # fmt: skip
    """List the z that hold each feature; then each x meets only those with which it shares one."""
    start = np.zeros(width + 2, np.uint32)
    for z in columns:
        for k in range(z_start[z], z_start[z + 1]):
            start[z_feature[k] + 2] += 1
    for feature in range(width + 1):
        start[feature + 1] += start[feature]
    holder, value = np.empty(start[-1], np.uint32), np.empty(start[-1])
    for j, z in enumerate(columns):
        for k in range(z_start[z], z_start[z + 1]):
            place = start[z_feature[k] + 1]
            holder[place], value[place] = j, z_value[k]
            start[z_feature[k] + 1] += 1
    for i, x in enumerate(rows):
        total = out[i]
        for k in range(x_start[x], x_start[x + 1]):
            feature, factor = x_feature[k], scale * x_value[k]
            for place in range(start[feature], start[feature + 1]):
                total[holder[place]] += factor * value[place]
