"""Names for the kinds of array that the library passes around."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Samples: TypeAlias = Any
"""One sample a row: a float array, a CSR array, or a 1-D array of objects such as strings."""
Index: TypeAlias = Ints | slice
Blocks: TypeAlias = Callable[[Index, Index], Floats]
"""A matrix that is computed on demand: ``blocks(rows, columns)`` returns that part as a new array."""

ALL = slice(None)
EPSILON = float(np.finfo(np.float64).eps)


def spans(n: int, size: int) -> list[slice]:
    """Cut range(n) into nearly equal slices of at most `size`."""
    count = max(1, math.ceil(n / size))
    return [slice(n * k // count, n * (k + 1) // count) for k in range(count)]


def nonzeros(u: Floats) -> Ints:
    """The places where u is not zero. Comparing first is ten times quicker than `u.nonzero()`."""
    return (u != 0).nonzero()[0]


def column_and_row(X: ArrayLike, Z: ArrayLike) -> tuple[Floats, Floats]:
    """Numbers in the shapes that broadcast to every pair. A flat list counts as a column."""
    if any(np.shape(A)[1:] not in ((), (1,)) for A in (X, Z)):
        raise ValueError(
            f"This kernel takes one number a row, not {np.shape(X)} and {np.shape(Z)}. Pick one column."
        )
    return np.reshape(X, (-1, 1)), np.reshape(Z, (1, -1))
