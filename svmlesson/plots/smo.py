"""Diagrams of SMO: the segment that a pair can move along, and the gradients that choose the pair."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style


def pair_in_box(
    before: Floats, after: Floats, lower: Floats, upper: Floats, *, ax: Axes | None = None
) -> Axes:
    """Draw the box of (c_i, c_j), the segment in it on which their sum is fixed, and one step along that.

    Parameters
    ----------
    before, after : ndarray of shape (2,)
        c_i and c_j, before and after the step.
    lower, upper : ndarray of shape (2,)
        Their bounds.
    ax : Axes, optional

    Examples
    --------
    >>> before, after, lower, upper = np.array([[0.2, -0.5], [0.4, -0.7], [0, -1], [1, 0]])
    >>> ax = pair_in_box(before, after, lower, upper)
    >>> plt.close()
    """
    ax = ax or plt.gca()
    width, height = upper - lower
    ax.add_artist(Rectangle((lower[0], lower[1]), width, height, facecolor="#F0F0F0", edgecolor=style.GREY))
    back = min(before[0] - lower[0], upper[1] - before[1])
    on = min(upper[0] - before[0], before[1] - lower[1])
    ax.plot(*(before + np.outer([-back, on], [1, -1])).T, color=style.GREEN, linewidth=3)
    ax.plot(*before, "o", color=style.INK, markerfacecolor="white", markersize=11)
    ax.plot(*after, "D", color=style.INK, markersize=7)
    return ax


def gradients(g: Floats, can_rise: ArrayLike, can_fall: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw g in two rows, for the c that can rise and those that can fall, and shade any violation.

    Parameters
    ----------
    g : ndarray of shape (n,)
        The gradient of the dual objective.
    can_rise, can_fall : bool array of shape (n,)
        Which c are below their upper bound, and which above their lower bound.
    ax : Axes, optional

    Examples
    --------
    >>> ax = gradients(np.array([2, 0, -1]), [True, True, False], [False, True, True])
    >>> plt.close()
    """
    ax = ax or plt.gca()
    rising, falling = g[np.asarray(can_rise)], g[np.asarray(can_fall)]
    top, bottom = rising.max(), falling.min()
    ax.plot(rising, np.ones_like(rising), ">", color=style.GREEN, markersize=10, alpha=0.7)
    ax.plot(falling, np.zeros_like(falling), "<", color=style.PURPLE, markersize=10, alpha=0.7)
    if top > bottom:
        ax.axvspan(bottom, top, color=style.PALE, linewidth=0, zorder=0)
    ax.set(ylim=(-0.6, 1.6), xlabel="gradient $g$")
    ax.set_yticks([0, 1], ["can fall", "can rise"])
    return ax
