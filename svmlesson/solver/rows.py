"""The solver's view of K: small blocks, and products K @ v. No view but a given matrix holds all of it."""

from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from svmlesson._internal.arrays import ALL, Blocks, Floats, Index, Ints, Samples, spans
from svmlesson._internal.compiling import compiled
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Kernel, Linear
from svmlesson.kernels.geometry import squared_norms
from svmlesson.kernels.matrices import assemble, check_finite, weighted_sums
from svmlesson.solver.cache import RowCache

STRIP = 200_000  # entries
SINGLE_EPSILON = float(np.finfo(np.float32).eps)


class Rows:
    """A symmetric matrix K."""

    largest: float
    """The largest entry, which sets the size of rounding errors."""
    error = 0.0
    """How far an entry may be from its float64 value: more than 0 only in single precision."""

    def block(self, index: Index) -> Floats:
        """K[index, index], not to be written to."""
        raise NotImplementedError

    def times(self, v: Floats) -> Floats:
        """K @ v in float64, at a cost that goes with the non-zeros of v."""
        raise NotImplementedError

    def times_at(self, v: Floats, index: Ints) -> Floats:
        """(K @ v)[index]."""
        return self.times(v)[index]

    def exact(self) -> "Rows":
        """The same matrix in float64."""
        return self

    def part(self, index: Ints, share: float) -> "Rows":
        """K[index, index] as a view of its own, with a share of the cache."""
        raise NotImplementedError


class StoredRows(Rows):
    """A Gram matrix in memory. One in single precision keeps its `source`."""

    def __init__(self, K: Floats, largest: float, source: Rows | None = None) -> None:
        self.K, self.largest, self.source = K, largest, source
        self.error = source.error if source else 0.0

    def block(self, index: Index) -> Floats:
        return gathered(self.K, index)

    def times(self, v: Floats) -> Floats:
        moved = v.nonzero()[0]
        return add_rows(self.K, moved, v[moved], 0, len(v))

    def exact(self) -> Rows:
        return self.source.exact() if self.source and self.error else self

    def part(self, index: Ints, share: float) -> Rows:
        source = self.source.part(index, share) if self.source and self.error else None
        return StoredRows(self.block(index), self.largest, source)


class KernelRows(Rows):
    """Rows computed when they are first needed, and kept while the cache has room."""

    def __init__(
        self, kernel: Kernel, X: Samples, cache_bytes: float, largest: float, error: float = 0.0
    ) -> None:
        self.kernel, self.X, self.cache_bytes = kernel, X, cache_bytes
        self.largest, self.error = largest, error
        self.dtype = np.dtype(np.float32 if error else np.float64)
        self.matrix_bytes = X.shape[0] ** 2 * self.dtype.itemsize
        self.replaces: KernelRows | None = None

    @cached_property
    def blocks(self) -> Blocks:
        return self.kernel.blocks(self.X, self.X, self.dtype)

    @cached_property
    def cache(self) -> RowCache:
        if self.replaces:  # one cache's worth of memory serves both precisions
            vars(self.replaces).pop("cache", None)
        return RowCache(self.X.shape[0], self.cache_bytes, self.dtype)

    def block(self, index: Index) -> Floats:
        return _block_in_strips(self.blocks, np.arange(self.X.shape[0])[index], self.dtype)

    def times(self, v: Floats) -> Floats:
        moved = v.nonzero()[0]
        batches = (moved[span] for span in spans(len(moved), self.cache.capacity))
        return np.asarray(sum(self._times_batch(rows, v[rows]) for rows in batches))

    def _times_batch(self, rows: Ints, weights: Floats) -> Floats:
        blocks, stored = self.blocks, self.cache.stored
        slots, missing = self.cache.reserve(rows)

        def strip(columns: slice) -> Floats:
            if len(missing):
                stored[slots[missing], columns] = blocks(rows[missing], columns)
            return add_rows(stored, slots, weights, columns.start, columns.stop)

        # Reading a row costs about a tenth as much as computing one.
        return np.concatenate(in_parallel(strip, _strips(stored.shape[1], len(missing) + len(rows) // 10)))

    def times_at(self, v: Floats, index: Ints) -> Floats:
        moved = v.nonzero()[0]
        if len(moved) == 0 or len(index) == 0:
            return np.zeros(len(index))
        return weighted_sums(
            self.kernel.blocks(self.X[index], self.X[moved], self.dtype), len(index), v[moved]
        )

    def exact(self) -> Rows:
        if not self.error:
            return self
        twin = KernelRows(self.kernel, self.X, self.cache_bytes, self.largest)
        twin.replaces = self
        return twin

    def part(self, index: Ints, share: float) -> Rows:
        return KernelRows(self.kernel, self.X[index], share * self.cache_bytes, self.largest, self.error)

    def stored(self) -> StoredRows:
        """All of K at once."""
        n = self.X.shape[0]
        return StoredRows(assemble(self.blocks, n, n, symmetric=True, dtype=self.dtype), self.largest, self)


class LinearRows(Rows):
    """K = XXᵀ. Then K @ v = Xw with w = Xᵀv, and no row is ever formed."""

    def __init__(self, X: Samples, largest: float) -> None:
        self.X, self.largest = X, largest
        self.blocks = Linear().blocks(X, X)

    def block(self, index: Index) -> Floats:
        return _block_in_strips(self.blocks, np.arange(self.X.shape[0])[index], np.float64)

    def times(self, v: Floats) -> Floats:
        moved = ALL if sparse.issparse(self.X) else v.nonzero()[0]
        return np.asarray(self.X @ (v[moved] @ self.X[moved]))

    def part(self, index: Ints, share: float) -> Rows:
        return LinearRows(self.X[index], self.largest)


class MappedRows(Rows):
    """K[index, index] of a matrix with `n` rows: for regression, each sample twice."""

    def __init__(self, whole: Rows, n: int, index: Ints) -> None:
        self.whole, self.n, self.index = whole, n, index
        self.largest, self.error = whole.largest, whole.error

    def block(self, index: Index) -> Floats:
        return self.whole.block(self.index[index])

    def times(self, v: Floats) -> Floats:
        return self.whole.times(self._spread(v))[self.index]

    def times_at(self, v: Floats, index: Ints) -> Floats:
        return self.whole.times_at(self._spread(v), self.index[index])

    def exact(self) -> Rows:
        return MappedRows(self.whole.exact(), self.n, self.index)

    def _spread(self, v: Floats) -> Floats:
        return np.asarray(np.bincount(self.index, v, self.n), np.float64)


def rows_of(kernel: Kernel, X: Samples, cache_bytes: float) -> Rows:
    """The cheapest view of k(X, X) that is safe to start with."""
    n = X.shape[0]
    with np.errstate(over="ignore", invalid="ignore"):
        if n <= 512:
            K = check_finite(kernel.blocks(X, X)(ALL, ALL))
            return StoredRows(K, float(np.abs(K.diagonal()).max()))
        if isinstance(kernel, Linear):
            return LinearRows(X, float(check_finite(squared_norms(X)).max()))
        largest, magnitude = float(np.abs(check_finite(kernel.diagonal(X))).max()), kernel.magnitude(X)
    single = 1e-15 < largest < 1e15 and magnitude < 1e3 * largest
    return KernelRows(kernel, X, cache_bytes, largest, SINGLE_EPSILON * magnitude if single else 0.0)


def _strips(width: int, height: int) -> list[slice]:
    """Cut a job into pieces that fit the processor's cache, and that threads can share evenly."""
    pairs = round(width * height / STRIP / 2)
    return spans(width, max(-(-width // max(2 * pairs, 1)), 256))


def _block_in_strips(blocks: Blocks, index: Ints, dtype: DTypeLike) -> Floats:
    out = np.empty((len(index), len(index)), dtype)

    def fill(rows: slice) -> None:
        out[rows] = blocks(index[rows], index)

    in_parallel(fill, _strips(len(index), len(index)))
    return out


@compiled
def add_rows(K: Floats, rows: Ints, weights: Floats, start: int, stop: int) -> Floats:
    """weights @ K[rows, start:stop], without copying the rows, and summed in float64 whatever K holds."""
    total = np.zeros(stop - start)
    for k in range(len(rows)):
        row, weight = K[rows[k], start:stop], weights[k]
        for j in range(len(total)):
            total[j] += weight * row[j]
    return total


def gathered(K: Floats, index: Index) -> Floats:
    """K[index, index], several times quicker than NumPy's."""
    if isinstance(index, slice):
        return K[index, index]
    out = np.empty((len(index), len(index)), K.dtype)
    _gather(K, index.view(np.uintp), out)  # unsigned, so that the loop need not look for negative places
    return out


@compiled
def _gather(K: Floats, index: Ints, out: Floats) -> None:
    for i in range(len(index)):
        row = K[index[i]]
        for j in range(len(index)):
            out[i, j] = row[index[j]]
