"""A progress bar that appears only if a fit takes a while, and through which a fit is cancelled."""

import threading
import time
from concurrent.futures import CancelledError
from typing import Any

from svmlesson._internal.bars import progress_bar

PATIENCE = 2.5  # seconds before the bar appears
LONGEST_SILENCE = 0.4  # seconds; a longer wait between two reports may be Numba compiling, and does not count


class Progress:
    """Shared by the problems of one fit. Once it is closed, any that are still running stop."""

    def __init__(self, problems: int = 1) -> None:
        self.problems = problems
        self.solved = 0
        self.started = self.reported = time.monotonic()
        self.waited = 0.0
        self.bar: Any = None
        self.closed = False
        self.lock = threading.Lock()

    def close(self) -> None:
        """End the fit."""
        with self.lock:
            self.closed = True
            if self.bar is not None:
                self.bar.close()

    def report(self, steps: int, gap: float) -> None:
        """Called many times a second by each running problem."""
        with self.lock:
            if self.closed:
                raise CancelledError
            now = time.monotonic()
            self.waited += min(now - self.reported, LONGEST_SILENCE)
            self.reported = now
            if self.waited < PATIENCE:
                return
            count = f"{self.solved} of {self.problems} problems solved, " if self.problems > 1 else ""
            status = f"{now - self.started:.0f} s, {count}{steps:,} steps, duality gap {gap:.1e}"
            if self.bar is None:
                self.bar = progress_bar(
                    desc=status, bar_format="Training: {desc}", mininterval=0.2, miniters=0, leave=False
                )
            self.bar.desc = status
            self.bar.update(0)
