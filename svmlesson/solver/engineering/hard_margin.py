"""C = ∞. If no margin exists, α grows without end, so the box gets a ceiling, and reaching it is an error."""

import numpy as np

from svmlesson._internal.arrays import EPSILON
from svmlesson.solver.engineering.block import Block
from svmlesson.solver.problem import Problem
from svmlesson.solver.rows import Rows

# Both are values of ε Σ α_i K_ii, the rounding error in f, in units of the margin.
LOST = 0.1  # here any margin is lost in rounding errors
CEILING = 100  # and the box ends well beyond that
SHORTEST = 1e-42  # a shorter ‖φ(x)‖ counts as zero, or the square of its ceiling would overflow

NOT_SEPARABLE = (
    "The classes are not separable with this kernel (or only by a margin too thin for float64), "
    "so there is no hard-margin solution. Choose a finite C."
)


def finite_box(problem: Problem, rows: Rows) -> Problem:
    """The problem, with a ceiling in place of C = ∞."""
    if not problem.is_hard_margin:
        return problem
    lengths = rows.lengths
    shortest = lengths[lengths > SHORTEST].min(initial=1.0)  # stands in for the length of a zero sample
    return problem.capped(CEILING / (EPSILON * np.maximum(lengths, shortest) ** 2))


def check_separable(block: Block) -> None:
    """Any c with D ≥ 0 shows that ρ² ≤ 8/Σα. So a huge α leaves no margin that float64 could express."""
    if block.K.dtype != np.float64:
        return
    alpha = np.abs(block.c)
    rounding_error = EPSILON * alpha @ np.abs(block.K.diagonal())
    if rounding_error >= LOST or (alpha >= block.upper - block.lower).any():
        raise ValueError(NOT_SEPARABLE)
