"""Packages that only some commands need, and what to type when they are missing."""

import os
import shlex
import sys
from importlib.metadata import version
from importlib.util import find_spec

from svmlesson.course import workspace
from svmlesson.course.errors import CommandError

NEEDS = {
    "mark": ("mdit_py_plugins", "sphinx-mathjax-offline"),
    "present": ("voila",),
    "release": ("nbgrader",),
    "site": ("myst_nb", "sphinx_book_theme"),
}


def require_extra(command: str) -> None:
    """Stop with what to type, unless the command's packages are installed."""
    if all(find_spec(module) for module in NEEDS.get(command, ())):
        return
    source = workspace.material()
    if workspace.is_clone(source):
        wanted = ["-c", str(source / "constraints.txt"), "-e", f"{source}[teach]"]
    else:  # with its version, so that pip adds to the installed copy and looks for no other
        wanted = [f"svmlesson[teach]=={version('svmlesson')}"]
    raise CommandError(f"`{command}` needs the instructors' packages. {_to_install(*wanted)}")


def require_widgets_for_jupyterlab() -> None:
    """Colab needs ipywidgets 7, so an install leaves that version in place. JupyterLab 4 cannot show it."""
    if version("ipywidgets").startswith("7."):
        raise CommandError(f"JupyterLab's sliders need newer widgets. {_to_install('ipywidgets>=8.1')}")


def _to_install(*wanted: str) -> str:
    words = [sys.executable, "-m", "pip", "install", *wanted]
    powershell = "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words)
    return f"To install them, type:\n{powershell if os.name == 'nt' else shlex.join(words)}"
