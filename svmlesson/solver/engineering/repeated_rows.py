"""Regression has two variables a sample. They share that sample's row of K."""

import numpy as np

from svmlesson._internal.arrays import Floats, Index, Ints
from svmlesson.solver.rows import Rows


class RepeatedRows(Rows):
    """The Gram matrix of variables, each of which belongs to the sample given in `samples`."""

    def __init__(self, rows: Rows, samples: Ints) -> None:
        self.rows = rows
        self.samples = samples
        self.lengths = rows.lengths[samples]
        if rows.float32_errors is not None:
            self.float32_errors = rows.float32_errors[samples]

    def block(self, index: Index) -> Floats:
        return self.rows.block(self.samples[index])

    def times(self, u: Floats) -> Floats:
        return self.rows.times(self._by_sample(u))[self.samples]

    def times_at(self, u: Floats, index: Ints) -> Floats:
        return self.rows.times_at(self._by_sample(u), self.samples[index])

    def in_float64(self) -> Rows:
        return RepeatedRows(self.rows.in_float64(), self.samples)

    def _by_sample(self, u: Floats) -> Floats:
        return np.asarray(np.bincount(self.samples, u, len(self.rows.lengths)), np.float64)
