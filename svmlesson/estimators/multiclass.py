"""Many classes, or many labels, from two-class SVMs.

One-versus-one trains an SVM for each pair of classes, and they vote. A support vector meets each of the
other m − 1 classes once, so m − 1 rows of `dual_coef_` hold all the coefficients: a vector of class a has
its coefficient against class b in row b if b < a, and otherwise in row b − 1.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from svmlesson._internal.arrays import Floats, Ints, Samples
from svmlesson.estimators.expansions import expansions
from svmlesson.estimators.problems import Problems
from svmlesson.estimators.targets import class_factors
from svmlesson.kernels import Kernel
from svmlesson.solver.problem import Problem

MOST_CLASSES = 1000  # they make half a million pairs


@lru_cache(1)
def pairs(m: int) -> tuple[Ints, ...]:
    """The classes a and b of the pairs (0, 1), (0, 2), …, (m − 2, m − 1). In each, b is the positive one."""
    return np.triu_indices(m, 1)


def one_versus_one(classes: Ints, C: Floats) -> Problems:
    """A problem for each pair of classes, from each sample's class number and its C."""
    sizes = np.bincount(classes)
    if len(sizes) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(sizes):,} classes, and SVC takes at most {MOST_CLASSES:,}, because it trains each "
            "pair. Is it an identifier or a measurement? Give the column that holds the classes, or use SVR."
        )
    members = [np.flatnonzero(classes == k) for k in range(len(sizes))]
    a, b = pairs(len(sizes))

    def for_each_variable(if_in_a: Any, if_in_b: Any) -> np.ndarray:
        return np.column_stack([if_in_a, if_in_b]).ravel().repeat(sizes[sides])

    sides = np.column_stack([a, b]).ravel()  # a problem has the members of a, and then those of b
    samples = np.concatenate([members[k] for k in sides.tolist()])
    y = for_each_variable(-np.ones(len(a)), np.ones(len(a)))
    starts = [0, *np.cumsum(sizes[a] + sizes[b]).tolist()]
    return Problems(Problem.classification(y, C[samples]), starts, samples, for_each_variable(b - 1, a))


def one_versus_rest(Y: Ints, C: float, weights: Floats, class_weight: Any) -> Problems:
    """A problem on all the samples for each column of the 0/1 matrix Y."""
    n, labels = Y.shape
    bounds = []
    for column in Y.T:
        factors = class_factors(class_weight, np.arange(2), column, weights)
        if not factors.all():
            raise ValueError(
                "With several labels, a class weight of 0 leaves one class. Use weights above 0."
            )
        bounds.append(C * (weights * factors[column]))
    joined = Problem.classification(2.0 * Y.T.ravel() - 1, np.concatenate(bounds))
    starts = [n * k for k in range(labels + 1)]
    return Problems(joined, starts, np.tile(np.arange(n), labels), np.arange(labels).repeat(n))


def pair_expansions(kernel: Kernel, X: Samples, centres: Samples, dual_coef: Floats, classes: Ints) -> Floats:
    """Σ c_i k(x_i, x) with a column for each pair, given the class of each centre."""
    m = len(dual_coef) + 1
    members = [np.flatnonzero(classes == k) for k in range(m)]
    cs = [dual_coef[:, own].T for own in members]
    by_class = expansions(kernel, X, centres[np.concatenate(members)], cs)
    shares = np.stack([share.T for share in by_class])  # by class, row of dual_coef, and x
    a, b = pairs(m)
    return (shares[a, b - 1] + shares[b, a]).T


def coef_by_pair(dual_coef: Floats, classes: Ints) -> Floats:
    """c with a row for each pair, given the class of each support vector."""
    a, b = pairs(len(dual_coef) + 1)
    return dual_coef[b - 1] * (classes == a[:, None]) + dual_coef[a] * (classes == b[:, None])


def vote(f: Floats, m: int) -> Floats:
    """Each class's wins, plus under a third for its summed f, so that names never settle a tie."""
    wins = np.zeros((m, len(f)))
    confidence = np.zeros((m, len(f)))
    first = 0
    for a in range(m - 1):
        against_later = f.T[first : first + m - 1 - a]  # the pairs (a, a + 1), …, (a, m − 1)
        first += len(against_later)
        later_wins = (1 + np.sign(against_later)) / 2
        wins[a] += (1 - later_wins).sum(axis=0)
        wins[a + 1 :] += later_wins
        confidence[a] -= against_later.sum(axis=0)
        confidence[a + 1 :] += against_later
    return np.ascontiguousarray((wins + confidence / (3 * (1 + np.abs(confidence)))).T)
