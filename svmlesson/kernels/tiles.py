"""Work on a matrix that is computed on demand, a tile at a time."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from svmlesson._internal.arrays import Blocks, Floats, Index, spans
from svmlesson._internal.progress import tick
from svmlesson._internal.threads import in_parallel
from svmlesson.kernels.gram import check_finite

TILE = 512  # a tile of TILE × TILE entries stays in the processor's cache while it is worked on


def entrywise(function: np.ufunc, blocks: Blocks) -> Blocks:
    """The matrix with `function` applied to each entry."""

    def block(rows: Index, columns: Index) -> Floats:
        K = blocks(rows, columns)
        return function(K, out=K)

    return block


def power(blocks: Blocks, degree: int) -> Blocks:
    """The matrix with each entry raised to a whole power, by repeated squaring: np.power is far slower."""

    def block(rows: Index, columns: Index) -> Floats:
        K = base = blocks(rows, columns)
        for bit in f"{int(degree):b}"[1:]:
            K = K * K
            if bit == "1":
                K *= base
        return K

    return block


def assemble(blocks: Blocks, m: int, n: int, *, symmetric: bool, dtype: DTypeLike = np.float64) -> Floats:
    """The whole m × n matrix. Of a symmetric one only half is computed, and it is exactly symmetric."""
    K = np.empty((m, n), dtype)

    def fill(tile: tuple[slice, slice]) -> None:
        tick()
        rows, columns = tile
        with np.errstate(over="ignore", invalid="ignore"):  # check_finite says it better
            block = blocks(rows, columns)
            K[rows, columns] = (block + block.T) / 2 if symmetric and rows == columns else block
        if symmetric and rows != columns:
            K[columns, rows] = block.T

    tiles = [(rows, columns) for rows in spans(m, TILE) for columns in spans(n, TILE)]
    if symmetric:
        tiles = [(rows, columns) for rows, columns in tiles if rows.start <= columns.start]
    in_parallel(fill, tiles)
    return K


def weighted_sums(blocks: Blocks, m: int, c: Any, first: int = 0) -> Floats:
    """K @ c for the m rows of K and its columns from `first` on. K is never held whole."""
    parts = [(slice(first + part.start, first + part.stop), c[part]) for part in spans(c.shape[0], TILE)]

    def strip(rows: slice) -> Floats:
        tick()
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(sum(blocks(rows, columns) @ part for columns, part in parts))

    return check_finite(np.concatenate(in_parallel(strip, spans(m, TILE // 2))))
