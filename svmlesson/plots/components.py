"""Pictures for unlabelled data: points, the level curves of a component, and rows of small images."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.plots.checks import check_two_columns
from svmlesson.plots.fields import Grid, paint

# Not blue and orange, which mean classes. The negative side also has dashed curves.
COMPONENT_CMAP = LinearSegmentedColormap.from_list("component", (style.PURPLE, "#FFFFFF", "#3DB896"))


def cloud(X: ArrayLike, *, reach: float = 3.0, ax: Axes | None = None) -> Axes:
    """Draw points with no labels, on equally scaled axes.

    Parameters
    ----------
    X : array of shape (n, 2)
    reach : float
        Both axes run from −reach to reach.
    ax : Axes, optional

    Examples
    --------
    >>> ax = cloud([[0, 1], [1, -1], [-2, 0]])
    >>> plt.close()
    """
    x1, x2 = check_two_columns(X).T
    ax = ax or plt.gca()
    ax.scatter(x1, x2, s=12, color=style.INK, linewidths=0, zorder=3)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    return ax


def levels(score: Callable[[Floats], ArrayLike], spread: float, *, ax: Axes | None = None) -> Axes:
    """Tint the view by a score: green above 0, and purple with dashed curves below.

    Parameters
    ----------
    score : callable
        Maps an (m, 2) array to m numbers.
    spread : float
        The score's unit: the level curves are half of it apart.
    ax : Axes, optional

    Examples
    --------
    >>> ax = levels(lambda Z: Z[:, 0], 1.0, ax=cloud([[0, 1], [1, -1]]))
    >>> plt.close()
    """
    ax = ax or plt.gca()
    grid = Grid((*ax.get_xlim(), *ax.get_ylim()), 64, 64)
    heights = np.asarray(score(grid.points())) / spread
    steps = np.arange(-2.25, 2.5, 0.5)
    fill = {"levels": steps, "cmap": COMPONENT_CMAP, "extend": "both"}
    curves = {"levels": steps, "colors": style.GREY, "linewidths": 0.6, "zorder": 1}
    paint(ax, grid, heights, fill, curves)
    return ax


def digit_rows(rows: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """Draw named rows of 8 × 8 images.

    Parameters
    ----------
    rows : dict
        From each row's name to an array of shape (k, 64), from 0 (white) to 1 (black). All have the same k.
    ax : Axes, optional

    Examples
    --------
    >>> ax = digit_rows({"white": np.zeros((3, 64)), "black": np.ones((3, 64))})
    >>> plt.close()
    """
    ax = ax or plt.gca()
    images = np.array([np.reshape(row, (-1, 8, 8)) for row in rows.values()], dtype=float)
    framed = np.pad(images, ((0, 0), (0, 0), (0, 1), (0, 1)), constant_values=np.nan)
    page = np.block([list(row) for row in framed])[:-1, :-1]
    inks = plt.get_cmap("gray_r").with_extremes(bad="#DCE9F2")
    ax.imshow(page, cmap=inks, vmin=0, vmax=1, interpolation="nearest")
    ax.set(xticks=[], yticks=9 * np.arange(len(rows)) + 3.5, yticklabels=list(rows))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
