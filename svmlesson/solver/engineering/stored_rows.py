"""A Gram matrix that is held in memory."""

import math

import numpy as np

from svmlesson._internal.arrays import Floats, Index, Ints, nonzeros, spans
from svmlesson._internal.compiling import compiled
from svmlesson._internal.threads import in_parallel
from svmlesson.solver.rows import Rows

WORTH_TWO_THREADS = (
    600_000  # entries to read; they take longer than waking a thread. More threads gain little
)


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
        moved = nonzeros(u)
        return weighted_sum(self.K, moved, u[moved])

    def write_rows(self, index: Ints, out: Floats) -> None:
        copy_entries(self.K, index, np.arange(len(self.K)), out)

    def in_float64(self) -> Rows:
        return self.source.in_float64() if self.source else self

    def part(self, index: Ints, cache_share: float) -> Rows:
        source = self.source.part(index, cache_share) if self.source else None
        return StoredRows(self.block(index), source)


def weighted_sum(K: Floats, rows: Ints, weights: Floats) -> Floats:
    """weights @ K[rows], without copying the rows, and summed in float64 whatever K holds."""
    if len(rows) < 2 or len(rows) * K.shape[1] < WORTH_TWO_THREADS:
        return _add_rows(K, rows, weights)
    parts = spans(len(rows), math.ceil(len(rows) / 2))
    first, second = in_parallel(lambda part: _add_rows(K, rows[part], weights[part]), parts)
    return first + second


@compiled
def _add_rows(K: Floats, rows: Ints, weights: Floats) -> Floats:
    total = np.zeros(K.shape[1])
    last = len(rows) - 1
    for k in range(0, len(rows), 2):  # two at a time, so that both are on their way from memory
        row = K[rows[k]]
        weight = weights[k]
        next_row = K[rows[min(k + 1, last)]]
        next_weight = weights[k + 1] if k < last else 0.0
        for j in range(len(total)):
            total[j] += weight * row[j] + next_weight * next_row[j]
    return total


def submatrix(K: Floats, index: Index) -> Floats:
    """The rows and columns of K with these numbers, several times quicker than NumPy's indexing."""
    if isinstance(index, slice):
        return K[index, index]
    out = np.empty((len(index), len(index)), K.dtype)
    copy_entries(K, index, index, out)
    return out


def copy_entries(K: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    """out[i, j] = K[rows[i], columns[j]], except where rows[i] is negative."""
    if out.size < WORTH_TWO_THREADS / 2:
        gather(K, rows, columns, out)
    else:
        parts = spans(len(rows), math.ceil(len(rows) / 2))
        in_parallel(lambda part: gather(K, rows[part], columns, out[part]), parts)


@compiled
def gather(K: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    """`copy_entries` on one thread."""
    for i in range(len(rows)):
        if rows[i] >= 0:
            row = K[rows[i]]
            target = out[i]
            for j in range(len(columns)):
                target[j] = row[np.uintp(columns[j])]  # unsigned, so that Numba need not look for negatives
