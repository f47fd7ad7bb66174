"""Gram matrices that are never held whole: a row is computed when its coefficient moves."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import ALL, Blocks, Floats, Index, Ints, Samples, spans
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Kernel, Linear
from svmlesson.kernels.tiles import assemble, weighted_sums
from svmlesson.solver.engineering.cache import RowCache
from svmlesson.solver.engineering.stored_rows import StoredRows, add_rows
from svmlesson.solver.rows import Rows

STRIP = 200_000  # entries; a strip of this size stays in the processor's cache
NARROWEST = 256  # a matrix product slows down on a narrower strip
READS_PER_COMPUTATION = 10  # cached rows that can be read in the time of computing one


class KernelRows(Rows):
    """Rows of k(X, X), kept while the cache has room."""

    def __init__(
        self, kernel: Kernel, X: Samples, cache_bytes: float, lengths: Floats, errors: Floats | None = None
    ) -> None:
        self.kernel = kernel
        self.X = X
        self.cache_bytes = cache_bytes
        self.lengths = lengths
        self.float32_errors = errors
        self.dtype = np.dtype(np.float64 if errors is None else np.float32)
        self.matrix_bytes = len(lengths) ** 2 * self.dtype.itemsize
        self.replaces: KernelRows | None = None

    @cached_property
    def blocks(self) -> Blocks:
        return self.kernel.blocks(self.X, self.X, self.dtype)

    @cached_property
    def cache(self) -> RowCache:
        if self.replaces:  # one cache's worth of memory serves both precisions
            vars(self.replaces).pop("cache", None)
        return RowCache(len(self.lengths), self.cache_bytes, self.dtype)

    def block(self, index: Index) -> Floats:
        return _block_in_strips(self.blocks, np.arange(len(self.lengths))[index], self.dtype)

    def times(self, u: Floats) -> Floats:
        moved = u.nonzero()[0]
        batches = (moved[span] for span in spans(len(moved), self.cache.capacity))
        return np.asarray(sum(self._weighted_sum(rows, u[rows]) for rows in batches))

    def _weighted_sum(self, rows: Ints, weights: Floats) -> Floats:
        """Of no more rows than the cache can hold."""
        blocks = self.blocks
        stored = self.cache.stored
        slots, missing = self.cache.reserve(rows)

        def strip(columns: slice) -> Floats:
            if len(missing):
                stored[slots[missing], columns] = blocks(rows[missing], columns)
            return add_rows(stored, slots, weights, columns.start, columns.stop)

        height = len(missing) + len(rows) // READS_PER_COMPUTATION
        return np.concatenate(in_parallel(strip, _strips(len(self.lengths), height)))

    def times_at(self, u: Floats, index: Ints) -> Floats:
        moved = u.nonzero()[0]
        if len(moved) == 0 or len(index) == 0:
            return np.zeros(len(index))
        blocks = self.kernel.blocks(self.X[index], self.X[moved], self.dtype)
        return weighted_sums(blocks, len(index), u[moved])

    def in_float64(self) -> Rows:
        if self.float32_errors is None:
            return self
        double = KernelRows(self.kernel, self.X, self.cache_bytes, self.lengths)
        double.replaces = self
        return double

    def part(self, index: Ints, cache_share: float) -> Rows:
        errors = None if self.float32_errors is None else self.float32_errors[index]
        cache_bytes = cache_share * self.cache_bytes
        return KernelRows(self.kernel, self.X[index], cache_bytes, self.lengths[index], errors)

    def stored(self, users: int = 1) -> StoredRows:
        """All of K at once. If some of its users have to turn to float64, they share the cache."""
        n = len(self.lengths)
        K = assemble(self.blocks, n, n, symmetric=True, dtype=self.dtype)
        if self.float32_errors is None:
            return StoredRows(K)
        return StoredRows(K, source=self.part(np.arange(n), cache_share=1 / users))


class LinearRows(Rows):
    """K = XXᵀ. Then K @ u = Xw with w = Xᵀu, and no row is ever formed."""

    def __init__(self, X: Samples, lengths: Floats) -> None:
        self.X = X
        self.lengths = lengths
        self.blocks = Linear().blocks(X, X)

    def block(self, index: Index) -> Floats:
        return _block_in_strips(self.blocks, np.arange(len(self.lengths))[index], np.float64)

    def times(self, u: Floats) -> Floats:
        moved = ALL if sparse.issparse(self.X) else u.nonzero()[0]
        w = u[moved] @ self.X[moved]
        return np.asarray(self.X @ w)

    def part(self, index: Ints, cache_share: float) -> Rows:
        return LinearRows(self.X[index], self.lengths[index])


def _strips(width: int, height: int) -> list[slice]:
    """Cut a job into strips. Their number is even, so that two threads can share them equally."""
    count = max(1, 2 * round(width * height / STRIP / 2))
    return spans(width, max(math.ceil(width / count), NARROWEST))


def _block_in_strips(blocks: Blocks, index: Ints, dtype: DTypeLike) -> Floats:
    out = np.empty((len(index), len(index)), dtype)

    def fill(rows: slice) -> None:
        out[rows] = blocks(index[rows], index)

    in_parallel(fill, _strips(len(index), len(index)))
    return out
