"""A score over the plane: the grid that it is evaluated on, and the contours that show it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style


class Grid:
    """Evenly spaced points that cover a rectangle, edges included.

    Parameters
    ----------
    limits : (left, right, bottom, top)
    columns, rows : int
        The number of points along x₁ and along x₂.

    Attributes
    ----------
    x1 : ndarray of shape (columns,)
    x2 : ndarray of shape (rows,)

    Examples
    --------
    >>> grid = Grid((0, 2, 0, 1), columns=3, rows=2)
    >>> grid.reshape(grid.points() @ [1, 10]).tolist()
    [[0.0, 1.0, 2.0], [10.0, 11.0, 12.0]]
    """

    def __init__(self, limits: Sequence[float], columns: int, rows: int) -> None:
        left, right, bottom, top = limits
        self.x1 = np.linspace(left, right, columns)
        self.x2 = np.linspace(bottom, top, rows)

    def points(self) -> Floats:
        """All the points, of shape (rows × columns, 2), from the bottom row up."""
        x1, x2 = np.meshgrid(self.x1, self.x2)
        return np.column_stack([x1.ravel(), x2.ravel()])

    def reshape(self, values: ArrayLike) -> Floats:
        """One value for each of `points`, as an array of shape (rows, columns)."""
        return np.reshape(values, (len(self.x2), len(self.x1)))


def paint(
    ax: Axes, grid: Grid, scores: ArrayLike, fill: Mapping[str, Any], *curves: Mapping[str, Any]
) -> None:
    """Draw a score as filled contours behind all else, and level curves over them.

    Parameters
    ----------
    ax : Axes
    grid : Grid
    scores : array of shape (rows × columns,)
        The score at each of ``grid.points()``.
    fill : dict
        Keywords for `contourf`, such as `SIGN_FILL` or ``score_fill(8)``.
    *curves : dict
        Keywords for `contour`, such as `BOUNDARY_CURVE`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> grid = Grid((-1, 1, -1, 1), columns=20, rows=20)
    >>> paint(Figure().subplots(), grid, grid.points() @ [1, 1], SIGN_FILL, BOUNDARY_CURVE)
    """
    f = grid.reshape(scores)
    ax.contourf(grid.x1, grid.x2, f, zorder=0, **fill)
    for curve in curves:
        ax.contour(grid.x1, grid.x2, f, **curve)


def score_fill(bands: int) -> dict[str, Any]:
    """A fill for `paint`: the style's tints of the score, in this many equal bands."""
    levels = np.linspace(-style.FIELD_LIMIT, style.FIELD_LIMIT, bands + 1)
    return {"levels": levels, "cmap": style.FIELD_CMAP, "extend": "both"}


def _curves(levels: Sequence[float], look: Mapping[str, Any]) -> dict[str, Any]:
    """Turn keywords for `plot` into those for `contour`, whose names are their plurals."""
    return {"levels": levels} | {f"{key}s": value for key, value in look.items()}


SIGN_FILL: dict[str, Any] = {"levels": [-1e9, 0, 1e9], "colors": style.FIELD_COLOURS[::2]}
"""One tint for each sign of the score."""
BOUNDARY_CURVE = _curves([0], style.BOUNDARY)
MARGIN_CURVES = _curves([-1, 1], style.MARGIN)
