"""The backdrop of lesson 07's regressions."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from svmlesson._internal.arrays import Floats
from svmlesson.plots import style


def scatter_birds(X: Floats, y: Floats, X_held: Floats, y_held: Floats, *, ax: Axes | None = None) -> Axes:
    """Draw bill depth against scaled flipper length, for training birds and held-out ones.

    Parameters
    ----------
    X, y : ndarrays of shapes (n, 1) and (n,)
        The training birds' flipper lengths and bill depths.
    X_held, y_held : ndarrays of shapes (m, 1) and (m,)
        Those of the held-out birds.
    ax : Axes, optional

    Examples
    --------
    >>> from svmlesson.datasets.subsets import flippers_and_bills
    >>> ax = scatter_birds(*flippers_and_bills())
    >>> plt.close()
    """
    ax = ax or plt.gca()
    ax.scatter(X, y, s=24, color=style.INK, label="training", zorder=3)
    ax.scatter(X_held, y_held, s=12, facecolors="none", edgecolors=(style.GREY, 0.5), label="held out")
    ax.set(
        xlim=(-0.1, 1.1), ylim=(-5, 5), xlabel="$x$: flipper length, scaled", ylabel="$y$: bill depth − 17 mm"
    )
    return ax
