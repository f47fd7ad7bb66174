"""`svmlesson mark`: mark a class's written answers in the browser."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmlesson.course.commands import grade
from svmlesson.course.commands.options import add_server
from svmlesson.course.desk.answers import Answers
from svmlesson.course.desk.server import serve
from svmlesson.course.grading.folder import graded_folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of `svmlesson grade`")
    add_server(parser)


def run(arguments: Namespace) -> int:
    """Serve the page until the user stops it, then bring the tables and the feedback up to date."""
    serve(Answers(graded_folder(arguments.folder)), arguments.port, open_browser=not arguments.no_browser)
    parser = ArgumentParser()
    grade.add_arguments(parser)
    return grade.run(parser.parse_args([f"--out={arguments.folder}"]))
