"""Checks on the numbers that users pass as parameters."""

import math
from numbers import Real

import numpy as np


def check_positive(name: str, value: object, *, zero: bool = False, infinite: bool = False) -> None:
    """Refuse a parameter that is not a positive number. Zero and infinity pass only where allowed."""
    if isinstance(value, float | Real) and not isinstance(value, bool):
        number = float(value)
        large_enough = number > 0 or (zero and number == 0)
        if large_enough and (infinite or number < math.inf):
            return
    kind = "a number" if infinite else "a finite number"
    bound = "of 0 or more" if zero else "above 0"
    raise ValueError(f"{name} must be {kind} {bound}, not {value!r}.")


def check_finite_number(name: str, value: object) -> None:
    """Refuse a parameter that is not a finite number."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")


def check_whole(name: str, value: object, least: int = 1) -> None:
    """Refuse a parameter that is not a whole number of at least `least`."""
    if not isinstance(value, int | np.integer) or isinstance(value, bool) or value < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {value!r}.")
