"""Which variables the next round works on."""

import numpy as np

from svmlesson._internal.arrays import ALL, Floats, Index
from svmlesson.solver.problem import Problem

NEWCOMERS = 512  # variables that join in a round
KEEP = 256  # free variables carried over from the last round
BLOCK = 1536  # either number may grow to this
WHOLE = 5000  # and a hard problem of up to this many samples is at last taken whole
STEPS_PER_VARIABLE = 5000  # a larger one is given up after this much work
GOLDEN = (5**0.5 - 1) / 2


class WorkingSet:
    """Keeps the latest free variables, which stops zigzagging, and adds those that most want to move."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.n = problem, len(problem.p)
        self.samples = self.n if problem.separates else self.n // 2
        self.most = min(self.n, WHOLE) if self.samples <= WHOLE else BLOCK
        self.newcomers, self.keep = min(self.n, NEWCOMERS), KEEP
        self.last, self.rounds, self.slow_rounds = np.arange(0), 0, 0

    @property
    def whole(self) -> bool:
        """A block can hold every variable that matters."""
        return self.newcomers >= self.samples

    @property
    def patience(self) -> int:
        """More rounds than a well-behaved problem needs at this size."""
        return 4 if self.whole else 20 + 10 * self.n // self.newcomers

    def adapt(self, steps: int, stalled: bool, halved: bool) -> None:
        """Grow if rounds go slowly. `halved` says that the last one halved the duality gap."""
        if steps > len(self.last):  # the free variables pull hard on one another
            self.keep = min(2 * self.keep, BLOCK)
        self.slow_rounds = 0 if self.whole and halved else self.slow_rounds + 1 + (stalled and not self.whole)
        if self.slow_rounds >= self.patience and self.newcomers < self.most:
            self.newcomers, self.slow_rounds = min(4 * self.newcomers, self.most), 0

    def exhausted(self, steps: int) -> bool:
        """The largest blocks have had their chance."""
        spent = self.whole or steps > STEPS_PER_VARIABLE * self.n
        return self.slow_rounds >= self.patience * (1 if spent else 10)

    def choose(self, c: Floats, g: Floats, b: float) -> Index:
        """A variable wants to rise where g − b is positive, and to fall where it is negative."""
        if self.newcomers >= len(c):
            return ALL
        self.rounds += 1
        rises, falls = c < self.problem.upper, c > self.problem.lower
        free = rises & falls
        kept = self.last[free[self.last]][-self.keep :]
        rises[kept] = falls[kept] = False
        chosen = np.zeros(len(c), bool)
        for sign, waiting in (1, rises.nonzero()[0]), (-1, falls.nonzero()[0]):
            pull, places = sign * (g[waiting] - b), self.newcomers // 2
            violators = waiting[pull > 0]
            count = min(places, max(2 * len(violators), places // 4))
            if len(violators) > places and len(kept) < self.keep:
                # The very worst are alike, and one step often satisfies them all. Draw most from all over.
                count = places // 4
                spread = (np.arange(places - count) + self.rounds * GOLDEN % 1) / (places - count)
                chosen[violators[(spread * len(violators)).astype(np.intp)]] = True
            chosen[waiting[pull.argpartition(-count)[-count:]] if count < len(waiting) else waiting] = True
        self.last = np.concatenate([kept, chosen.nonzero()[0]])
        return self.last
