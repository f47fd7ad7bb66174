"""What `check` and `grade` share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from svmlesson.course.grading.runner import Limits


def positive(text: str) -> float:
    """An argument that is a number above zero."""
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"{text} is not a number above zero")
    return float(text)


def add_limits(parser: ArgumentParser) -> None:
    """Add --timeout and --memory."""
    for flag, default, unit, each in (
        ("--timeout", Limits.seconds, "SECONDS", "cell"),
        ("--memory", Limits.megabytes, "MB", "notebook"),
    ):
        parser.add_argument(
            flag, type=positive, default=default, metavar=unit, help=f"for each {each} (default: {default:g})"
        )


def limits_from(arguments: Namespace) -> Limits:
    """The limits that `add_limits` asked for."""
    return Limits(arguments.timeout, math.ceil(arguments.memory))
