"""Whether somebody has typed into a released sheet, by the checksums that it was released with."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


def text_checksum(cells: Sequence[Mapping[str, Any]]) -> str:
    """Covers each cell that has no checksum from nbgrader to go by."""
    text = "".join("".join(cell["source"]) for cell in cells if not _is_nbgraders(cell))
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]


def holds_work(sheet: bytes) -> bool:
    """Whether this copy of a sheet may have code or text that the release did not."""
    try:
        notebook = json.loads(sheet)
        cells = notebook["cells"]
        if notebook["metadata"]["svmlesson"]["text"] != text_checksum(cells):
            return True
        return any(is_edited(cell) for cell in cells if _is_nbgraders(cell))
    except _MALFORMED:
        return True


def is_sheet(content: bytes) -> bool:
    """Whether a file of any kind is a sheet or a master."""
    try:
        return any("nbgrader" in cell["metadata"] for cell in json.loads(content)["cells"])
    except _MALFORMED:
        return False


def is_answered_sheet(content: bytes) -> bool:
    """Whether a file of any kind is a master, or a sheet that holds work."""
    return is_sheet(content) and holds_work(content)


def _is_nbgraders(cell: Mapping[str, Any]) -> bool:
    return cell["cell_type"] == "code" and "nbgrader" in cell["metadata"]


def is_edited(cell: Mapping[str, Any]) -> bool:
    """By nbgrader's checksum, worked out here since a student's install has no nbgrader."""
    marks, source = cell["metadata"]["nbgrader"], "".join(cell["source"])
    grade, solution = marks.get("grade", False), marks.get("solution", False)
    locked = not solution and (grade or marks.get("locked", False))
    parts = [source, "code", grade, solution, locked, marks.get("grade_id")]
    if grade:
        parts.append(float(marks.get("points", 0)))
    checksum = hashlib.md5("".join(map(str, parts)).encode(errors="replace"), usedforsecurity=False)
    return bool(source.strip()) and checksum.hexdigest() != marks["checksum"]
