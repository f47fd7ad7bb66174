"""The working set: which variables make up the next block."""

import numpy as np

from svmlesson._internal.arrays import ALL, Floats, Index, Ints
from svmlesson._internal.compiling import compiled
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
        lower, upper = self.box.lower, self.box.upper
        last = self.last
        is_free = (lower[last] < c[last]) & (c[last] < upper[last])
        kept = last[is_free][-self.most_kept :]

        is_kept = np.zeros(len(c), bool)
        is_kept[kept] = True
        is_early = len(kept) < self.most_kept
        chosen = np.zeros(len(c), bool)
        for direction, wall in (1.0, upper), (-1.0, lower):
            chosen[self._pick(*_candidates(c, g, b, direction, wall, is_kept), is_early)] = True
        self.last = np.concatenate([kept, chosen.nonzero()[0]])
        chosen[kept] = True
        return chosen.nonzero()[0]  # in order, their entries of K are quicker to read

    def _pick(self, candidates: Ints, slopes: Floats, violators: Ints, is_early: bool) -> Ints:
        """Fill half of the places, from the candidates for one direction."""
        places = self.newcomers // 2
        fewest = int(WORST_SHARE * places)
        if not (is_early and len(violators) > places):
            # Each violator brings a near-violator, as a possible partner.
            return _steepest(candidates, slopes, min(places, max(2 * len(violators), fewest)))
        # Early on the worst violators are alike, and one step often satisfies them all. So sample from all.
        count = places - fewest
        quantiles = (np.arange(count) + self.rounds * GOLDEN % 1) / count
        sample = violators[(quantiles * len(violators)).astype(np.intp)]
        return np.concatenate([sample, _steepest(candidates, slopes, fewest)])


@compiled
def _candidates(
    c: Floats, g: Floats, b: float, direction: float, wall: Floats, is_kept: np.ndarray
) -> tuple[Ints, Floats, Ints]:
    """The variables that can move towards this wall, their slopes, and those whose slope is positive."""
    candidates = np.empty(len(c), np.intp)
    slopes = np.empty(len(c))
    violators = np.empty(len(c), np.intp)
    count = violating = 0
    for k in range(len(c)):
        # Always write, and advance only if it is wanted: a branch would be mispredicted half the time.
        slope = direction * (g[k] - b)
        candidates[count] = violators[violating] = k
        slopes[count] = slope
        can_move = (c[k] != wall[k]) & ~is_kept[k]
        count += can_move
        violating += can_move & (slope > 0)
    return candidates[:count], slopes[:count], violators[:violating]


def _steepest(candidates: Ints, slopes: Floats, count: int) -> Ints:
    if count >= len(candidates):
        return candidates
    return candidates[slopes.argpartition(-count)[-count:]]
