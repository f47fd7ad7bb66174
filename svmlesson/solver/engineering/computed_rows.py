"""A Gram matrix that is not held whole: a row is computed when its coefficient moves."""

import itertools
import math
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from svmlesson._internal.arrays import Blocks, Floats, Index, Ints, Samples, nonzeros, spans
from svmlesson._internal.compiling import compiled
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels import Kernel
from svmlesson.kernels.tiles import assemble, weighted_sums
from svmlesson.solver.engineering import costs
from svmlesson.solver.engineering.cache import NOT_CACHED, RowCache
from svmlesson.solver.engineering.stored_rows import StoredRows, copy_entries, weighted_sum
from svmlesson.solver.rows import Rows

STRIP = 200_000  # entries; a strip of this size stays in the processor's cache
NARROWEST = 256  # a matrix product slows down on a narrower strip
SHORTEST = 64  # and on a strip of fewer rows
TRANSPOSED_AT_ONCE = 32  # rows; they stay in the processor's cache while their columns are read
TALLEST = 768  # rows in a strip, which bounds its memory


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
        self.entry_cost = costs.entry_cost(kernel, X)
        self.replaces: KernelRows | None = None

    @cached_property
    def blocks(self) -> Blocks:
        return self.kernel.blocks(self.X, self.X, self.dtype)

    @cached_property
    def cache(self) -> RowCache:
        if self.replaces:  # one cache's worth of memory serves both precisions
            vars(self.replaces).pop("cache", None)
        admit_at = costs.uses_worth_storing(self.entry_cost)
        return RowCache(len(self.lengths), self.cache_bytes, self.dtype, admit_at)

    def block(self, index: Index) -> Floats:
        index = np.arange(len(self.lengths))[index]
        if self.entry_cost < costs.PICK:
            return block_in_strips(self.blocks, index, self.dtype)
        # Cached rows give their own entries and, by symmetry, their columns. Only the rest is computed.
        slots = self.cache.slot_of_row[index]
        new = np.flatnonzero(slots == NOT_CACHED)
        K = np.empty((len(index), len(index)), self.dtype)
        copy_entries(self.cache.stored, slots, index, K)
        if len(new):
            _fill_rows(K, new, block_in_strips(self.blocks, index[new], self.dtype))
        return K

    def times(self, u: Floats) -> Floats:
        moved = nonzeros(u)
        slots, is_missing = self.cache.look_up(moved)
        total = weighted_sum(self.cache.stored, slots[~is_missing], u[moved[~is_missing]])
        missing = moved[is_missing]
        if len(missing):
            for span in spans(len(missing), TALLEST):
                self._add_computed(missing[span], u[missing[span]], slots[is_missing][span], total)
        return total

    def _add_computed(self, rows: Ints, weights: Floats, slots: Ints, total: Floats) -> None:
        """Compute these rows, add their weighted sum to `total`, and store those that have a slot."""
        blocks = self.blocks
        stored = self.cache.stored

        def strip(columns: slice) -> None:
            _add_and_store(blocks(rows, columns), weights, total[columns], stored, slots, columns.start)

        in_parallel(strip, _strips(len(total), len(rows), NARROWEST))

    def times_at(self, u: Floats, index: Ints) -> Floats:
        moved = nonzeros(u)
        if len(moved) == 0 or len(index) == 0:
            return np.zeros(len(index))
        blocks = self.kernel.blocks(self.X[index], self.X[moved], self.dtype)
        return weighted_sums(blocks, len(index), u[moved])

    def write_rows(self, index: Ints, out: Floats) -> None:
        rows_in_strips(self.blocks, index, out)

    def in_float64(self) -> "KernelRows":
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


@compiled
def _add_and_store(
    K: Floats, weights: Floats, total: Floats, stored: Floats, slots: Ints, start: int
) -> None:
    """Add weights @ K to `total`, in float64, and copy the rows that have a slot into the cache."""
    for k in range(len(K)):
        row = K[k]
        weight = weights[k]
        for j in range(len(row)):
            total[j] += weight * row[j]
        if slots[k] != NOT_CACHED:
            target = stored[slots[k], start:]
            for j in range(len(row)):
                target[j] = row[j]


@compiled
def _fill_rows(K: Floats, new: Ints, between_new: Floats) -> None:
    """Fill in the `new` rows of a symmetric K, from its other rows and from the entries between them."""
    for first in range(0, len(K), TRANSPOSED_AT_ONCE):
        for i in new:
            for j in range(first, min(first + TRANSPOSED_AT_ONCE, len(K))):
                K[i, j] = K[j, i]
    for place, i in enumerate(new):
        for other, j in enumerate(new):
            K[i, j] = between_new[place, other]


def _strips(width: int, height: int, narrowest: int) -> list[slice]:
    """Cut a job into strips. Their number is even, so that two threads can share them equally."""
    count = max(1, 2 * round(width * height / STRIP / 2))
    return spans(width, max(math.ceil(width / count), narrowest))


def block_in_strips(blocks: Blocks, index: Ints, dtype: DTypeLike) -> Floats:
    """The rows and columns with these numbers."""
    out = np.empty((len(index), len(index)), dtype)

    def fill(rows: slice) -> None:
        out[rows] = blocks(index[rows], index)

    in_parallel(fill, _strips(len(index), len(index), SHORTEST))
    return out


def rows_in_strips(blocks: Blocks, index: Ints, out: Floats) -> None:
    """Write the rows with these numbers into `out`."""

    def fill(tile: tuple[slice, slice]) -> None:
        rows, columns = tile
        out[tile] = blocks(index[rows], columns)

    if len(index) == 0:
        return
    strips = _strips(out.shape[1], min(len(index), TALLEST), NARROWEST)
    in_parallel(fill, list(itertools.product(spans(len(index), TALLEST), strips)))
