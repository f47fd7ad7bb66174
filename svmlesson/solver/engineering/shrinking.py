"""Shrinking (Joachims 1999): run SMO without the variables that rest on a wall and are content there."""

from collections.abc import Callable

import numpy as np

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.compiling import compiled
from svmlesson.solver.certificate import top_and_bottom
from svmlesson.solver.engineering.block import Block
from svmlesson.solver.engineering.stored_rows import submatrix, weighted_sum
from svmlesson.solver.smo import smo

FEW = 48  # with no more variables than this, a step costs the same however many there are
WORTH_A_COPY = 0.7  # the active share of the variables below which copying their part of K pays
BACK_OFF = 1.5  # the factor on the steps until the next look, after one that found too many active
LONGEST_RUN = 20_000_000  # steps × variables between two returns to Python, which alone notices Ctrl-C


def smo_with_shrinking(block: Block, report: Callable[[], None]) -> int:
    """Run `smo` on the block, mostly on its active variables alone. Returns the number of steps."""
    n = len(block.c)
    longest = LONGEST_RUN // n
    period = n if n > FEW else longest
    steps = 0
    while True:
        # Run SMO on all the variables for a while. Only this can find that the goal is reached.
        report()
        allowed = min(period, longest, block.max_steps - steps)
        taken, _, _ = smo(block.K, block.g, block.c, block.lower, block.upper, block.goal, allowed)
        steps += taken
        if taken < allowed or steps == block.max_steps:
            return steps

        # If few are still active, solve the smaller block of those, in this same way.
        top, bottom = top_and_bottom(block.lower, block.upper, block.c, block.g)
        active = _active(block.lower, block.upper, block.c, block.g, top, bottom)
        if 0 < len(active) < WORTH_A_COPY * n:
            part = _restricted(block, active, min(longest, block.max_steps - steps))
            steps += smo_with_shrinking(part, report)
            block.g -= weighted_sum(block.K, active, part.c - block.c[active])
            block.c[active] = part.c
        else:
            period = int(BACK_OFF * period)


def _restricted(block: Block, index: Ints, max_steps: int) -> Block:
    K = submatrix(block.K, index)
    g, c = block.g[index], block.c[index]
    return Block(index, K, g, c, block.lower[index], block.upper[index], block.goal, max_steps)


@compiled
def _active(lower: Floats, upper: Floats, c: Floats, g: Floats, top: float, bottom: float) -> Ints:
    """The variables that have a partner with which a step would gain."""
    active = np.empty(len(c), np.intp)
    count = 0
    for k in range(len(c)):
        gains_by_rising = c[k] < upper[k] and g[k] > bottom
        gains_by_falling = c[k] > lower[k] and g[k] < top
        active[count] = k
        count += gains_by_rising or gains_by_falling
    return active[:count]
