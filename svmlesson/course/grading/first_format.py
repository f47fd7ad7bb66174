"""The class of a folder in format 1, which is recorded only in its tables."""

import math
from pathlib import Path
from typing import NamedTuple

from svmlesson.course.grading.spreadsheets import Table, as_number, as_typed, read_table
from svmlesson.course.grading.students import Student

COLUMNS = ["student", "sheet", "score", "max_score", "status"]


class FirstRow(NamedTuple):
    student: Student
    status: str
    score: float | None
    points: dict[str, float]


class FirstTables(NamedTuple):
    rows: list[FirstRow]
    max_score: float = 0
    assignment: str = ""
    were_edited: bool = False


def read_first_tables(out: Path) -> FirstTables:
    """The students of grades.csv, with the IDs that the import files give them."""
    if not (grades := _table(out / "grades.csv", "max_score")):
        return FirstTables([])
    canvas, moodle = _table(out / "canvas.csv", "sis user id"), _table(out / "moodle.csv", "identifier")
    known = [Student(row["student"], "canvas", row["id"]) for row in _rows(canvas) if row["id"]]
    known += [Student(row["full name"], "moodle", row["identifier"].split()[-1]) for row in _rows(moodle)]
    by_label = {label: student for student in known for label in (student.name, student.key)}
    tasks = [as_typed(title) for title in grades.rows[grades.header][len(COLUMNS) :]]
    rows, max_score = [], 0.0
    for row in _rows(grades):
        points = {task: as_number(row[task.casefold()]) or 0.0 for task in tasks}
        score = as_number(row["score"])
        student = by_label.get(row["student"], Student(row["student"]))
        rows.append(FirstRow(student, row["status"], score, {} if score is None else points))
        max_score = as_number(row["max_score"]) or max_score
    scores = sorted(row.score for row in rows if row.score is not None)
    adds_up = all(row.score is None or math.isclose(row.score, sum(row.points.values())) for row in rows)
    if not canvas:
        return FirstTables(rows, max_score, "", not adds_up)
    imported = sorted(as_number(row[canvas.titles[-1]]) or 0 for row in _rows(canvas)[1:])
    return FirstTables(
        rows, max_score, as_typed(canvas.rows[canvas.header][-1]), not adds_up or scores != imported
    )


def _table(path: Path, title: str) -> Table | None:
    return read_table(path, lambda titles: title in titles) if path.exists() else None


def _rows(table: Table | None) -> list[dict[str, str]]:
    return [row for _, row in table.records()] if table else []
