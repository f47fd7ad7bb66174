"""`svmlesson present`: open a lesson as slides."""

import argparse
from pathlib import Path

import nbformat

from svmlesson.course import workspace
from svmlesson.course.commands.options import add_server
from svmlesson.course.copies import Copies
from svmlesson.course.errors import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("lesson", metavar="LESSON", help="a lesson's number, as in 03, or a notebook's path")
    add_server(parser)


def run(arguments: argparse.Namespace) -> int:
    """Run the lesson once, and serve its slides until the user stops the command."""
    path = find(arguments.lesson)
    try:
        notebook = nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CommandError(f"cannot read {path} as a notebook. Open it in JupyterLab to see why.") from error

    from svmlesson.course.slides.server import serve  # slow to import, and a wrong name should not wait

    serve(notebook, path, port=arguments.port, open_browser=not arguments.no_browser)
    return 0


def find(name: str) -> Path:
    """The notebook that `name` means. The workspace's copy of a lesson is taken if it was changed."""
    if name.endswith(".ipynb") and (path := Path(name).expanduser()).is_file():
        return path.resolve()
    lessons = workspace.lessons()
    for lesson in lessons:
        if name.zfill(2) in (lesson.name[:2], lesson.stem, lesson.name):
            own = workspace.default_folder()
            return (own if Copies(own).holds_changes(lesson) else workspace.material()) / lesson
    listing = "\n".join(f"  {lesson.stem[:2]}  {lesson.stem[3:].replace('_', ' ')}" for lesson in lessons)
    raise CommandError(f"there is no lesson {name!r}. Give a notebook's path, or one of these:\n{listing}")
