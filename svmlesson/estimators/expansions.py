"""Kernel expansions Σ_i c_i k(x_i, x), at many new x."""

import itertools
from collections.abc import Sequence

import numpy as np

from svmlesson._internal.arrays import Floats, Samples
from svmlesson._internal.progress import long_job
from svmlesson.kernels import Kernel, Linear
from svmlesson.kernels.given import Precomputed
from svmlesson.kernels.tiles import weighted_sums


def expansion(kernel: Kernel, X: Samples, centres: Samples, c: Floats) -> Floats:
    """k(X, centres) @ c. The result has a row for each x, and a column for each column of c."""
    return expansions(kernel, X, centres, [c])[0]


def expansions(kernel: Kernel, X: Samples, centres: Samples, cs: Sequence[Floats]) -> list[Floats]:
    """One expansion for each c. The first takes the first len(c) centres, the next those after them."""
    if centres.shape[0] == 0:
        return [np.zeros((X.shape[0], *c.shape[1:])) for c in cs]
    bounds = itertools.accumulate(map(len, cs), initial=0)
    groups = [slice(start, stop) for start, stop in itertools.pairwise(bounds)]
    terms = zip(groups, cs, strict=True)
    if isinstance(kernel, Precomputed):
        return [X[:, centres[group]] @ c for group, c in terms]
    if isinstance(kernel, Linear):
        # xᵀw, with w = Σ c_i x_i
        return [X @ (centres[group].T @ c) for group, c in terms]
    blocks = kernel.blocks(X, centres)
    with long_job("Predicting"):
        return [weighted_sums(blocks, X.shape[0], c, group.start) for group, c in terms]
