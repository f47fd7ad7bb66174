"""Real Jupyter on loopback, in real Chromium. The browser tests and the explorer's benchmark share it."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 120
"""Seconds to wait for anything, which must cover the solver's first compilation."""
SETTINGS = {
    "ServerApp": {"ip": "127.0.0.1"},
    "LabApp": {"expose_app_in_browser": True, "extension_manager": "readonly"},
}


class Lab:
    """A browser page, and the server that it is signed in to."""

    def __init__(self, page: Page, url: str, folder: Path) -> None:
        self.page, self.url, self.folder = page, url, folder

    def run(self, *cells: str) -> Page:
        """Open a new notebook of these cells, and run them all."""
        name = f"{len(list(self.folder.glob('*.ipynb')))}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self.open(name)
        self.run_all()
        return self.page

    def open(self, name: str) -> Page:
        """Open a notebook of the folder, and wait for its kernel."""
        self.page.goto(f"{self.url}doc/tree/{name}")
        self.page.wait_for_function(
            "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        return self.page

    def run_all(self) -> None:
        """Start running the open notebook."""
        self.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


class ClassicNotebook(Lab):
    """The same in Notebook 6, where ipywidgets 7 runs."""

    def open(self, name: str) -> Page:
        self.page.goto(f"{self.url}notebooks/{name}")
        self.page.wait_for_function("() => window.Jupyter?.notebook?.kernel?.widget_manager")
        self.page.wait_for_function("() => Jupyter.notebook.kernel.is_connected()")
        # Until the manager has asked the kernel for its widgets, it discards those that it shows.
        self.page.evaluate("Jupyter.notebook.kernel.widget_manager._loadFromKernel()")
        return self.page

    def run_all(self) -> None:
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")


@contextmanager
def jupyterlab(scale: float = 1, python: str = sys.executable) -> Iterator[Lab]:
    """`svmlesson lab`, in a new workspace."""
    with _session(Lab, [python, "-m", "svmlesson", "lab", "."], scale) as lab:
        yield lab


@contextmanager
def classic_notebook(python: str) -> Iterator[Lab]:
    """The classic server of another environment, in an empty folder."""
    with _session(ClassicNotebook, [python, "-m", "notebook", "--allow-root"], 1) as lab:
        yield lab


@contextmanager
def _session(kind: type[Lab], command: list[str], scale: float) -> Iterator[Lab]:
    """Start a server in a temporary folder, with none of the user's settings, and stop it afterwards."""
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        home, token = Path(temporary), secrets.token_hex()
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        environment = os.environ | {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
        (home / "JUPYTER_CONFIG_DIR").mkdir()
        (home / "JUPYTER_CONFIG_DIR/jupyter_server_config.json").write_text(json.dumps(SETTINGS))
        with socket.create_server(("127.0.0.1", 0)) as probe:  # the classic server cannot take port 0
            command = [*command, "--no-browser", f"--port={probe.getsockname()[1]}"]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
        try:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=scale)
            page.set_default_timeout(1000 * PATIENCE)
            page.on("dialog", lambda dialog: dialog.accept())  # leaving an unsaved notebook
            url = _address(server, home)
            page.request.get(f"{url}?token={token}", max_retries=5)  # signs in, by a cookie
            yield kind(page, url, home)
        finally:
            server.terminate()
            server.wait(PATIENCE)


def _address(server: subprocess.Popen[bytes], home: Path) -> str:
    """Where the server listens, once it is ready."""
    deadline = time.monotonic() + PATIENCE
    while not (record := "".join(path.read_text() for path in home.glob("*/*server-*.json"))):
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Jupyter did not start:\n{(home / 'log').read_text()}")
        time.sleep(0.1)
    return json.loads(record)["url"]
