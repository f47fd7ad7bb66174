"""The two-level method: solve a small block of variables, bring the whole gradient up to date, repeat."""

import math

import numpy as np

from svmlesson._internal.arrays import ALL, Floats, Index
from svmlesson._internal.threads import threads_if_large
from svmlesson.solver.certificate import assess, violation_and_intercept
from svmlesson.solver.interior_point import interior_point
from svmlesson.solver.point import Point
from svmlesson.solver.problem import EPSILON, Problem, Solution
from svmlesson.solver.progress import Progress
from svmlesson.solver.rows import Rows, StoredRows
from svmlesson.solver.shrinking import shrinking_smo
from svmlesson.solver.working_set import BLOCK, WorkingSet

NOT_SEPARABLE = (
    "The classes are not separable with this kernel (or only by a margin too thin for float64), "
    "so there is no hard-margin solution. Choose a finite C."
)


def solve(
    rows: Rows, problem: Problem, tol: float, max_iter: float, progress: Progress,
    start: tuple[Floats, Floats] | None = None,
) -> Solution:  # fmt: skip
    """Solve to the tolerance, or else as well as can be done. `start` is a feasible c with its gradient."""
    ascent = Ascent(Point(rows, problem, tol, start), max_iter, progress)
    solution = ascent.run()
    if solution.duality_gap > 0.25 and solution.n_iter < max_iter and not ascent.hard_margin:
        # So large a C may leave f to rounding errors. Then a C that float64 can express gives a better model.
        limit = 1e-4 * np.abs(problem.p).max() / (EPSILON * rows.largest * math.sqrt(len(problem.p)) + 1e-300)
        if limit < ascent.widest:
            point = Point(rows.exact(), problem.capped(limit), tol, None)
            capped = Ascent(point, max_iter - ascent.steps, progress).run()
            solution = assess(problem, capped.c, capped.g, capped.b)
            solution.n_iter = ascent.steps + capped.n_iter
    return solution


class Ascent:
    """One climb of the dual objective."""

    def __init__(self, point: Point, max_iter: float, progress: Progress) -> None:
        self.point, self.max_iter, self.progress = point, max_iter, progress
        self.widest = float((point.problem.upper - point.problem.lower).max())
        self.hard_margin = self.widest == math.inf
        self.ceiling = 100 / (EPSILON * point.rows.largest + 1e-100)  # stands in for C = ∞
        self.box = point.problem.capped(self.ceiling) if self.hard_margin else point.problem
        self.steps, self.gap, self.needed_newton = 0, 1.0, False

    def run(self) -> Solution:
        """Rounds, until the certificate holds or more of them cannot help."""
        point, working_set = self.point, WorkingSet(self.box)
        best = now = Solution(point.c, point.g, 0, 0, duality_gap=1.0, violation=math.inf, w_squared=0)
        at_hand = isinstance(point.rows, StoredRows) and len(point.c) <= BLOCK
        if at_hand and not (working_set.whole or self.hard_margin):
            best = now = self.sprint()
        while not now.converged and self.steps < self.max_iter and not working_set.exhausted(self.steps):
            violation, b = violation_and_intercept(self.box.lower, self.box.upper, point.c, point.g)
            index, before = working_set.choose(point.c, point.g, b), self.steps
            stalled = self.improve(index, b, self.goal(now, violation, working_set.whole))
            now = point.certificate()
            working_set.adapt(self.steps - before, stalled, halved=now.duality_gap < best.duality_gap / 2)
            if now.converged or now.duality_gap <= best.duality_gap:
                best, self.gap = now, now.duality_gap
        if not best.converged:
            point.c = best.c
            point.refresh()
            best = point.judge()
            if (
                self.hard_margin
                and best.duality_gap == 1
                and working_set.whole
                and self.steps < self.max_iter
            ):
                raise ValueError(NOT_SEPARABLE)
        elif self.widest * point.rows.largest > 1e10 and (noise := point.noise_on_the_margin()) > 0.01:
            # Rounding errors that cancel by luck prove nothing: the violation is known only to within them.
            best.violation = max(best.violation, noise)
            best.converged = best.violation <= point.tol
        best.n_iter = self.steps
        return best

    def sprint(self) -> Solution:
        """A few steps on all the variables at once. They finish an easy problem sooner than blocks do."""
        point, most = self.point, int(min(2 * len(self.point.c), self.max_iter))
        K, c, g = point.rows.block(ALL), point.c.copy(), point.g.copy()
        self.steps = shrinking_smo(K, g, c, self.box.lower, self.box.upper, point.tol / 2, most)
        point.move(ALL, c)
        return point.certificate()

    def goal(self, now: Solution, violation: float, whole: bool) -> float:
        """The violation at which to leave a block. Near the end, the gap falls in step with the violation."""
        tol = self.point.tol
        needed = 0.5 * violation * tol / max(now.duality_gap, min(violation, now.violation), tol)
        if len(now.c) <= 32:  # an example worked by hand gets all its digits, for a few microseconds
            return 1e-7 * needed
        return needed if whole else max(needed, violation / 10)

    def improve(self, index: Index, b: float, goal: float) -> bool:
        """One round: SMO on the block and, if that stalls, Newton's method. Returns whether it stalled."""
        point = self.point
        K, lower, upper = point.rows.block(index), self.box.lower[index], self.box.upper[index]
        c, g = point.c[index].copy(), point.g[index] - b  # a large common part would blur the differences
        size = len(c)
        # SMO gets about the time that Newton's method would take, and less once that has been needed.
        allowance = (30_000 + size * size // 4) // (8 if self.needed_newton else 1)
        last_step, stalled = min(self.steps + allowance, self.max_iter), True
        while stalled and self.steps < last_step:
            self.tick()
            burst = int(min(last_step - self.steps, 2e7 // size))  # compiled code is deaf to Ctrl-C
            taken = shrinking_smo(K, g, c, lower, upper, goal, burst)
            self.steps, stalled = self.steps + taken, taken == burst
        if stalled and self.steps < self.max_iter and not point.rows.error:
            with threads_if_large(size):
                finished = interior_point(K, g, c, lower, upper, goal / 10, self.tick)
            if finished is not None:
                c, self.needed_newton = finished, True
        point.move(index, c)
        if stalled and point.rows.error:
            point.refresh()  # Newton's method needs double precision: it gets its turn in the next round
        if self.hard_margin and K.dtype == np.float64:
            # ρ² ≤ 8/Σα all the way up. Once Σ α_i K_ii nears 1/ε, any margin is lost in rounding errors.
            alpha = np.abs(c)
            if alpha @ np.abs(K.diagonal()) >= 0.1 / EPSILON or alpha.sum() >= self.ceiling:
                raise ValueError(NOT_SEPARABLE)
        return stalled

    def tick(self) -> None:
        self.progress.report(self.steps, self.gap)
