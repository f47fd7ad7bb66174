"""Checked training data."""

from typing import NamedTuple

import numpy as np

from svmlesson._internal.arrays import Floats, Ints, Samples


class TrainingSet(NamedTuple):
    """The samples that take part in a fit: those whose weight is not zero."""

    X: Samples
    y: np.ndarray
    weights: Floats
    """The factor on C for each sample."""
    numbers: Ints
    """Each sample's row in the X that the user gave."""
    given_rows: int
    """How many rows that had."""
    given_sparse: bool
    """Whether it was a sparse matrix."""

    def take(self, index: Ints, *, is_gram: bool) -> "TrainingSet":
        """These samples, in this order."""
        if np.array_equal(index, np.arange(len(self.y))):
            return self
        X = self.X[np.ix_(index, index)] if is_gram else self.X[index]
        return self._replace(X=X, y=self.y[index], weights=self.weights[index], numbers=self.numbers[index])

    def spread(self, values: Floats) -> Floats:
        """One value for each sample, in the user's order, with 0 for the rows that were left out."""
        return np.asarray(np.bincount(self.numbers, values, self.given_rows), np.float64)
