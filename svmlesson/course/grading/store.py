"""Automatic marks kept on disk as they are made, so that a rerun grades only what changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from svmlesson.course.files import write_whole
from svmlesson.course.grading.marking import Marks
from svmlesson.course.grading.runner import Limits
from svmlesson.course.sheets.notebook import Cell


class Store:
    """One file for each notebook marked, named by a digest of the release, tests and answers that ran."""

    def __init__(self, folder: Path, limits: Limits, release: str = "") -> None:
        self._folder = folder
        self._limits = asdict(limits)
        self._release = release or version("svmlesson")

    def get(self, cells: Sequence[Cell]) -> Marks | None:
        """Earlier marks for these cells, unless they ran into a limit that has changed since."""
        try:
            found = json.loads(self._path(cells).read_bytes())
        except (FileNotFoundError, ValueError):  # a damaged record is only worked out again
            return None
        if found["incidents"] and found["limits"] != self._limits:
            return None
        return Marks(found["failures"], found["incidents"])

    def put(self, cells: Sequence[Cell], marks: Marks) -> None:
        """Keep the marks for these cells."""
        write_whole(self._path(cells), json.dumps({**asdict(marks), "limits": self._limits}).encode())

    def _path(self, cells: Sequence[Cell]) -> Path:
        code = json.dumps([self._release, *((cell.role, cell.name, cell.source) for cell in cells)])
        return self._folder / f"{hashlib.sha256(code.encode()).hexdigest()}.json"
