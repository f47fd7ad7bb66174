"""Shrinking (Joachims 1999): set aside the variables that rest on a bound and are content there."""

import numpy as np

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.compiling import compiled
from svmlesson.solver.rows import add_rows, gathered
from svmlesson.solver.smo import smo

FEW = 48  # with no more variables than this, a step costs the same however many there are


def shrinking_smo(
    K: Floats, g: Floats, c: Floats, lower: Floats, upper: Floats, goal: float, max_steps: int
) -> int:
    """`smo`, with most steps taken among the variables still in play. Returns the number of steps."""
    steps, period = 0, len(c) if len(c) > FEW else max_steps
    while True:
        burst = min(period, max_steps - steps)
        taken = smo(K, g, c, lower, upper, goal, burst)[0]  # only a look at all the variables ends the run
        steps += taken
        if taken < burst or steps == max_steps:
            return steps
        active = _in_play(g, c, lower, upper)
        if len(active) < 0.7 * len(c):
            part, box = c[active], (lower[active], upper[active])
            steps += shrinking_smo(gathered(K, active), g[active], part, *box, goal, max_steps - steps)
            g -= add_rows(K, active, part - c[active], 0, len(c))
            c[active] = part
        else:
            period += period // 2


@compiled
def _in_play(g: Floats, c: Floats, lower: Floats, upper: Floats) -> Ints:
    """The variables that have a partner with which a step would gain."""
    top, bottom = -np.inf, np.inf
    for k in range(len(c)):
        top = max(top, g[k] if c[k] < upper[k] else -np.inf)
        bottom = min(bottom, g[k] if c[k] > lower[k] else np.inf)
    active, count = np.empty(len(c), np.intp), 0
    for k in range(len(c)):
        active[count] = k
        count += (c[k] < upper[k] and g[k] > bottom) or (c[k] > lower[k] and g[k] < top)
    return active[:count]
