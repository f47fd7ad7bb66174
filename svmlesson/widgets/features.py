"""Lesson 05's live figures: rings lifted into a third dimension, and the Gaussian's series cut short."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle

from svmlesson import datasets, plots
from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.theory.features import gaussian_features
from svmlesson.widgets import Frame, LiveFigure, controls

REACH = 2.7  # of the bowl, the cutting plane and the axes
MOST_TERMS = 40


def lift_the_rings() -> LiveFigure:
    """Two rings raised onto the bowl x₃ = lift · ‖x‖², and the circle that a level plane cuts from it.

    Examples
    --------
    >>> lift_the_rings().set(lift=0.0)["wrong"]
    50
    """
    X, y = datasets.rings()
    angle, radius = np.meshgrid(np.linspace(0, 2 * np.pi, 37), np.linspace(0, REACH, 13))
    mesh = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)
    wires = [*mesh[3::3], *mesh.swapaxes(0, 1)[:-1:3]]
    square = REACH * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])

    def background(space: Axes, plane: Axes) -> None:
        space.set(xlim=(-4.4, 4.4), ylim=(-3.7, 3.7), aspect="equal", title="Lifted, with a flat cut")
        space.set_axis_off()
        plots.points(X, y, limits=(-3, 3, -3, 3), ax=plane).set_title("The same cut, in the plane")

    def draw(space: Axes, plane: Axes, lift: float, cut: float, tilt: float) -> Frame:
        rise, lean = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
        zoom = min(1, 3.6 / (3.5 * lean + 2.7 * rise))  # keeps the whole box in view

        def seen(points: Floats, height: Floats | float | None = None) -> Floats:
            """Project by hand, which is far quicker than 3-D axes. With no height, the bowl's is used."""
            height = lift * (points**2).sum(axis=1) if height is None else height
            across, away = points @ [0.94, -0.34], points @ [0.34, 0.94]
            return zoom * np.column_stack([across, lean * away + rise * (0.72 * height - 2.7)])

        space.add_collection(LineCollection([seen(wire) for wire in wires], colors=style.PALE, linewidths=1))
        corner = seen(square[:1], 0.0)[0]
        tips = seen(square[[1, 3, 0]], np.array([0, 0, 7.5]))
        space.add_collection(LineCollection([[corner, tip] for tip in tips], colors=style.GREY, linewidths=1))
        for name, tip, side in zip(("x₁", "x₂", "x₃"), tips, (1, -1, -1), strict=True):
            space.text(tip[0] + 0.35 * side, tip[1], name, ha="center", va="center")
        space.fill(*seen(square, cut).T, facecolor=(style.GREEN, 0.22), edgecolor=style.GREEN, zorder=4)
        below = lift * (X**2).sum(axis=1) <= cut
        for label in 1, -1:
            look: dict[str, Any] = style.POINT | {"s": 40, "marker": style.CLASS_MARKERS[label]}
            for side, zorder in (below, 3), (~below, 5):
                look["zorder"] = zorder  # under the cutting plane, or over it
                if (chosen := side & (y == label)).any():
                    space.scatter(*seen(X[chosen]).T, color=style.CLASS_COLOURS[label], **look)
        if lift > 0:
            edge = np.sqrt(cut / lift)
            plane.add_artist(Circle((0, 0), edge, facecolor=(style.GREEN, 0.15), edgecolor=style.GREEN, lw=2))
        wrong = int((below != (y > 0)).sum())
        return Frame(f"Predict +1 below the cut and −1 above: {wrong} of {len(y)} are wrong.", wrong=wrong)

    return LiveFigure(
        draw,
        {
            "lift": controls.slider("lift", 0, 1, 1, step=0.1),
            "cut": controls.slider("height of cut", 0, 7, 2.2, step=0.05),
            "tilt": controls.slider("view angle", 0, 90, 12, step=2),
        },
        alt="Left, two rings lifted onto a bowl, with a level plane passing between them. Right, the "
        "original rings, and the circle in which the plane meets the bowl.",
        background=background,
        panels=2,
        widths=(1.35, 1),
        height=3.6,
    )


def truncate_the_gaussian() -> LiveFigure:
    """The first features of the Gaussian kernel on a line, and the kernel that they add up to.

    Examples
    --------
    >>> truncate_the_gaussian().set(z=0.0, terms=1)["kept"]
    1.0
    """
    x = np.linspace(-6, 6, 161)

    def background(left: Axes, right: Axes) -> None:
        left.set(
            xlim=(-6, 6),
            ylim=(-0.7, 1.1),
            xlabel="x",
            ylabel=r"$\varphi_j(x)$",
            title="Features, from dark (j = 0) to light",
        )
        right.set(xlim=(-6, 6), ylim=(-0.25, 1.4), xlabel="x", ylabel="k(x, z)", title="The kernel they make")
        right.plot([], [], label="Gaussian", **style.MARGIN)
        right.plot([], [], label="truncated", color=style.GREEN, linewidth=3)
        right.legend(loc="upper center", ncols=2)

    def draw(left: Axes, right: Axes, terms: int, z: float, sigma: float) -> Frame:
        features = gaussian_features(np.append(x, z)[:, None], sigma, terms)
        curves = [np.column_stack([x, feature]) for feature in features[:-1].T]
        colours = colormaps[style.MAGNITUDE_CMAP](np.linspace(0, 0.85, terms))
        left.add_collection(LineCollection(curves, colors=colours, linewidths=1.5))
        exact, truncated = np.exp(-((x - z) ** 2) / (2 * sigma**2)), features[:-1] @ features[-1]
        right.plot(x, truncated, color=style.GREEN, linewidth=3)
        right.plot(x, exact, **style.MARGIN)
        for ax in left, right:
            ax.plot([z, z], [-0.7, 1.1], ":", color=style.GREY, linewidth=1)
        right.text(z + 0.15, -0.2, "z")
        kept, error = float(features[-1] @ features[-1]), float(abs(exact - truncated).max())
        words = f"z²/σ² = {(z / sigma) ** 2:.1f}. The truncated k(z, z) is {kept:.3f}, and should be 1."
        return Frame(f"{words} Largest error: {error:.3f}.", kept=kept, error=error)

    return LiveFigure(
        draw,
        {
            "terms": controls.int_slider("terms kept", 1, MOST_TERMS, 5),
            "z": controls.slider("z", -5, 5, 2, step=0.1),
            "sigma": controls.log_slider("width σ", 10**-0.5, 10**0.5, 1),
        },
        alt="Left, the first features of the Gaussian kernel, each peaking further from the origin. Right, "
        "the bump that they add up to, which falls short of the true Gaussian until enough are kept.",
        background=background,
        panels=2,
        height=3.7,
    )
