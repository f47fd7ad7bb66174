"""Two photographs as columns of grey levels, and a matrix that mixes them, for lesson 14."""

import numpy as np
from sklearn.datasets import load_sample_images

from svmlesson._internal.arrays import Floats

HEIGHT = 106
WIDTH = 160
BLOCK = 4
"""Each pixel is the mean of BLOCK × BLOCK pixels of the original."""
MIXING = np.array([[0.6, 0.4], [0.35, 0.65]])
"""The two mixtures are ``two_photographs() @ MIXING.T``."""


def two_photographs() -> Floats:
    """scikit-learn's temple and flower, one pixel a row. Each column has mean 0 and variance 1.

    Returns
    -------
    ndarray of shape (HEIGHT × WIDTH, 2)

    Examples
    --------
    >>> two_photographs().shape
    (16960, 2)
    """
    images = np.array(load_sample_images().images)[:, : HEIGHT * BLOCK]
    blocks = images.reshape(2, HEIGHT, BLOCK, WIDTH, BLOCK, 3)
    grey = blocks.mean(axis=(2, 4, 5))
    S = grey.reshape(2, -1).T
    return (S - S.mean(axis=0)) / S.std(axis=0)
