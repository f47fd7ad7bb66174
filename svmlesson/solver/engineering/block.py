"""The subproblem of one round."""

from dataclasses import dataclass

from svmlesson._internal.arrays import Floats, Index


@dataclass(slots=True)
class Block:
    """The variables in `index`, with their parts of K, g, c and the box. Solving it overwrites g and c."""

    index: Index
    K: Floats
    g: Floats
    c: Floats
    lower: Floats
    upper: Floats
    goal: float
    """The violation at which the block counts as solved."""
    max_steps: int
