"""Run lessons and store their outputs: ``python -m svmlesson.course.refresh [NOTEBOOK ...]``.

Whatever differs from one run to the next is left out, so a lesson whose outputs have not changed stays the
same byte for byte.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from svmlesson._internal.mime import WIDGET_VIEW
from svmlesson.course.files import write_whole

CELL_SECONDS = 180
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def refresh(path: Path) -> bool:
    """Run a notebook, store its outputs and return whether it changed. A failure leaves it as it was."""
    before = path.read_bytes()
    notebook = nbformat.reads(before.decode("utf-8"), as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    # Whether a progress bar appears depends on the machine's speed.
    client.execute(cwd=str(path.parent), env=os.environ | {"TQDM_DISABLE": "1"})
    _drop_what_varies(notebook)
    after = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if after == before:
        return False
    if path.read_bytes() != before:
        raise OSError("it was edited while it ran, so it is left as it is. Refresh it again.")
    write_whole(path, after)
    return True


def _drop_what_varies(notebook: NotebookNode) -> None:
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(
        kernelspec=KERNEL, language_info={"name": "python", "pygments_lexer": "ipython3"}
    )
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    for number, view in enumerate(data[WIDGET_VIEW] for data in shown if WIDGET_VIEW in data):
        view["model_id"] = f"{number:032x}"


def main(argv: Sequence[str] | None = None) -> int:
    """Refresh each notebook, going on past any that fails, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="python -m svmlesson.course.refresh", description="Run notebooks and store their outputs."
    )
    parser.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: notebooks/*.ipynb"
    )
    paths = parser.parse_args(argv).notebooks or sorted(Path("notebooks").glob("*.ipynb"))
    if not paths:
        parser.error("there is no notebooks/*.ipynb here. Run from the project's root, or name a notebook.")
    status = 0
    for path in paths:
        try:
            print(f"{path}: {'updated' if refresh(path) else 'unchanged'}", flush=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError, OSError, ValueError) as error:
            print(f"{path}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
