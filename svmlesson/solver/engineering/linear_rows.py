"""The linear kernel's Gram matrix, K = XXᵀ. Then K @ u = Xw with w = Xᵀu, and no row is ever formed."""

from functools import cached_property

import numpy as np
from scipy import sparse

from svmlesson._internal.arrays import Blocks, Floats, Index, Ints, Samples, nonzeros, spans
from svmlesson._internal.compiling import compiled
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Linear
from svmlesson.solver.engineering.computed_rows import block_in_strips, rows_in_strips
from svmlesson.solver.engineering.costs import entry_cost
from svmlesson.solver.engineering.stored_rows import WORTH_TWO_THREADS, weighted_sum
from svmlesson.solver.rows import Rows


class LinearRows(Rows):
    """It holds only the samples."""

    def __init__(self, X: Samples, lengths: Floats) -> None:
        self.X = X
        self.lengths = lengths
        self.entry_cost = entry_cost(Linear(), X)

    def block(self, index: Index) -> Floats:
        samples = self.X[index]
        return block_in_strips(Linear().blocks(samples, samples), np.arange(samples.shape[0]), np.float64)

    def times(self, u: Floats) -> Floats:
        return self.scores(self.w(u))

    def write_rows(self, index: Ints, out: Floats) -> None:
        rows_in_strips(self.blocks, index, out)

    @cached_property
    def blocks(self) -> Blocks:
        return Linear().blocks(self.X, self.X)

    def part(self, index: Ints, cache_share: float) -> Rows:
        return LinearRows(self.X[index], self.lengths[index])

    def w(self, c: Floats) -> Floats:
        """Σ c_i x_i."""
        support = nonzeros(c)
        if sparse.issparse(self.X):
            return _sparse_sum(self.X.indptr, self.X.indices, self.X.data, self.X.shape[1], support, c)
        return weighted_sum(self.X, support, c[support])

    def scores(self, w: Floats) -> Floats:
        """wᵀx_i for each sample."""
        if sparse.issparse(self.X):
            return np.asarray(self.X @ w)
        parts = spans(len(self.X), WORTH_TWO_THREADS // len(w) + 1)
        return np.concatenate(in_parallel(lambda rows: self.X[rows] @ w, parts))


@compiled
def _sparse_sum(starts: Ints, features: Ints, values: Floats, width: int, support: Ints, c: Floats) -> Floats:
    w = np.zeros(width)
    for i in support:
        for k in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            w[np.uintp(features[k])] += c[i] * values[k]
    return w
