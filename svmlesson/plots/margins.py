"""Diagrams of linear classifiers: the threshold unit, convex hulls, and the distances behind a margin."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.plots.checks import check_labelled
from svmlesson.plots.plane import arrow, line


def label(text: str, at: ArrayLike, *, color: str = style.INK, ax: Axes | None = None) -> Axes:
    """Write a symbol or a few words, centred on a point.

    Parameters
    ----------
    text : str
    at : array of shape (2,)
    color : str
    ax : Axes, optional

    Examples
    --------
    >>> ax = label("$w$", (0.5, 0.5))
    >>> plt.close()
    """
    ax = ax or plt.gca()
    ax.annotate(text, tuple(np.asarray(at)), color=color, fontsize=15, ha="center", va="center", zorder=6)
    return ax


def hulls(X: Floats, y: Floats, *, ax: Axes | None = None) -> Axes:
    """Shade the convex hull of each class.

    Parameters
    ----------
    X : array of shape (n, 2)
    y : array of shape (n,)
        Labels of +1 and −1.
    ax : Axes, optional

    Examples
    --------
    >>> from svmlesson.datasets import blobs
    >>> ax = hulls(*blobs())
    >>> plt.close()
    """
    X, y = check_labelled(X, y)
    ax = ax or plt.gca()
    for sign, colour in style.CLASS_COLOURS.items():
        corners = X[y == sign]
        if len(corners) > 2:
            corners = corners[ConvexHull(corners, qhull_options="QJ").vertices]  # QJ accepts collinear points
        ax.fill(*corners.T, facecolor=(colour, 0.2), edgecolor=colour, linewidth=2)
    return ax


def threshold_unit(*, ax: Axes | None = None) -> Axes:
    """Draw f(x) = w₁x₁ + w₂x₂ + b as a neuron: weighted inputs, their sum and a threshold.

    Parameters
    ----------
    ax : Axes, optional

    Examples
    --------
    >>> ax = threshold_unit()
    >>> plt.close()
    """
    ax = ax or plt.gca()
    total, radius = np.array([2.6, 0.0]), 0.42
    for height, name, weight in (1.3, "$x_1$", "$w_1$"), (0, "$x_2$", "$w_2$"), (-1.3, "1", "$b$"):
        source = np.array([0.0, height])
        towards = (total - source) / np.linalg.norm(total - source)
        ax.add_patch(Circle((0, height), radius, color=style.PALE))
        label(name, source, ax=ax)
        arrow(source + radius * towards, total - radius * towards, ax=ax)
        label(weight, 0.55 * source + 0.45 * total + [0, 0.28], ax=ax)
    ax.add_patch(Circle((total[0], 0), radius, color=style.PALE))
    label(r"$\Sigma$", total, ax=ax)
    arrow((3.02, 0), (4.1, 0), ax=ax)
    label("$f(x)$", (3.55, 0.35), ax=ax)
    ax.plot([4.3, 4.8, 4.8, 5.3], [-0.5, -0.5, 0.5, 0.5], color=style.INK)
    label("+1", (5.1, 0.85), ax=ax)
    label("−1", (4.5, -0.85), ax=ax)
    ax.set(xlim=(-0.6, 5.5), ylim=(-1.9, 1.9), aspect="equal")
    ax.set_axis_off()
    return ax


def distance(w: ArrayLike, b: float, x: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the line f = 0, a point x on its positive side, its foot p, and the distance r between them.

    Parameters
    ----------
    w : array of shape (2,)
        Not both zero.
    b : float
    x : array of shape (2,)
        A point with wᵀx + b > 0.
    ax : Axes, optional

    Examples
    --------
    >>> ax = distance([0.5, 0.5], -1, [3, 4])
    >>> plt.close()
    """
    ax = ax or plt.gca()
    w, x = np.asarray(w, dtype=float), np.asarray(x, dtype=float)
    u = w / np.linalg.norm(w)
    along = np.array([-u[1], u[0]])
    foot = x - (w @ x + b) * w / (w @ w)
    line(w, b, label="f = 0", ax=ax)
    arrow(foot, x - 0.08 * u, both=True, color=style.GREEN, ax=ax)
    ax.plot(*(foot + 0.25 * np.array([along, along + u, u])).T, color=style.GREY, linewidth=1)
    arrow(foot - 1.3 * along, foot - 1.3 * along + w, ax=ax)
    label("$w$", foot - 1.3 * along + w + 0.25 * u, ax=ax)
    label("$p$", foot - 0.3 * u, ax=ax)
    label("$x$", x + 0.3 * u, ax=ax)
    return label("$r$", (foot + x) / 2 + 0.3 * along, color=style.GREEN, ax=ax)
