"""Layers for pictures of two classes in the plane. Draw `points` first: it fixes the view for the rest."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.plots.checks import check_labelled
from svmlesson.plots.fields import BOUNDARY_CURVE, MARGIN_CURVES, Grid, paint, score_fill

GRID = 200


def points(
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[str] = (style.CLASS_NAMES[+1], style.CLASS_NAMES[-1]),
    axis_labels: Sequence[str] = ("$x_1$", "$x_2$"),
    limits: Sequence[float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw labelled points on equally scaled axes, so that distances and right angles look true.

    Parameters
    ----------
    X : array of shape (n, 2)
    y : array of shape (n,)
        Labels of +1 and −1.
    names : pair of str
        The legend's names for the positive class and the negative one.
    axis_labels : pair of str
    limits : (left, right, bottom, top), optional
        The view. By default it holds all the points, with a border.
    ax : Axes, optional

    Examples
    --------
    >>> ax = points([[0, 0], [2, 2]], [-1, 1], names=("yes", "no"))
    >>> plt.close()
    """
    X, y = check_labelled(X, y)
    ax = ax or plt.gca()
    look = style.POINT | {"s": style.POINT["s"] * (1 if len(y) <= 120 else 0.6)}
    for label, name in zip((1, -1), names, strict=True):
        colour, marker = style.CLASS_COLOURS[label], style.CLASS_MARKERS[label]
        ax.scatter(*X[y == label].T, color=colour, marker=marker, label=name, **look)
    if limits is None:
        border = 0.1 * np.ptp(X, axis=0).max() or 1.0
        limits = np.column_stack([X.min(axis=0) - border, X.max(axis=0) + border]).ravel().tolist()
    ax.set(xlim=limits[:2], ylim=limits[2:], xlabel=axis_labels[0], ylabel=axis_labels[1], aspect="equal")
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    return ax


def line(w: ArrayLike, b: float, *, ax: Axes | None = None, **look: Any) -> Axes:
    """Draw the line wᵀx + b = 0 across the view.

    Parameters
    ----------
    w : array of shape (2,)
        Not both zero.
    b : float
    ax : Axes, optional
    **look
        Keywords for `plot`, such as ``color`` and ``label``.

    Examples
    --------
    >>> ax = line([1, 1], -2, color="red", ax=points([[0, 0], [2, 2]], [-1, 1]))
    >>> plt.close()
    """
    ax = ax or plt.gca()
    ax.plot(*_ends(w, b, ax).T, scalex=False, scaley=False, **style.BOUNDARY | look)
    return ax


def slab(w: ArrayLike, b: float, *, ax: Axes | None = None) -> Axes:
    """Draw the boundary f = 0 of f(x) = wᵀx + b, the margins f = ±1 and the slab between them.

    Parameters
    ----------
    w : array of shape (2,)
        Not both zero.
    b : float
    ax : Axes, optional

    Examples
    --------
    >>> ax = slab([0.5, 0.5], -1, ax=points([[0, 0], [2, 2]], [-1, 1]))
    >>> plt.close()
    """
    ax = ax or plt.gca()
    corners = np.vstack([_ends(w, b - 1, ax), _ends(w, b + 1, ax)[::-1]])
    ax.add_artist(Polygon(corners, **style.SLAB))
    line(w, b, label="f = 0", ax=ax)
    line(w, b - 1, label="f = ±1", ax=ax, **style.MARGIN)
    return line(w, b + 1, ax=ax, **style.MARGIN)


def field(f: Callable[[Floats], ArrayLike], *, margins: bool = True, ax: Axes | None = None) -> Axes:
    """Tint the view by a score, and draw the boundary f = 0 and, if asked, the margins f = ±1.

    Parameters
    ----------
    f : callable
        Maps an (m, 2) array to m scores, as ``svm.decision_function`` does.
    margins : bool
        Whether to draw f = ±1.
    ax : Axes, optional

    Examples
    --------
    >>> ax = field(lambda Z: Z[:, 0] * Z[:, 1] - 1, ax=points([[0, 0], [2, 2]], [-1, 1]))
    >>> plt.close()
    """
    ax = ax or plt.gca()
    grid = Grid((*ax.get_xlim(), *ax.get_ylim()), GRID, GRID)
    curves = [BOUNDARY_CURVE, MARGIN_CURVES] if margins else [BOUNDARY_CURVE]
    paint(ax, grid, f(grid.points()), score_fill(16), *curves)
    # Contours make no legend entry of their own.
    ax.plot([], [], label="f = 0", **style.BOUNDARY)
    if margins:
        ax.plot([], [], label="f = ±1", **style.MARGIN)
    return ax


def support_vectors(
    X: ArrayLike, alpha: ArrayLike, C: ArrayLike = math.inf, *, ax: Axes | None = None
) -> Axes:
    """Ring the rows of X with α > 0: a circle if α < C, a square if α = C.

    Parameters
    ----------
    X : array of shape (n, 2)
    alpha : array of shape (n,)
        The multipliers α.
    C : float or array of shape (n,)
        Their upper bound, for all points or for each.
    ax : Axes, optional

    Examples
    --------
    >>> ax = support_vectors([[0, 0], [2, 2], [3, 4]], [1, 0.5, 0], C=1)
    >>> plt.close()
    """
    ax = ax or plt.gca()
    X, alpha, C = np.asarray(X), np.asarray(alpha), np.asarray(C)
    bounded = (alpha > 0) & np.isclose(alpha, C, rtol=1e-9, atol=0)
    free_name = "support vector" if np.isinf(C).any() else "0 < α < C"
    for chosen, look, name in (
        ((alpha > 0) & ~bounded, style.FREE, free_name),
        (bounded, style.BOUNDED, "α = C"),
    ):
        if chosen.any():
            ax.scatter(*X[chosen].T, label=name, **look)
    return ax


def decision(svm: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None, **view: Any) -> Axes:
    """Draw a two-class `SVC` with the data it was fitted to: field, margins and support vectors.

    Parameters
    ----------
    svm : SVC
        Fitted to `X` and `y`.
    X : array of shape (n, 2)
    y : array of shape (n,)
        Labels of +1 and −1.
    ax : Axes, optional
    **view
        Keywords for `points`.

    Examples
    --------
    >>> from svmlesson import SVC, datasets
    >>> X, y = datasets.moons(40)
    >>> ax = decision(SVC().fit(X, y), X, y)
    >>> plt.close()
    """
    if len(getattr(svm, "alpha_", ())) != len(np.asarray(y)):
        raise ValueError(
            "This draws a two-class SVC with the data that it was fitted to. For any other model or data, "
            "call points(X, y) and then field(model.decision_function)."
        )
    ax = points(X, y, ax=ax, **view)
    field(svm.decision_function, ax=ax)
    return support_vectors(X, svm.alpha_, svm.C_, ax=ax)


def arrow(
    start: ArrayLike, end: ArrayLike, *, both: bool = False, color: str = style.INK, ax: Axes | None = None
) -> Axes:
    """Draw a vector from start to end or, with ``both``, a measured length with a head at each end.

    Parameters
    ----------
    start, end : array of shape (2,)
    both : bool
        Whether the start has a head too.
    color : str
    ax : Axes, optional

    Examples
    --------
    >>> ax = arrow((0.2, 0.2), (0.8, 0.6), both=True)
    >>> plt.close()
    """
    ax = ax or plt.gca()
    look = {"arrowstyle": "<|-|>" if both else "-|>", "color": color, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(np.asarray(end)), tuple(np.asarray(start)), arrowprops=look, zorder=5)
    return ax


def _ends(w: ArrayLike, b: float, ax: Axes) -> Floats:
    """Two points of the line wᵀx + b = 0, beyond the view on either side."""
    w = np.asarray(w, dtype=float).ravel()
    if w.shape != (2,) or not w.any():
        raise ValueError(f"w must be two numbers, not both zero, to define a line in the plane; it is {w}.")
    view = np.array([ax.get_xlim(), ax.get_ylim()])
    centre = view.mean(axis=1)
    foot = centre - (w @ centre + b) * w / (w @ w)
    along = np.array([-w[1], w[0]]) * np.ptp(view, axis=1).sum() / np.linalg.norm(w)
    return np.array([foot - along, foot + along])
