"""A notebook in nbgrader's format, reduced to what grading needs."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from svmlesson.course.sheets.work import is_edited

# The version of `metadata.svmlesson` in a released sheet. Later releases must still read this one.
FORMAT = 1

Role = Literal["given", "answer", "test", "extra"]

_HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)
FOOT_ID = "check-sheet"  # of the cell that checks the whole sheet
HEADING = re.compile(r"^#{1,3} +(.+)", re.MULTILINE)


class Unreadable(Exception):
    """A file that cannot be graded. The message says why."""


@dataclass(frozen=True)
class Cell:
    """A code cell. `name` is nbgrader's ID for it, and `heading` the last one above it."""

    role: Role
    name: str
    source: str
    points: float = 0.0
    heading: str = ""
    edited: bool = field(default=False, compare=False)  # since it was released

    @property
    def is_blank(self) -> bool:
        """Whether the line that stands for an answer is still there, with nothing written in front of it."""
        code = "\n".join(line for line in self.source.splitlines() if not line.lstrip().startswith("#"))
        before, stub, _ = code.partition("raise NotImplementedError()")
        return bool(stub) and (
            not self.edited or not before.strip() or before.rstrip().endswith((":", '"""'))
        )

    @property
    def visible(self) -> str:
        """The source without its hidden tests."""
        return _HIDDEN.sub("", self.source).strip()


@dataclass(frozen=True)
class Notebook:
    """The code cells, and the sheet's number, tasks and written questions as stamped at release."""

    cells: tuple[Cell, ...]
    sheet: str | None = None
    tasks: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


def read_notebook(content: bytes) -> Notebook:
    """Parse a notebook, forgiving whatever does not touch its code."""
    if not content.strip():
        raise Unreadable("the file is empty")
    try:
        document = json.loads(content)
        stamp = document.get("metadata", {}).get("svmlesson", {})
        if stamp.get("format", FORMAT) > FORMAT:
            raise Unreadable("the sheet comes from a newer svmlesson, so upgrade this one")
        cells, heading = [], ""
        for cell in document["cells"]:
            marks = marks_of(cell)
            # An automatic task's answer or test is code, even if a stray key has made it Markdown.
            if cell["cell_type"] == "code" or bool(marks.get("solution")) != bool(marks.get("grade")):
                cells.append(_code_cell(cell, heading))
            elif not marks.get("solution") and (headings := HEADING.findall(source_of(cell))):
                heading = headings[-1]
        sheet = str(stamp["sheet"])[:20] if "sheet" in stamp else None
        tasks, questions = (tuple(map(str, stamp.get(kind, ()))) for kind in ("tasks", "questions"))
        return Notebook(tuple(cells), sheet, tasks, questions)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable("the file is damaged or is not a Jupyter notebook") from None


def marks_of(cell: Mapping[str, Any]) -> dict[str, Any]:
    """nbgrader's metadata."""
    return cell.get("metadata", {}).get("nbgrader") or {}


def name_of(cell: Mapping[str, Any]) -> str:
    """nbgrader's ID, or else Jupyter's."""
    return str(marks_of(cell).get("grade_id") or cell.get("id", ""))


def source_of(cell: Mapping[str, Any]) -> str:
    """The text, with one kind of line end."""
    return "".join(cell.get("source", "")).replace("\r\n", "\n")


def _code_cell(cell: Mapping[str, Any], heading: str) -> Cell:
    marks = marks_of(cell)
    roles: dict[str, Role] = {"solution": "answer", "grade": "test", "locked": "given"}
    role = next((role for mark, role in roles.items() if marks.get(mark)), None)
    edited = "checksum" in marks and is_edited(cell)
    return Cell(
        role or "extra", name_of(cell), source_of(cell), float(marks.get("points") or 0), heading, edited
    )
