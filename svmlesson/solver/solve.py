"""The main loop. It is lesson 04's SMO, run on one block of the variables at a time.

A step on all n variables scans them all, though few will move. So each round picks a block of some
hundreds, takes many cheap steps within it, and only then updates the whole gradient. A problem of up to
512 variables is one block, and usually takes one round.
"""

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson.solver.certificate import certify
from svmlesson.solver.engineering.best_effort import best_effort
from svmlesson.solver.engineering.hard_margin import check_separable
from svmlesson.solver.engineering.interior_point import finish_by_newton
from svmlesson.solver.engineering.precision import Precision
from svmlesson.solver.engineering.schedule import Schedule
from svmlesson.solver.engineering.shrinking import smo_with_shrinking
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.rows import Rows
from svmlesson.solver.stopping import StoppingRule


def solve(
    rows: Rows, problem: Problem, stop: StoppingRule, start: tuple[Floats, Floats] | None = None
) -> Solution:
    """Maximise D, from c = 0 or from `start`, which is a feasible c with its gradient."""
    c, g = start or (np.zeros(len(problem.p)), problem.p)
    schedule = Schedule(rows, problem, stop)  # chooses the blocks, and counts the steps
    precision = Precision(problem, stop.tol)  # watches the rounding errors in g

    while True:
        # 1. Check. Stop if the violation and the duality gap are within the tolerance.
        solution = certify(problem, c, g, stop.tol)
        rows, g, solution = precision.recheck(rows, c, g, solution, schedule.stalled)
        schedule.record(solution)
        if solution.converged:
            return solution
        if schedule.exhausted or precision.exhausted:
            return best_effort(rows, problem, schedule, retry=solve)

        # 2. Choose a block: the variables that most want to rise or fall. The others are held still.
        block = schedule.choose_block(rows, c, g)

        # 3. Step. Run SMO on the block, until the block's own violation is small.
        schedule.count(smo_with_shrinking(block, schedule.report))
        if schedule.stalled:  # on a narrow ridge, pairs crawl
            finish_by_newton(block, schedule.report)
        if problem.is_hard_margin:
            check_separable(block)

        # 4. Update the gradient, g = p − Kc. Only the rows of K whose c has changed are needed.
        before = c
        c = c.copy()
        c[block.index] = block.c
        g = g - rows.times(c - before)
