"""Lesson 01's live figure: turn a line, and watch the slab that fits between two classes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlesson import datasets, plots
from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.plots.checks import check_labelled
from svmlesson.widgets import Frame, LiveFigure, controls


def turn_the_line(X: ArrayLike | None = None, y: ArrayLike | None = None, **view: Any) -> LiveFigure:
    """The widest slab across each direction, beside the directions that allow a slab of a given width.

    Parameters
    ----------
    X : array of shape (n, 2), optional
        Points of both classes. With no data, two blobs are shown.
    y : array of shape (n,), optional
        Labels of +1 and −1.
    **view
        Keywords for `svmlesson.plots.points`.

    Examples
    --------
    >>> turn_the_line([[0, 0], [2, 0]], [-1, 1]).set(angle=0)["width"]
    2.0
    """
    if X is None and y is None:
        X, y = datasets.blobs()
    X, y = check_labelled(X, y)
    if len(np.unique(y)) < 2:
        raise ValueError("y must hold a label of +1 or −1 for each row, with both present.")

    def edges(degrees: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The direction u, and how far along it the negatives end and the positives begin."""
        u = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        return u, (X[y < 0] @ u).max(axis=0), (X[y > 0] @ u).min(axis=0)

    # Every separating direction is within a right angle of the one from mean to mean.
    apart = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
    middle = round(np.degrees(np.arctan2(apart[1], apart[0])))
    angles = np.linspace(middle - 90, middle + 90, 1801)
    _, ends, begins = edges(angles)
    widths = np.maximum(begins - ends, 0)
    top = float(np.ceil(1.1 * widths.max())) or 1.0
    # Begin with a slab that is there to be seen, and plainly not the widest.
    start = round(angles[widths >= 0.4 * widths.max()][-1])
    reach = 0.15 * np.ptp(X, axis=0).max()

    def background(plane: Axes, curve: Axes) -> None:
        plots.points(X, y, ax=plane, **view)
        plane.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        curve.plot(angles, widths, color=style.INK)
        curve.set(xlim=angles[[0, -1]], ylim=(0, top), xlabel="direction θ (degrees)", ylabel="width ρ")

    def draw(plane: Axes, curve: Axes, angle: float, demand: float) -> Frame:
        u, end, begin = edges(angle)
        width, centre = float(begin - end), float(begin + end) / 2
        if width > 0:
            plots.slab(2 * u / width, -2 * centre / width, ax=plane)
        else:
            plots.line(u, -centre, color=style.RED, linestyle=":", ax=plane)
        foot = X.mean(axis=0) + (centre - X.mean(axis=0) @ u) * u
        plots.arrow(foot, foot + reach * u, ax=plane)
        allowed = angles[(widths > 0) & (widths >= demand)]
        span = float(np.ptp(allowed)) if len(allowed) else 0.0
        curve.axhline(demand, color=style.GREEN)
        if len(allowed):
            curve.axvspan(allowed[0], allowed[-1], color=style.GREEN, alpha=0.2, linewidth=0)
        curve.plot(angle, max(width, 0), "D", color=style.RED, markersize=9, clip_on=False)
        fit = f"The slab is {width:.2f} wide." if width > 0 else "No line with this direction separates."
        room = f"{span:.0f}° of directions allow" if len(allowed) else "No direction allows"
        return Frame(f"{fit} {room} a width of {demand:.1f} or more.", width=width, span=span)

    return LiveFigure(
        draw,
        {
            "angle": controls.slider("direction θ", middle - 90, middle + 90, start, step=1),
            "demand": controls.slider("least width", 0, top, 0, step=0.1),
        },
        alt="Left, two classes and the widest slab across a chosen direction. Right, its width against "
        "the direction, with the directions that allow a chosen width shaded.",
        background=background,
        panels=2,
        widths=(1.7, 1),
        height=3.7,
    )
