"""A cache of kernel rows. When it is full, the least recently used are dropped."""

import numpy as np

from svmlesson._internal.arrays import Ints


class RowCache:
    """Room for `capacity` rows of an n × n matrix."""

    def __init__(self, n: int, size_in_bytes: float, dtype: np.dtype) -> None:
        affordable = int(size_in_bytes / (n * dtype.itemsize))
        self.capacity = min(max(affordable, 2), n)  # a step needs two rows
        self.stored = np.empty((self.capacity, n), dtype)  # pages cost nothing until a row is written to them
        self.slot_of_row = np.full(n + 1, -1)
        self.row_in_slot = np.full(self.capacity, n)  # row n stands for an empty slot
        self.last_used = np.arange(-self.capacity, 0)
        self.clock = 0

    def reserve(self, rows: Ints) -> tuple[Ints, Ints]:
        """A slot for each row, and the places in `rows` of those that the caller must now fill in."""
        self.clock += 1
        slots = self.slot_of_row[rows]
        self.last_used[slots[slots >= 0]] = self.clock
        missing = np.flatnonzero(slots < 0)
        if len(missing):
            freed = np.sort(np.argpartition(self.last_used, len(missing) - 1)[: len(missing)])
            self.slot_of_row[self.row_in_slot[freed]] = -1
            self.row_in_slot[freed] = rows[missing]
            self.last_used[freed] = self.clock
            slots[missing] = self.slot_of_row[rows[missing]] = freed
        return slots, missing
