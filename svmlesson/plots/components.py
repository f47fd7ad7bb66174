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
    """Draw points with no labels, on equal axes that run from −reach to reach."""
    x1, x2 = check_two_columns(X).T
    ax = ax or plt.gca()
    ax.scatter(x1, x2, s=12, color=style.INK, linewidths=0, zorder=3)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    return ax


def levels(score: Callable[[Floats], ArrayLike], spread: float, *, ax: Axes | None = None) -> Axes:
    """Tint the view by a score: green above 0, and purple with dashed curves below.

    ``score`` maps an (m, 2) array to m numbers. The level curves are half of ``spread`` apart.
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
    """Draw named rows of 8 × 8 images, each given as 64 numbers from 0 (paper) to 1 (ink)."""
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
