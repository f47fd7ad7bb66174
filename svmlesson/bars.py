"""A progress bar that suits where it is shown: a notebook, a terminal or a log."""

import math
import sys
from typing import Any

LOG_SECONDS = 30  # between two entries, where nothing can be written over


def progress_bar(*arguments: Any, **options: Any) -> Any:
    """A tqdm bar, given tqdm's arguments."""
    from tqdm import tqdm  # most fits end before they need one

    if type(sys.stdout).__module__.startswith("ipykernel"):  # a notebook shows stderr as an error
        options |= {"file": sys.stdout, "leave": False}
    elif not sys.stderr.isatty():
        options |= {"mininterval": LOG_SECONDS, "maxinterval": math.inf, "leave": True}
    return tqdm(*arguments, **options)
