"""A feasible c with its gradient, and how far that gradient can be trusted."""

import math

import numpy as np

from svmlesson._internal.arrays import Floats, Index
from svmlesson.solver.certificate import certify
from svmlesson.solver.problem import EPSILON, Problem, Solution
from svmlesson.solver.rows import Rows


class Point:
    """Keeps g = p − Kc as c moves. Rows in single precision are used only while their errors are harmless."""

    def __init__(self, rows: Rows, problem: Problem, tol: float, start: tuple[Floats, Floats] | None) -> None:
        self.rows, self.problem, self.tol = rows, problem, tol
        self.c: Floats = start[0] if start else np.zeros(len(problem.p))
        self.g: Floats = start[1] if start else problem.p.copy()
        self.rechecks = 0

    def move(self, index: Index, values: Floats) -> None:
        """Set c[index]. The arrays are replaced, so that earlier certificates keep theirs."""
        old, self.c = self.c, self.c.copy()
        self.c[index] = values
        if len(values) == len(old) and not self.rows.error:
            self.refresh()  # costs no more than an update, and old rounding errors do not pile up
        elif self.rows.error and self.doubt() > 0.1 * np.abs(self.problem.p).max():
            self.refresh()
        else:
            self.g = self.g - self.rows.times(self.c - old)

    def refresh(self) -> None:
        """Compute the gradient afresh, and keep to double precision from here on."""
        self.rows = self.rows.exact()
        self.g = self.problem.p - self.rows.times(self.c)

    def certificate(self) -> Solution:
        """Where we stand. It counts as converged only on a gradient that float64 has confirmed."""
        now = self.judge()
        if not now.converged:
            return now
        if self.rows.error and self.rechecks < 3:
            # Far from the margin a small error in g adds nothing to the gap, so recompute only the rest.
            near = np.flatnonzero(np.abs(now.g - now.b) <= self.doubt() + 2 * self.tol)
            self.g = self.g.copy()
            self.g[near] = self.problem.p[near] - self.rows.exact().times_at(self.c, near)
            self.rechecks += 1
        elif self.rows.error or self.noise() > 1e-4 * self.tol:
            self.refresh()
        else:
            return now
        return self.judge()

    def judge(self) -> Solution:
        """The certificate, taking g on trust."""
        now = certify(self.problem, self.c, self.g, cushion=min(30 * self.noise() + 1e-13, self.tol / 8))
        now.converged = max(now.duality_gap, now.violation) <= self.tol
        return now

    def noise(self) -> float:
        """The typical rounding error in an entry of g, in double precision."""
        return EPSILON * self.rows.largest * self._length()

    def noise_on_the_margin(self) -> float:
        """`noise` at the support vectors, which may be far shorter than the longest sample."""
        if self.noise() < 0.01:
            return self.noise()
        heaviest = np.argsort(-np.abs(self.c))[: min(np.count_nonzero(self.c), 256)]
        lengths = np.sqrt(np.abs(self.rows.exact().block(heaviest).diagonal()))
        return float(EPSILON * lengths.max(initial=0) * np.linalg.norm(self.c[heaviest] * lengths))

    def doubt(self) -> float:
        """A generous bound on what single precision adds to that."""
        return 4 * self.rows.error * self._length()

    def _length(self) -> float:
        return math.sqrt(np.add.reduce(self.c * self.c))  # np.dot would wake BLAS's threads
