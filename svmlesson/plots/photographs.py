"""Draw lesson 14's photographs, and mixtures of them."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from svmlesson._internal.arrays import Floats
from svmlesson.datasets.photographs import HEIGHT, WIDTH, two_photographs

__all__ = ["photograph", "two_photographs"]  # lesson 14 imports its data from here too


def photograph(pixels: Floats, *, ax: Axes | None = None) -> Axes:
    """Draw one column of pixels, from black at its least value to white at its greatest.

    Parameters
    ----------
    pixels : ndarray of shape (16960,)
        A column of `two_photographs`, or a mixture of both.
    ax : Axes, optional

    Examples
    --------
    >>> ax = photograph(two_photographs() @ [0.5, 0.5])
    >>> plt.close()
    """
    ax = ax or plt.gca()
    ax.imshow(pixels.reshape(HEIGHT, WIDTH), cmap="gray", interpolation="nearest")
    ax.set_axis_off()
    return ax
