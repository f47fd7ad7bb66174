"""Warnings that point at the user's line, however deep in the library they arise."""

import inspect
import warnings


def warn(message: str, category: type[Warning]) -> None:
    """Like `warnings.warn`, from the nearest caller outside the library."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("svmlesson."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
