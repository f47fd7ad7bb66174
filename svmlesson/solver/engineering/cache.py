"""A cache of kernel rows. When it is full, the least recently used are dropped."""

import numpy as np

from svmlesson._internal.arrays import Ints

NOT_CACHED = -1


class RowCache:
    """Room for `capacity` rows of an n × n matrix. A row is let in at its `admit_at`-th use."""

    def __init__(self, n: int, size_in_bytes: float, dtype: np.dtype, admit_at: float) -> None:
        self.capacity = min(int(size_in_bytes / (n * dtype.itemsize)), n)
        self.admit_at = admit_at
        self.stored = np.empty((self.capacity, n), dtype)  # pages cost nothing until a row is written to them
        self.slot_of_row = np.full(n + 1, NOT_CACHED)
        self.row_in_slot = np.full(self.capacity, n)  # row n stands for an empty slot
        self.last_used = np.arange(-self.capacity, 0)
        self.uses = np.zeros(n, np.intp)
        self.clock = 0

    def look_up(self, rows: Ints) -> tuple[Ints, np.ndarray]:
        """Each row's slot, if it has or is now given one; and whether the caller must compute it."""
        self.clock += 1
        self.uses[rows] += 1
        slots = self.slot_of_row[rows]
        is_missing = slots == NOT_CACHED
        hits = slots[~is_missing]
        self.last_used[hits] = self.clock
        admitted = np.flatnonzero(is_missing & (self.uses[rows] >= self.admit_at))[
            : self.capacity - len(hits)
        ]
        if len(admitted):
            freed = np.sort(np.argpartition(self.last_used, len(admitted) - 1)[: len(admitted)])
            self.slot_of_row[self.row_in_slot[freed]] = NOT_CACHED
            self.row_in_slot[freed] = rows[admitted]
            self.last_used[freed] = self.clock
            slots[admitted] = self.slot_of_row[rows[admitted]] = freed
        return slots, is_missing
