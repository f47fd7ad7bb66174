"""Seeded samples that are not two classes in the plane: dependent pairs, and Gaussian sample statistics."""

import numpy as np

from svmlesson._internal.arrays import Floats, Ints

SHAPES = ("independent", "parabola", "ring")


def pairs(shape: str, n: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Draw pairs x and y whose true correlation is 0, whether or not they are independent.

    Parameters
    ----------
    shape : {"independent", "parabola", "ring"}
    n : int
        The number of pairs.
    seed : int

    Returns
    -------
    x, y : ndarray of shape (n, 1)

    Examples
    --------
    >>> x, y = pairs("ring", 40)
    >>> x.shape, y.shape
    ((40, 1), (40, 1))
    """
    rng = np.random.default_rng(seed)
    t, other = rng.uniform(-1, 1, (2, n, 1))
    x, y = {
        "independent": (1.6 * t, 1.6 * other),
        "parabola": (1.6 * t, 3 * t**2 - 1.4),
        "ring": (1.4 * np.cos(np.pi * t), 1.4 * np.sin(np.pi * t)),
    }[shape]
    x = x + rng.normal(0, 0.15, (n, 1))
    y = y + rng.normal(0, 0.15, (n, 1))
    return x, y


def means_and_residuals(sizes: Ints, repeats: int, d: int) -> tuple[Floats, list[Floats]]:
    """Simulate samples from N(0, I) by their means, and their residuals along one direction.

    A Gaussian sample's mean is independent of its residuals, so no n × d table need be drawn.

    Parameters
    ----------
    sizes : ndarray of shape (m,)
        The sample sizes n.
    repeats : int
        The number of samples of each size.
    d : int
        The number of features.

    Returns
    -------
    means : ndarray of shape (m, repeats, d)
        All sizes share one standard normal draw, divided by √n.
    residuals : list of m ndarrays of shape (repeats, n)

    Examples
    --------
    >>> means, residuals = means_and_residuals(np.array([10, 100]), repeats=3, d=5)
    >>> means.shape, residuals[1].shape
    ((2, 3, 5), (3, 100))
    """
    rng = np.random.default_rng(0)
    means = rng.normal(size=(repeats, d)) / np.sqrt(sizes)[:, None, None]
    samples = (rng.normal(size=(repeats, n)) for n in sizes)
    residuals = [sample - sample.mean(axis=1, keepdims=True) for sample in samples]
    return means, residuals
