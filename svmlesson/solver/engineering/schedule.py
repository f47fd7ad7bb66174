"""The plan for each round: its block, how far SMO goes in it, and whether another round can help."""

from svmlesson._internal.arrays import ALL, Floats
from svmlesson.solver.certificate import violation_and_intercept
from svmlesson.solver.engineering.block import Block
from svmlesson.solver.engineering.hard_margin import finite_box
from svmlesson.solver.engineering.repeated_rows import RepeatedRows
from svmlesson.solver.engineering.stored_rows import StoredRows
from svmlesson.solver.engineering.working_set import MOST, WorkingSet
from svmlesson.solver.problem import Problem, Solution
from svmlesson.solver.rows import Rows
from svmlesson.solver.stopping import StoppingRule

# How far to go in a block
SAFETY = 0.5  # aim at this share of the tolerance, so that one more round is seldom needed
REDUCTION = 0.1  # of the violation; any further precision would be undone by the variables outside the block
HAND_SIZED = 32  # a problem with this few variables may have been worked by hand, and compared digit by digit
EXTRA_DIGITS = 1e-7  # so its goal is smaller by this factor, for a few microseconds

# How many steps SMO may take before it counts as stalled: about as long as Newton's method would need
FIXED_STEPS = 30_000
STEPS_PER_ENTRY = 0.25  # of the block's K
AFTER_A_STALL = 0.125  # the factor on both once Newton's method has been needed, as it will be again
OPENING_STEPS = 2  # for each variable, in a first round on all of them, which often ends an easy problem

# How many rounds may pass before the block grows or, at its largest, before the solver gives up
WHOLE_ROUNDS = 4  # on the whole problem, without halving the gap
FIXED_ROUNDS = 20  # on blocks: what a small, well-conditioned problem may take
STALLED_ROUND = 2  # a round that stalls counts as this many, since a larger block is the cure
PASSES = 10  # times that each variable could have had its turn
EXTRA_PATIENCE = 10  # the factor on both while steps remain
STEPS_PER_VARIABLE = 5000  # far more than a well-conditioned problem takes


class Schedule:
    """Counts steps and rounds, and remembers the best solution so far."""

    solution: Solution
    best: Solution
    block: Block

    def __init__(self, rows: Rows, problem: Problem, stop: StoppingRule) -> None:
        self.stop = stop
        self.box = finite_box(problem, rows)
        self.n = len(problem.p)
        samples = self.n // 2 if isinstance(rows, RepeatedRows) else self.n
        self.working_set = WorkingSet(self.box, samples)
        self.steps = self.rounds = self.slow_rounds = self.last_steps = 0
        self.stalled = self.needed_newton = False
        is_at_hand = isinstance(rows, StoredRows) and self.n <= MOST
        self.has_opening = is_at_hand and not self.working_set.is_whole and not problem.is_hard_margin

    def choose_block(self, rows: Rows, c: Floats, g: Floats) -> Block:
        """The next round's subproblem."""
        lower, upper = self.box.lower, self.box.upper
        violation, b = violation_and_intercept(lower, upper, c, g)
        self.rounds += 1
        index = ALL if self._is_opening else self.working_set.choose(c, g, b)
        K = rows.block(index)
        residuals = g[index] - b  # only differences matter, and a large common part would blur them
        max_steps = int(min(self._allowance(len(K)), self.stop.max_iter - self.steps))
        goal = self._goal(violation)
        self.block = Block(index, K, residuals, c[index].copy(), lower[index], upper[index], goal, max_steps)
        return self.block

    def count(self, steps: int) -> None:
        """Note the steps that SMO took on the block."""
        self.steps += steps
        self.last_steps = steps
        used_up = steps == self.block.max_steps
        self.stalled = used_up and self.steps < self.stop.max_iter and not self._is_opening
        self.needed_newton |= self.stalled and self.block.K.dtype == float

    def record(self, solution: Solution) -> None:
        """Note the latest solution, and let the blocks grow if the rounds go slowly."""
        solution.n_iter = self.steps
        self.solution = solution
        if self.rounds == 0 or solution.converged:
            self.best = solution
            return
        gap_halved = solution.duality_gap < self.best.duality_gap / 2
        if solution.duality_gap <= self.best.duality_gap:
            self.best = solution
        if self._is_opening:
            return
        if self.last_steps > len(self.block.c):  # the free variables depend strongly on one another
            self.working_set.keep_more()
        if self.working_set.is_whole:
            self.slow_rounds = 0 if gap_halved else self.slow_rounds + 1
        else:
            self.slow_rounds += STALLED_ROUND if self.stalled else 1
        if self.slow_rounds >= self._patience and self.working_set.grow():
            self.slow_rounds = 0

    @property
    def exhausted(self) -> bool:
        """Whether `max_iter` is reached, or the largest blocks have had their chance."""
        if self.steps >= self.stop.max_iter:
            return True
        if self.working_set.is_whole or self.steps > STEPS_PER_VARIABLE * self.n:
            return self.slow_rounds >= self._patience
        return self.slow_rounds >= EXTRA_PATIENCE * self._patience

    def show_progress(self) -> None:
        """Update the progress bar."""
        self.stop.progress.report(self.steps, self.best.duality_gap)

    @property
    def _is_opening(self) -> bool:
        return self.has_opening and self.rounds == 1

    @property
    def _patience(self) -> int:
        if self.working_set.is_whole:
            return WHOLE_ROUNDS
        return FIXED_ROUNDS + PASSES * self.n // self.working_set.newcomers

    def _allowance(self, size: int) -> float:
        if self._is_opening:
            return OPENING_STEPS * size
        steps = FIXED_STEPS + STEPS_PER_ENTRY * size**2
        return AFTER_A_STALL * steps if self.needed_newton else steps

    def _goal(self, violation: float) -> float:
        """Near the end, the gap falls in proportion to the violation. So cut that by the factor needed."""
        tol = self.stop.tol
        shortfall = max(self.solution.duality_gap, min(violation, self.solution.violation), tol) / tol
        goal = SAFETY * violation / shortfall
        if self.n <= HAND_SIZED:
            return EXTRA_DIGITS * goal
        if self.working_set.is_whole or self._is_opening:
            return goal
        return max(goal, REDUCTION * violation)
