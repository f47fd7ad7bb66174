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
        return any(_is_edited(cell) for cell in cells if _is_nbgraders(cell))
    except _MALFORMED:
        return True


def is_answered_sheet(content: bytes) -> bool:
    """Whether a file of any kind is a sheet that holds work."""
    try:
        return "svmlesson" in json.loads(content)["metadata"] and holds_work(content)
    except _MALFORMED:
        return False


def _is_nbgraders(cell: Mapping[str, Any]) -> bool:
    return cell["cell_type"] == "code" and "nbgrader" in cell["metadata"]


def _is_edited(cell: Mapping[str, Any]) -> bool:
    """By nbgrader's checksum, worked out here since a student's install has no nbgrader."""
    marks, source = cell["metadata"]["nbgrader"], "".join(cell["source"])
    locked = not marks["solution"] and (marks["grade"] or marks["locked"])
    parts = [source, "code", marks["grade"], marks["solution"], locked, marks["grade_id"]]
    if marks["grade"]:
        parts.append(float(marks["points"]))
    checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
    return bool(source.strip()) and checksum.hexdigest() != marks["checksum"]
