"""Lesson 14's two photographs, as columns of grey levels that can be mixed and unmixed."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from sklearn.datasets import load_sample_images

from svmlesson._internal.arrays import Floats

HEIGHT, WIDTH, BLOCK = 106, 160, 4


def two_photographs() -> Floats:
    """scikit-learn's temple and flower, one pixel a row. Each column has mean 0 and variance 1."""
    images = np.array(load_sample_images().images)[:, : HEIGHT * BLOCK]
    S = images.reshape(2, HEIGHT, BLOCK, WIDTH, BLOCK, 3).mean(axis=(2, 4, 5)).reshape(2, -1).T
    return (S - S.mean(axis=0)) / S.std(axis=0)


def photograph(pixels: Floats, *, ax: Axes | None = None) -> Axes:
    """Draw one column of pixels, from black at its least value to white at its greatest."""
    ax = ax or plt.gca()
    ax.imshow(pixels.reshape(HEIGHT, WIDTH), cmap="gray", interpolation="nearest")
    ax.set_axis_off()
    return ax
