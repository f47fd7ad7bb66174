"""Measures that scikit-learn lacks: the break-even point, and a sign test for two classifiers."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, stats

from svmlesson._internal.arrays import Floats


def break_even(
    y_true: ArrayLike, scores: ArrayLike, average: Literal["micro", "macro"] | None = None
) -> float | Floats:
    """The value at which precision equals recall: the precision among the n₊ highest scores.

    Here n₊ is the number of positive samples. Where tied scores straddle the cut, the result is the
    mean over every order of the ties, so it never depends on the order of the rows.

    Parameters
    ----------
    y_true : array of shape (n,) or (n, topics)
        True or 1 for a positive sample; False, 0 or −1 for a negative one.
    scores : array of the same shape
        The higher, the more likely positive.
    average : None, "micro" or "macro"
        "micro" cuts each topic at its own n₊ and pools the counts. "macro" is the mean over topics.

    Returns
    -------
    float, or one value a topic for a matrix with ``average=None``
        A topic with no positive sample has the value NaN, and averages leave it out.

    Examples
    --------
    >>> break_even([0, 1, 1, 0], [4, 3, 2, 1])
    0.5
    >>> break_even([1, 0, 0, 0], [7, 7, 7, 7])
    0.25
    """
    if average not in (None, "micro", "macro"):
        raise ValueError(f'average must be None, "micro" or "macro", not {average!r}.')
    Y, S = as_indicator(y_true), np.asarray(scores, dtype=float)
    if Y.shape != S.shape:
        raise ValueError(f"y_true has shape {Y.shape} and scores {S.shape}. Give one score for each label.")
    if np.isnan(S).any():
        raise ValueError("scores contains NaN, which cannot be ranked. Use -inf to rank a sample last.")
    if not Y.any():
        raise ValueError("y_true has no positive sample, so recall is undefined. Mark positives with 1.")
    once = np.ones((len(Y), 1))
    topics = zip(np.atleast_2d(Y.T), np.atleast_2d(S.T), strict=True)
    hits, n_plus = np.concatenate([top_hits(y, s, once) for y, s in topics]), Y.sum(axis=0)
    if average == "micro" or Y.ndim == 1:
        return float(hits.sum() / n_plus.sum())
    each = hits / np.where(n_plus > 0, n_plus, np.nan)
    return float(np.nanmean(each)) if average == "macro" else each


def top_hits(y: NDArray[np.bool_], scores: Floats, copies: Floats) -> Floats:
    """The number of positives among the n₊ highest scores, in each of several resamples.

    Parameters
    ----------
    y : Boolean array of shape (n,)
    scores : array of shape (n,)
    copies : array of shape (n, resamples)
        How often each sample occurs in each resample, so that one call serves a whole bootstrap.

    Returns
    -------
    ndarray of shape (resamples,)

    Examples
    --------
    >>> top_hits(np.array([True, False, True]), np.array([3.0, 2.0, 1.0]), np.ones((3, 1)))
    array([1.])
    """
    # Order matters only between groups: the ties of a positive sample, or the negatives between two such.
    levels = np.unique(-scores[y])
    group = np.searchsorted(levels, -scores, "left") + np.searchsorted(levels, -scores, "right")
    members = sparse.csc_array((np.ones(len(y)), (group, np.arange(len(y)))))
    size, positives = members @ copies, members[:, y] @ copies[y]
    ahead = size.cumsum(axis=0) - size
    taken = np.clip(positives.sum(axis=0) - ahead, 0, size)
    return (taken * positives / np.maximum(size, 1)).sum(axis=0)


class SignTest(NamedTuple):
    """The result of `sign_test`.

    Attributes
    ----------
    wins, losses : int
        How often only the first classifier was right, and how often only the second.
    p : float
        The two-sided p-value.

    Examples
    --------
    >>> sign_test([1, 0], first=[1, 0], second=[0, 0]).wins
    1
    """

    wins: int
    losses: int
    p: float


def sign_test(y_true: ArrayLike, first: ArrayLike, second: ArrayLike) -> SignTest:
    """Test whether two classifiers' yes-or-no decisions are equally often right.

    If they are, the wins among m disagreements are Binomial(m, ½). The test is two-sided. It takes the
    decisions to be independent, which those on the topics of one story are not.

    Parameters
    ----------
    y_true, first, second : arrays of one shape, (n,) or (n, topics)
        The truth, and each classifier's decisions: True or 1 for yes; False, 0 or −1 for no.

    Examples
    --------
    >>> sign_test([1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0])
    SignTest(wins=3, losses=0, p=0.25)
    """
    Y, A, B = as_indicator(y_true), as_indicator(first, "first"), as_indicator(second, "second")
    if not Y.shape == A.shape == B.shape:
        raise ValueError(f"The shapes {Y.shape}, {A.shape} and {B.shape} differ. Give one decision a label.")
    wins, losses = int(((A == Y) & (B != Y)).sum()), int(((A != Y) & (B == Y)).sum())
    return SignTest(
        wins, losses, float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    )


def as_indicator(labels: ArrayLike, name: str = "y_true") -> NDArray[np.bool_]:
    """Yes-or-no labels, dense or sparse, as a Boolean vector or matrix.

    Parameters
    ----------
    labels : array of shape (n,) or (n, topics)
        True and False, 1 and 0, or 1 and −1.
    name : str
        What an error calls them.

    Examples
    --------
    >>> as_indicator([1, -1, 1])
    array([ True, False,  True])
    """
    Y = sparse.csr_array(labels).toarray() if sparse.issparse(labels) else np.asarray(labels)
    if Y.ndim not in (1, 2) or not (Y.dtype == bool or np.isin(Y, (0, 1)).all() or np.isin(Y, (-1, 1)).all()):
        raise ValueError(
            f"{name} must be a vector or matrix of True and False, 1 and 0, or 1 and -1. "
            "Compare labels with the positive class, or scores with a threshold, first."
        )
    return Y == 1
