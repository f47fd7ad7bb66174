"""Options that several commands share."""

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
        ("--timeout", Limits.seconds, "SECONDS", "of processor time for each cell"),
        ("--memory", Limits.megabytes, "MB", "for each notebook"),
    ):
        parser.add_argument(
            flag, type=positive, default=default, metavar=unit, help=f"{each} (default: {default:g})"
        )


def add_server(parser: ArgumentParser) -> None:
    """Add --no-browser and --port."""
    parser.add_argument("--no-browser", action="store_true", help="print the address; open no browser")
    parser.add_argument("--port", type=int, default=0, help="the port to listen on (default: any free one)")


def limits_from(arguments: Namespace) -> Limits:
    """The limits that `add_limits` asked for."""
    return Limits(arguments.timeout, math.ceil(arguments.memory))
