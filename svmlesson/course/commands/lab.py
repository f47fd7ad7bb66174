"""`svmlesson lab`: open the lessons in JupyterLab."""

import argparse
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from subprocess import DEVNULL
from typing import Any
from urllib.parse import quote, urlencode

from svmlesson.course import workspace
from svmlesson.course.browser import open_in_browser
from svmlesson.course.extras import require_widgets_for_jupyterlab
from svmlesson.course.pictures import keep_only_pictures

# Numba keeps what it compiles on disk, so the student's first fit finds it ready.
FIRST_FIT = """
import numpy as np
from svmlesson import SVC
X = np.random.default_rng(0).normal(size=(200, 2))
for kernel in ("linear", "rbf", "poly"):
    SVC(kernel=kernel).fit(X, X[:, 0] > X[:, 1] ** 2).decision_function(X)
"""
NEWS = "@jupyterlab/apputils-extension:announcements"
# What the `teach` extra adds to JupyterLab: its extensions for the page, and those for the server.
TEACHERS_PLUGINS = ("@jupyter/nbgrader", "@voila-dashboards/jupyterlab-preview")
TEACHERS_SERVICES = (
    "voila.server_extension",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="where to keep your copy of the course; a file that you have changed is never overwritten "
        f"(default: {workspace.DEFAULT_FOLDER})",
    )
    parser.add_argument("--copy-only", action="store_true", help="start no JupyterLab, as for VS Code")
    parser.add_argument("--no-browser", action="store_true", help="print the address; open no browser")
    parser.add_argument("--port", type=int, help="the port to try first (default: Jupyter's, 8888)")


def run(arguments: argparse.Namespace) -> int:
    """Fill the workspace, and serve it until the user stops JupyterLab."""
    folder = (arguments.folder or workspace.default_folder()).expanduser().resolve()
    workspace.fill(folder)
    print(f"Your lessons and sheets are in {folder}", flush=True)
    if arguments.copy_only:
        return 0
    require_widgets_for_jupyterlab()

    # JupyterLab's terminal inherits both, so `svmlesson check` works there with no environment active.
    os.chdir(folder)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])

    first_fit = [sys.executable, "-P", "-c", FIRST_FIT]
    with subprocess.Popen(first_fit, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as compiler:
        try:
            _serve(folder, arguments)
        finally:
            compiler.terminate()
    return 0


def _serve(folder: Path, arguments: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, so the compiler starts first
    from traitlets.config import Config

    for_author = workspace.is_clone(folder)
    hidden = [NEWS] if for_author else [NEWS, *TEACHERS_PLUGINS]

    def hide_plugins(handler: object, page: dict[str, Any]) -> dict[str, Any]:
        return page | {"disabledExtensions": [*page["disabledExtensions"], *hidden]}

    config = Config()
    config.ServerApp.tornado_settings = {"page_config_hook": hide_plugins}
    if not for_author:
        config.ServerApp.jpserver_extensions = dict.fromkeys(TEACHERS_SERVICES, False)
    if os.name == "posix":  # or else it may be a login shell, which resets PATH
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "/bin/sh")]}
    server = LabApp.initialize_server(argv=jupyter_options(folder, arguments), config=config)
    server.contents_manager.register_pre_save_hook(_save_figures_as_pictures)
    sign_in = urlencode({"token": server.identity_provider.token})
    server.launch_browser = lambda: open_in_browser(f"{server.connection_url}?{sign_in}")
    server.start()


def _save_figures_as_pictures(model: dict[str, Any], **_: object) -> None:
    if model.get("type") == "notebook":
        keep_only_pictures(model.get("content", {}))


def jupyter_options(folder: Path, arguments: argparse.Namespace) -> list[str]:
    """JupyterLab's command line. It leaves the token and the loopback address to Jupyter's defaults."""
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(workspace.lessons()[0].as_posix())}",
        "--ServerApp.no_browser_open_file=True",  # `open_in_browser` has its own
        "--allow-root",  # in a container there is often no other user
    ]
    if arguments.no_browser:
        options.append("--no-browser")
    if arguments.port is not None:
        options.append(f"--port={arguments.port}")
    return options
