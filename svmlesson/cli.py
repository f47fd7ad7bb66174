"""The `svmlesson` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from svmlesson import __version__
from svmlesson.course import workspace
from svmlesson.course.errors import CommandError
from svmlesson.course.extras import require_extra

COMMANDS = {
    "lab": "open the lessons in JupyterLab",
    "present": "open a lesson as slides",
    "check": "check your answers to an exercise sheet",
    "release": "generate the students' sheets from the solutions",
    "grade": "grade a folder or zip of submissions",
    "mark": "mark the written answers of a graded class",
    "gradebook": "join the grades of a term",
    "site": "build the lessons, sheets and manual as a static site",
    "colab": "write lessons and sheets that open in Google Colab",
    "reuters": "rerun the three Reuters studies",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe or a file would get the code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = _parse(sys.argv[1:] if argv is None else argv)
        return int(arguments.run(arguments))
    except CommandError as error:
        print(f"svmlesson: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="svmlesson", description="A course on SVMs and kernel methods.")
    parser.add_argument("--version", action="version", version=f"svmlesson {_version()}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:  # import only the command that is asked for
            require_extra(name)
            module = import_module(f"svmlesson.course.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _version() -> str:
    if workspace.is_clone(workspace.material()):  # what pip recorded is out of date after a pull
        return f"{__version__} (a clone)"
    return metadata.version("svmlesson")
