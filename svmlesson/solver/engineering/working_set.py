"""The working set: which variables make up the next block."""

import numpy as np

from svmlesson._internal.arrays import ALL, Floats, Index, Ints
from svmlesson.solver.problem import Problem

NEWCOMERS = 512  # variables that join in a round; a block of that size stays in the processor's cache
KEPT = 256  # free variables that stay on from the last round, which stops zigzagging
MOST = 1536  # either number may grow to this, where Newton's method still takes under a second
WHOLE = 5000  # a hard problem of up to this many samples is at last taken whole, in 400 MB
GROWTH = 4  # the factor on the newcomers when rounds go slowly
WORST_SHARE = 0.25  # the share of the places that always goes to the largest gradients
GOLDEN = (5**0.5 - 1) / 2  # multiples of it fall evenly over [0, 1), with no random numbers


class WorkingSet:
    """Keeps the latest free variables, and adds those that most want to move."""

    def __init__(self, box: Problem, samples: int) -> None:
        self.box = box
        n = len(box.p)
        self.samples = samples  # regression has two variables for each, but needs only one at a time
        self.newcomers = min(n, NEWCOMERS)
        self.most_newcomers = min(n, WHOLE) if self.samples <= WHOLE else MOST
        self.most_kept = KEPT
        self.last = np.arange(0)
        self.rounds = 0

    @property
    def is_whole(self) -> bool:
        """A block can hold every variable that matters."""
        return self.newcomers >= self.samples

    def grow(self) -> bool:
        """Take more newcomers from now on. Returns whether that was still possible."""
        before = self.newcomers
        self.newcomers = min(GROWTH * before, self.most_newcomers)
        return self.newcomers > before

    def keep_more(self) -> None:
        """Keep more of the free variables from now on."""
        self.most_kept = min(2 * self.most_kept, MOST)

    def choose(self, c: Floats, g: Floats, b: float) -> Index:
        """A variable wants to rise where g − b is positive, and to fall where it is negative."""
        if self.newcomers >= len(c):
            return ALL
        self.rounds += 1
        can_rise = c < self.box.upper
        can_fall = c > self.box.lower
        is_free = can_rise & can_fall
        kept = self.last[is_free[self.last]][-self.most_kept :]
        can_rise[kept] = can_fall[kept] = False

        is_early = len(kept) < self.most_kept
        chosen = np.zeros(len(c), bool)
        for direction, can_move in (1, can_rise), (-1, can_fall):
            candidates = can_move.nonzero()[0]
            chosen[self._pick(candidates, direction * (g[candidates] - b), is_early)] = True
        self.last = np.concatenate([kept, chosen.nonzero()[0]])
        return self.last

    def _pick(self, candidates: Ints, slopes: Floats, is_early: bool) -> Ints:
        """Fill half of the places, from the candidates for one direction."""
        places = self.newcomers // 2
        fewest = int(WORST_SHARE * places)
        violators = candidates[slopes > 0]
        if not (is_early and len(violators) > places):
            # Each violator brings a near-violator, as a possible partner.
            return _steepest(candidates, slopes, min(places, max(2 * len(violators), fewest)))
        # Early on the worst violators are alike, and one step often satisfies them all. So sample from all.
        count = places - fewest
        quantiles = (np.arange(count) + self.rounds * GOLDEN % 1) / count
        sample = violators[(quantiles * len(violators)).astype(np.intp)]
        return np.concatenate([sample, _steepest(candidates, slopes, fewest)])


def _steepest(candidates: Ints, slopes: Floats, count: int) -> Ints:
    if count >= len(candidates):
        return candidates
    return candidates[slopes.argpartition(-count)[-count:]]
