"""Seeded two-class data in the plane.

Each function returns ``X`` of shape (n, 2), centred near the origin and almost always within ±3, and ``y``
of ±1. The rows alternate between the classes, so that any slice of them is balanced.
"""

from collections.abc import Callable

import numpy as np

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.parameters import check_positive, check_whole

Labelled = tuple[Floats, Ints]
_DIAGONAL = np.array([0.8, 0.6])


def blobs(n: int = 40, *, noise: float = 0.55, seed: int = 0) -> Labelled:
    """Two round clouds that a line always separates, with a slab at least 0.8 wide.

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> X, y = blobs(4)
    >>> X.shape, y.tolist()
    ((4, 2), [1, -1, 1, -1])
    """
    y, rng = _start(n, noise, seed)
    X = 1.4 * np.outer(y, _DIAGONAL) + rng.normal(0, noise, (n, 2))
    # Mirror any point that strays into the slab back to its own side.
    shortfall = np.maximum(0.4 - y * (X @ _DIAGONAL), 0)
    return X + 2 * np.outer(y * shortfall, _DIAGONAL), y


def overlap(n: int = 100, *, noise: float = 0.8, seed: int = 0) -> Labelled:
    """Two overlapping Gaussian clouds with means ±(0.8, 0.6); the best error rate is Φ(−1/noise).

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> overlap(2, noise=0)[0].tolist()
    [[0.8, 0.6], [-0.8, -0.6]]
    """
    y, rng = _start(n, noise, seed)
    return np.outer(y, _DIAGONAL) + rng.normal(0, noise, (n, 2)), y


def moons(n: int = 100, *, noise: float = 0.25, seed: int = 0) -> Labelled:
    """Two interlocking half circles.

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> X, y = moons(60, noise=0.1)
    >>> X.shape, y.shape
    ((60, 2), (60,))
    """
    y, rng = _start(n, noise, seed)
    arc = 1.5 * (_on_circle(rng.uniform(0, np.pi, n)) - [0.5, 0.25])
    return y[:, None] * arc + rng.normal(0, noise, (n, 2)), y


def rings(n: int = 100, *, noise: float = 0.18, seed: int = 0) -> Labelled:
    """A positive ring of radius 0.9 inside a negative one of radius 2.1.

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> X, y = rings(2, noise=0)
    >>> np.linalg.norm(X, axis=1)
    array([0.9, 2.1])
    """
    y, rng = _start(n, noise, seed)
    radius = np.where(y > 0, 0.9, 2.1)
    return radius[:, None] * _on_circle(rng.uniform(0, 2 * np.pi, n)) + rng.normal(0, noise, (n, 2)), y


def xor(n: int = 100, *, noise: float = 0.35, seed: int = 0) -> Labelled:
    """Four clouds at (±1, ±1), labelled −x₁x₂. ``xor(4, noise=0)`` gives the corners themselves.

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> X, y = xor(4, noise=0)
    >>> X.tolist(), y.tolist()
    ([[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]], [1, -1, 1, -1])
    """
    y, rng = _start(n, noise, seed)
    x1 = np.resize([1, 1, -1, -1], n)
    return np.column_stack([x1, -y * x1]) + rng.normal(0, noise, (n, 2)), y


def spirals(n: int = 200, *, noise: float = 0.08, seed: int = 0) -> Labelled:
    """Two arms that wind round each other one and a half times.

    Parameters
    ----------
    n, noise, seed : int, float, int
        The number of points, the standard deviation of their Gaussian noise, and the random seed.

    Returns
    -------
    X, y : ndarrays of shapes (n, 2) and (n,)

    Examples
    --------
    >>> X, y = spirals(seed=1)
    >>> X.shape, y.shape
    ((200, 2), (200,))
    """
    y, rng = _start(n, noise, seed)
    along = np.sqrt(rng.uniform(0.015, 1, n))  # the root spreads the points evenly along an arm
    arm = 2.6 * along[:, None] * _on_circle(3 * np.pi * along)
    return y[:, None] * arm + rng.normal(0, noise, (n, 2)), y


TOYS: dict[str, Callable[..., Labelled]] = {
    make.__name__: make for make in (blobs, overlap, moons, rings, xor, spirals)
}


def _start(n: int, noise: float, seed: int) -> tuple[Ints, np.random.Generator]:
    check_whole("n", n, least=2)
    check_positive("noise", noise, zero=True)
    return np.resize([1, -1], n), np.random.default_rng(seed)


def _on_circle(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle), np.sin(angle)])
