"""Voilà, changed to run the notebook once: every load of the page joins the same kernel."""

import logging
import os
import secrets
import signal
import sys
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from tornado import httpserver, ioloop, web
from voila.app import Voila
from voila.utils import get_page_config

from svmlesson._internal.bars import progress_bar
from svmlesson.course.browser import open_in_browser
from svmlesson.course.errors import CommandError
from svmlesson.course.loopback import bind
from svmlesson.course.refresh import KERNEL
from svmlesson.course.slides import deck

# Of Voilà's addresses, these would run the notebook again, end the kernel or hand out the user's files.
UNWANTED = ("/(.*)", "/voila/api/shutdown/(.*)", "/voila/files/(.*)")
# Any other JupyterLab extension that is installed would only slow the page down.
EXTENSIONS = ["anywidget", "@voila-dashboards/widgets-manager8", "@jupyter-widgets/jupyterlab-manager"]


class Page(JupyterHandler):
    """The slides, for whoever has the token."""

    @web.authenticated
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish(self.settings["slides"])


class Leaving(web.RequestHandler):
    """A page that closes asks for its kernel to be shut down. Ours stays, for the next load."""

    def post(self) -> None:
        self.set_status(204)


class Presenter(Voila):
    """Serves one notebook's slides. `start` calls `init_handlers`, then `listen`."""

    notebook: NotebookNode

    def init_handlers(self) -> list[Any]:
        kept = [handler for handler in super().init_handlers() if handler[0] not in UNWANTED]
        return [("/", Page), ("/voila/api/shutdown/.*", Leaving), *kept]

    def listen(self) -> None:
        loop = ioloop.IOLoop.current()
        try:
            sockets, address = bind(self.port)  # first, so that a port in use is reported before the wait
            loop.run_sync(self._run_lesson)
            httpserver.HTTPServer(self.app).add_sockets(sockets)
            address += f"?token={self.token}"
            print(f"The slides are at {address}\nPress ? there for the keys, and Ctrl-C here to stop.")
            sys.stdout.flush()
            if self.open_browser:
                open_in_browser(address)
            loop.start()
        finally:
            self.stop()

    async def _run_lesson(self) -> None:
        path = Path(self.notebook_path)
        quiet = os.environ | {"TQDM_DISABLE": "1"}  # a slow fit's progress bar would stay on its slide
        self.kernel_manager.transport_encryption = "auto"  # the token does not guard the kernel's own ports
        kernel_id = await self.kernel_manager.start_kernel(kernel_name=KERNEL["name"], path="", env=quiet)
        client = NotebookClient(
            self.notebook,
            km=self.kernel_manager.get_kernel(kernel_id),
            store_widget_state=False,
            coalesce_streams=True,
        )
        await client.async_start_new_kernel_client()
        code = [(index, cell) for index, cell in enumerate(self.notebook.cells) if cell.cell_type == "code"]
        try:
            for index, cell in progress_bar(code, desc=f"Running {path.name}", unit="cell"):
                await client.async_execute_cell(cell, index)
        except (CellExecutionError, DeadKernelError) as error:
            raise CommandError(
                f"cell {index + 1} of {path} fails. Mend it in JupyterLab.\n{error}"
            ) from error
        finally:
            if client.kc:
                client.kc.stop_channels()
        config = get_page_config("/", self.app.settings, self.log, self.voila_configuration)
        config.update(kernelId=kernel_id, jupyterLabTheme="JupyterLab Light")
        self.app.settings["slides"] = deck.page(self.notebook, path, config)


def serve(notebook: NotebookNode, path: Path, port: int, open_browser: bool) -> None:
    """Run the notebook in the folder of `path`, then serve its slides until interrupted."""
    presenter = Presenter(
        notebook_path=str(path),
        port=port,
        open_browser=open_browser,
        token=secrets.token_hex(24),
        config_file_paths=[],  # the user's settings are for their dashboards
        tornado_settings={"allow_remote_access": False},
        log_level=logging.ERROR,
    )
    presenter.notebook = notebook
    presenter.initialize([])
    presenter.voila_configuration.extension_allowlist = EXTENSIONS
    logging.getLogger("tornado").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the kernel ends with us
    presenter.start()
