"""A progress bar that suits where it is shown: a notebook, a terminal or a log."""

import math
import sys
from contextlib import nullcontext
from functools import cache
from typing import Any

LOG_SECONDS = 30  # between two entries, where nothing can be written over


def progress_bar(*arguments: Any, **options: Any) -> Any:
    """A tqdm bar, given tqdm's arguments. Only one thread at a time may use it."""
    if type(sys.stdout).__module__.startswith("ipykernel"):  # a notebook shows stderr as an error
        options |= {"file": sys.stdout, "leave": False}
    elif not sys.stderr.isatty():
        options |= {"mininterval": LOG_SECONDS, "maxinterval": math.inf, "leave": True}
    return _bar_class()(*arguments, **options)


class _NoLock(nullcontext[None]):
    """tqdm's own lock stays held if Ctrl-C lands in a redraw, and other threads then wait for ever."""

    def acquire(self) -> None:
        pass

    release = acquire


@cache
def _bar_class() -> Any:
    from tqdm import tqdm  # most fits end before they need one

    return type("Bar", (tqdm,), {"_lock": _NoLock(), "monitor_interval": 0})
