"""Bounds on the risk of a classifier, and a world in which the risk is known exactly.

Each bound holds with probability at least 1 − η over an i.i.d. sample. Above 1, a bound says nothing.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from svmlesson._internal.parameters import check_positive, check_whole


def gaussian_risk(w: ArrayLike, b: float, mu: ArrayLike) -> float:
    """The risk of sign(wᵀx + b) on two equally likely classes N(±μ, I).

    Parameters
    ----------
    w : array of shape (d,)
    b : float
    mu : array of shape (d,)
        The mean of the positive class.

    Examples
    --------
    >>> round(gaussian_risk([3, 0], 0, [1, 0]), 4)
    0.1587
    """
    length, along = np.linalg.norm(w), np.dot(w, mu)
    return float(ndtr(-(along + b) / length) + ndtr(-(along - b) / length)) / 2 if length else 0.5


def vc_confidence(h: int, n: int, eta: float = 0.05) -> float:
    """The most by which risk exceeds empirical risk, in a class of VC dimension h that was fixed in advance.

    The theorem needs h < n. Otherwise there is no guarantee, and the result is infinite.

    Parameters
    ----------
    h, n : int
        The VC dimension, and the number of training points.
    eta : float
        The chance that the bound fails.

    Examples
    --------
    >>> round(vc_confidence(3, 100), 3)
    0.447
    """
    check_whole("h", h)
    check_whole("n", n)
    _check_eta(eta)
    return math.sqrt((h * (math.log(2 * n / h) + 1) - math.log(eta / 4)) / n) if h < n else math.inf


def most_shattered(diameter: float, width: float, d: float = math.inf) -> int:
    """A limit on the points, in a ball of this diameter in Rᵈ, that slabs of this full width shatter.

    Parameters
    ----------
    diameter, width : float
        Of the ball, and of the slabs.
    d : int or inf
        The dimension.

    Examples
    --------
    >>> most_shattered(4, 2), most_shattered(4, 2, d=2)
    (5, 3)
    """
    check_positive("diameter", diameter, zero=True)
    check_positive("width", width)
    check_positive("d", d, infinite=True)
    return int(min(math.ceil((diameter / width) ** 2), d)) + 1


def margin_bound(margins: ArrayLike, radius: float, gammas: ArrayLike, eta: float = 0.05) -> float:
    """A bound on the risk of sign(wᵀx), with no intercept, that does not depend on the dimension.

    Parameters
    ----------
    margins : array of shape (n,)
        y_i wᵀx_i / ‖w‖ for the training points.
    radius : float
        A bound on ‖x‖ for every possible point, not only those of the sample.
    gammas : float or array
        The half widths γ_m to try, listed before seeing the data. They share η, and the best is used.
    eta : float
        The chance that the bound fails.

    Examples
    --------
    >>> round(margin_bound(np.full(10_000, 0.5), radius=1, gammas=[0.25, 0.5]), 3)
    0.054
    """
    margins, gammas = np.asarray(margins, dtype=float), np.ravel(gammas)
    check_positive("radius", radius)
    _check_eta(eta)
    if margins.ndim != 1 or not margins.size or not np.all(abs(margins) <= radius * (1 + 1e-9)):
        raise ValueError(
            "Give one margin for each point, none larger than the radius. Did you divide by ‖w‖?"
        )
    if not gammas.size or not np.all(gammas > 0):
        raise ValueError(f"gammas must hold one or more half widths above 0, not {gammas}.")
    n, short = len(margins), np.searchsorted(np.sort(margins), gammas)
    luck = math.sqrt(math.log(len(gammas) / eta) / (2 * n))
    return float(np.min(short / n + 2 * radius / (gammas * math.sqrt(n)))) + luck


def _check_eta(eta: float) -> None:
    if not 0 < eta < 1:
        raise ValueError(f"eta is the chance that the bound fails, so it lies between 0 and 1, not at {eta}.")
