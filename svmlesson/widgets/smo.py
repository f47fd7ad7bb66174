"""Lesson 04's live figure: SMO, one pair at a time."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlesson import datasets, plots, smo_steps
from svmlesson._internal.parameters import check_positive
from svmlesson.plots import style
from svmlesson.plots.checks import check_labelled
from svmlesson.plots.smo import pair_in_box
from svmlesson.solver.problem import Problem
from svmlesson.widgets import Frame, LiveFigure, controls

MOST_POINTS, MOST_STEPS = 500, 500


def watch_smo(X: ArrayLike | None = None, y: ArrayLike | None = None, C: float = 1.0) -> LiveFigure:
    """Step through SMO on a linear SVM: the pair, its segment in the box, and the duality gap.

    The player ends at the optimum, or after 500 steps.

    Parameters
    ----------
    X : array of shape (n, 2), optional
        Up to 500 points. With no data, sixteen are shown.
    y : array of shape (n,), optional
        Labels of +1 and −1.
    C : float
        The price of slack; it must be finite.

    Examples
    --------
    >>> watch_smo([[0, 0], [2, 0]], [-1, 1]).set(step=1)["c"].tolist()
    [-0.5, 0.5]
    """
    if X is None and y is None:
        X, y = datasets.overlap(16, seed=1319)
    X, y = check_labelled(X, y)
    if len(y) > MOST_POINTS:
        raise ValueError(f"X has {len(y)} rows, and this figure takes {MOST_POINTS} at most.")
    check_positive("C", C)
    states = list(smo_steps(X @ X.T, y, C, max_iter=MOST_STEPS))
    problem = Problem.classification(y.astype(float), C)
    lower, upper = problem.lower, problem.upper
    c = np.array([np.zeros(len(y)), *(state.c for state in states)])
    w, b = c @ X, np.array([0.0, *(state.b for state in states)])
    half_norm = (w**2).sum(axis=1) / 2
    primal = half_norm + C * np.maximum(0, 1 - y * (w @ X.T + b[:, None])).sum(axis=1)
    dual = c @ y - half_norm

    def background(plane: Axes, box: Axes, climb: Axes) -> None:
        plots.points(X, y, ax=plane)
        box.axhline(0, color=style.PALE, linewidth=1, zorder=0)
        box.axvline(0, color=style.PALE, linewidth=1, zorder=0)
        view = (-1.12 * C, 1.12 * C)
        box.set(xlim=view, ylim=view, xlabel="$c_i$", ylabel="$c_j$", aspect="equal")
        for axis in box.xaxis, box.yaxis:
            axis.set_ticks([-C, 0, C], ["−C", "0", "C"])
        climb.set(xlim=(0, 1.04 * len(states)), ylim=(0, 1.05 * primal.max()), xlabel="step")
        climb.set(ylabel="objective", box_aspect=1)
        climb.locator_params(nbins=4, integer=True)
        for ax, title in (plane, "The pair"), (box, "Its box"), (climb, "The gap"):
            ax.set(title=title, anchor="N")

    def draw(plane: Axes, box: Axes, climb: Axes, step: int) -> Frame:
        so_far, P, D = np.arange(step + 1), primal[step], dual[step]
        climb.fill_between(so_far, dual[so_far], primal[so_far], **style.SLAB)
        for values, colour, dashes in (primal, style.PURPLE, "--"), (dual, style.GREEN, "-"):
            climb.plot(so_far, values[so_far], dashes, color=colour, marker="o", markevery=[step])
        climb.text(0.97, 0.92, "primal P", color=style.PURPLE, ha="right", transform=climb.transAxes)
        climb.text(0.97, 0.04, "dual D", color=style.GREEN, ha="right", transform=climb.transAxes)
        standing = f"P = {P:.3f}, D = {D:.3f}."
        if step == 0:
            return Frame(f"Every c is 0, so there is no line yet. {standing}", primal=P, dual=D, c=c[0])

        state = states[step - 1]
        pair = [state.i, state.j]
        if w[step].any():
            plots.slab(w[step], b[step], ax=plane)
        plots.support_vectors(X, state.alpha, C, ax=plane)
        plane.plot(*X[pair].T, color=style.GREEN, linewidth=3)
        tag = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": style.GREEN}
        outwards = 1 if X[state.i, 0] >= X[state.j, 0] else -1
        for name, k, side in ("i", state.i, outwards), ("j", state.j, -outwards):
            plane.annotate(name, X[k], (21 * side - 2, -4), textcoords="offset points", bbox=tag, zorder=6)
        pair_in_box(c[step - 1, pair], c[step, pair], lower[pair], upper[pair], ax=box)
        t = c[step, state.i] - c[step - 1, state.i]
        clipped = c[step, state.i] == upper[state.i] or c[step, state.j] == lower[state.j]
        move = f"t = {t:.3f}, {'clipped by the box' if clipped else 'the top of the parabola'}."
        ending = " Done." if state.converged else ""
        return Frame(f"{move} {standing}{ending}", primal=P, dual=D, c=c[step], clipped=clipped)

    return LiveFigure(
        draw,
        {"step": controls.player("step", len(states), start=min(7, len(states)), seconds=0.9)},
        alt="Left, the points, the present slab and the pair that has just moved. Middle, that pair's step "
        "along a segment in its box. Right, the primal and dual objectives closing on each other.",
        background=background,
        panels=3,
        widths=(1.3, 1, 1),
        height=3.4,
    )
