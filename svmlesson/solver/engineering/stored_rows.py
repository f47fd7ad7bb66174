"""A Gram matrix that is held in memory."""

import numpy as np

from svmlesson._internal.arrays import Floats, Index, Ints
from svmlesson._internal.compiling import compiled
from svmlesson.solver.rows import Rows


class StoredRows(Rows):
    """All of K. One in single precision keeps its `source`, which can compute it in double."""

    def __init__(self, K: Floats, source: Rows | None = None) -> None:
        self.K = K
        self.source = source
        self.lengths = source.lengths if source else np.sqrt(np.abs(K.diagonal()))
        self.float32_errors = source.float32_errors if source else None

    def block(self, index: Index) -> Floats:
        return submatrix(self.K, index)

    def times(self, u: Floats) -> Floats:
        moved = u.nonzero()[0]
        return add_rows(self.K, moved, u[moved], 0, len(u))

    def in_float64(self) -> Rows:
        return self.source.in_float64() if self.source else self

    def part(self, index: Ints, cache_share: float) -> Rows:
        source = self.source.part(index, cache_share) if self.source else None
        return StoredRows(self.block(index), source)


@compiled
def add_rows(K: Floats, rows: Ints, weights: Floats, start: int, stop: int) -> Floats:
    """weights @ K[rows, start:stop], without copying the rows, and summed in float64 whatever K holds."""
    total = np.zeros(stop - start)
    for k in range(len(rows)):
        row = K[rows[k], start:stop]
        weight = weights[k]
        for j in range(len(total)):
            total[j] += weight * row[j]
    return total


def submatrix(K: Floats, index: Index) -> Floats:
    """The rows and columns of K with these numbers, several times quicker than NumPy's indexing."""
    if isinstance(index, slice):
        return K[index, index]
    out = np.empty((len(index), len(index)), K.dtype)
    gather(K, index.view(np.uintp), out)  # unsigned, so that the loop need not look for negative places
    return out


@compiled
def gather(K: Floats, index: Ints, out: Floats) -> None:
    """Write that submatrix into `out`."""
    for i in range(len(index)):
        row = K[index[i]]
        for j in range(len(index)):
            out[i, j] = row[index[j]]
