"""The cell at a sheet's foot, which tests every task in the running kernel.

The cell carries the tests: a kernel cannot read its notebook, and the installed sheet may be another edition.
"""

import base64
import json

from IPython import get_ipython
from IPython.utils.capture import capture_output

from svmlesson.course.grading.marking import BLANK
from svmlesson.course.grading.shell import describe, run_test
from svmlesson.course.report import report_tasks
from svmlesson.course.sheets.sheet import Sheet

CELL_ID = "check-sheet"
_CELL = """\
# Run this cell to check the whole sheet.
from svmlesson.course.selfcheck import check_sheet

check_sheet("{tests}")  # fmt: skip  # noqa: E501"""


def cell_source(sheet: Sheet) -> str:
    """The cell's code, with the visible tests. Base64 keeps their hints out of sight where nothing folds."""
    tests = {name: [task.heading, task.visible] for name, task in sheet.tasks.items()}
    return _CELL.format(tests=base64.b64encode(json.dumps(tests).encode()).decode())


def check_sheet(tests: str) -> None:
    """Print which tasks pass, with the answers as they were last run."""
    shell = get_ipython()
    if not hasattr(shell, "kernel"):  # `check` or `grade` is running the notebook, and has its own tests
        return
    titles, failures = {}, {}
    for task, (title, source) in json.loads(base64.b64decode(tests)).items():
        titles[task] = title
        with capture_output():
            ending, message = describe(run_test(shell.transform_cell(source), dict(shell.user_ns)))
        if ending == "blank":
            failures[task] = BLANK
        elif ending == "undefined":
            failures[task] = f"Not answered yet, or a cell that it needs has not been run ({message})."
        elif ending != "passed":
            failures[task] = message or "Out of memory."
    report_tasks(titles, failures)
