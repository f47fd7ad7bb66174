"""A Cholesky factorisation on our own threads, so that its rounding does not depend on their number."""

from collections.abc import Callable

from scipy.linalg import cho_factor, solve_triangular

from svmlesson._internal.arrays import Floats, spans
from svmlesson._internal.threads import in_parallel

ONE_PIECE = 1000  # rows; with fewer, threads gain nothing
TILE = 256  # large enough for a matrix product to reach its speed


def factorise(A: Floats, report: Callable[[], None]) -> None:
    """Overwrite A's lower triangle with L, such that A = LLᵀ. It goes by columns of tiles, from the left."""
    tiles = spans(len(A), TILE if len(A) > ONE_PIECE else ONE_PIECE)
    for k, columns in enumerate(tiles):
        report()
        _finish_columns(A, columns, below=tiles[k + 1 :])


def _finish_columns(A: Floats, columns: slice, below: list[slice]) -> None:
    def remainder(rows: slice) -> Floats:
        """The tile of A, less what the earlier columns of L account for."""
        if columns.start == 0:
            return A[rows, columns]
        earlier = slice(0, columns.start)
        return A[rows, columns] - A[rows, earlier] @ A[columns, earlier].T

    L, _ = cho_factor(remainder(columns), lower=True, overwrite_a=True, check_finite=False)

    def finish(rows: slice) -> None:
        A[rows, columns] = solve_triangular(L, remainder(rows).T, lower=True, check_finite=False).T

    A[columns, columns] = L
    in_parallel(finish, below)
