"""marks.csv: the points and comments that a person gave."""

import re
from typing import NamedTuple

from svmlesson.course.errors import CommandError
from svmlesson.course.files import write_whole
from svmlesson.course.grading.folder import Folder
from svmlesson.course.grading.spreadsheets import (
    Table,
    as_number,
    as_text,
    csv_text,
    read_table,
    read_text,
)
from svmlesson.course.sheets.sheet import Sheet

TITLES = ["student", "task", "points", "comment"]


class Mark(NamedTuple):
    """With no `task`, the points are added to the total. With no `points`, it is only a comment."""

    task: str
    points: float | None
    comment: str


class ManualMarks:
    """The file as it is now. `by_student` goes from a student's key to their marks."""

    def __init__(self, folder: Folder, sheet: Sheet) -> None:
        self._path, self._most = folder.marks_path, sheet.points
        self._keys = _keys_by_name(folder)
        self._table = self._read()
        self._places: dict[tuple[str, str], int] = {}
        self.by_student: dict[str, list[Mark]] = {}
        faults = []
        for place, row in self._table.records():
            try:
                self._add(place, row)
            except ValueError as fault:
                faults.append(f"\n  row {place + 1} ({row['student']}, {row['task'] or 'no task'}): {fault}")
        if faults:
            raise CommandError(f"Correct {self._path}, and run again. No table has changed.{''.join(faults)}")

    def get(self, key: str, task: str) -> Mark:
        """A student's mark for one task, which may be empty."""
        return next(
            (mark for mark in self.by_student.get(key, ()) if mark.task == task), Mark(task, None, "")
        )

    def write(self, key: str, mark: Mark) -> None:
        """Set one row in the file, and keep all else that it holds. This object is then out of date."""
        table = self._table
        self._check(mark)
        points = "" if mark.points is None else f"{mark.points:g}"
        cells = {
            "student": as_text(key),
            "task": as_text(mark.task),
            "points": points.replace(".", ",") if table.separator == ";" else points,
            "comment": f"'{mark.comment}" if mark.comment.isdecimal() else as_text(mark.comment),
        }
        if (key, mark.task) not in self._places:
            table.rows.append([])
        place = self._places.get((key, mark.task), -1)
        old = [*table.rows[place], *[""] * len(table.titles)]
        table.rows[place] = [cells.get(title, cell) for title, cell in zip(table.titles, old, strict=False)]
        write_whole(self._path, csv_text(table.rows, table.separator).encode("utf-8-sig", "replace"))

    def _read(self) -> Table:
        if not self._path.exists() or not read_text(self._path).strip():
            return Table([TITLES], ",", 0, TITLES)
        if not (table := read_table(self._path, set(TITLES).issubset)):
            raise CommandError(f"{self._path} needs a row of these titles: {','.join(TITLES)}")
        return table

    def _add(self, place: int, row: dict[str, str]) -> None:
        if any(map(str.strip, self._table.rows[place][len(self._table.titles) :])):
            raise ValueError("it has more cells than titles. Put quotation marks round a cell with a comma")
        if (
            self._table.separator == ","
            and row["points"].lstrip("+-").isdecimal()
            and row["comment"].isdecimal()
        ):
            raise ValueError(
                "a decimal comma may have split the points. Write a point, or a comment in words"
            )
        key = self._key(row["student"])
        tasks = [task for task in self._most if task.casefold() == row["task"].casefold()]
        task = tasks[0] if len(tasks) == 1 else row["task"]
        mark = Mark(task, as_number(row["points"]), re.sub(r"^'(?=\d+$)", "", row["comment"]))
        if row["points"] and mark.points is None:
            raise ValueError(f"{row['points']!r} is not a number of points")
        self._check(mark)
        if task and self._places.setdefault((key, task), place) != place:
            raise ValueError(f"row {self._places[key, task] + 1} marks the same task. Keep one")
        self.by_student.setdefault(key, []).append(mark)

    def _key(self, name: str) -> str:
        keys = {name} if name in self._keys.get(_plain(name), ()) else self._keys.get(_plain(name), set())
        if len(keys) > 1:
            raise ValueError(f"that could be {' or '.join(sorted(keys))}. Write one of those")
        if not keys:
            raise ValueError("there is no such student. Copy the name from grades.csv")
        return next(iter(keys))

    def _check(self, mark: Mark) -> None:
        if mark.task and mark.task not in self._most:
            raise ValueError(f"there is no such task. The tasks are {', '.join(self._most)}")
        if mark.task and mark.points is not None and not 0 <= mark.points <= self._most[mark.task]:
            raise ValueError(
                f"the task's points go from 0 to {self._most[mark.task]:g}. For a bonus, leave the task empty"
            )


def _plain(name: str) -> str:
    """A spreadsheet drops the leading zeros of an ID."""
    return " ".join(name.split()).casefold().lstrip("0")


def _keys_by_name(folder: Folder) -> dict[str, set[str]]:
    present = [entry.student for entry in folder.entries]
    former = {entry.student: entry.former_keys for entry in folder.entries}
    keys: dict[str, set[str]] = {}
    for student in present + folder.roster.absent(present):
        for name in filter(
            None, [student.key, student.name, student.id, student.login, *former.get(student, [])]
        ):
            keys.setdefault(_plain(name), set()).add(student.key)
    return keys
