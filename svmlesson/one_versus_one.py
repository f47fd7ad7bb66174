"""Many classes from two-class machines: one for each pair of classes, and a vote.

A support vector meets each other class once, so m − 1 rows hold all coefficients. That of a vector of
class a in its machine against class b is in row b if b < a, and otherwise in row b − 1.
"""

import numpy as np

from svmlesson._internal.arrays import Floats, Ints


def pairs(m: int) -> list[tuple[int, int]]:
    """(0, 1), (0, 2), …, (m − 2, m − 1). In each, the later class is the positive one."""
    return [(a, b) for a in range(m) for b in range(a + 1, m)]


def row_against(own: Ints, a: int, b: int) -> Ints:
    """The row of the coefficient, in the machine (a, b), of samples whose classes are `own`."""
    return np.where(own == a, b - 1, a)


def pair_scores(by_class: list[Floats]) -> Floats:
    """Each machine's Σ c_i k(x_i, x), from each class's share of it: arrays of shape (n, m − 1)."""
    shares = np.stack([share.T for share in by_class])
    a, b = np.triu_indices(len(by_class), 1)
    return (shares[a, b - 1] + shares[b, a]).T


def vote(scores: Floats, m: int) -> Floats:
    """Each class's wins, plus under a third for its summed scores, so that names never settle a tie."""
    sides = np.zeros((scores.shape[1], m))
    a, b = np.triu_indices(m, 1)
    sides[np.arange(len(a)), a], sides[np.arange(len(a)), b] = -1, 1
    wins, confidence = (np.sign(scores) @ sides + m - 1) / 2, scores @ sides
    return wins + confidence / (3 * (1 + np.abs(confidence)))
