"""A class's written answers and their marks, by number and without names."""

import hashlib
from typing import Any

from svmlesson.course.desk import inert
from svmlesson.course.errors import CommandError
from svmlesson.course.grading.batch import copies_of_the_sheet, written_answers
from svmlesson.course.grading.folder import Folder
from svmlesson.course.grading.manual import ManualMarks, Mark


class Answers:
    """marks.csv is read afresh each time, since it may be edited beside the page."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._sheet = folder, folder.read_master()
        if not self._sheet.questions:
            raise CommandError(
                f"Sheet {self._sheet.number} has no written questions. To change a mark, add a row to "
                f"{folder.marks_path}."
            )
        self._marks()  # a bad row is named now
        found = [
            (entry, copies_of_the_sheet(self._sheet, folder.files(entry))[0]) for entry in folder.entries
        ]
        students = [(entry, written_answers(copies)) for entry, copies in found if copies]
        if not students:
            raise CommandError(
                f"{folder.out} holds no copy of the sheet. Grade the submissions into it first."
            )
        # Each question has an order of its own, so that nobody is always read last.
        self._piles = {
            question: sorted(students, key=lambda one: _lot(question, one[0].student.identity))
            for question in self._sheet.questions
        }

    def overview(self) -> list[dict[str, Any]]:
        """Each question, with the marks of its answers."""
        marks, questions = self._marks(), []
        for name, question in self._sheet.questions.items():
            model = (inert.code if question.is_code else inert.prose)(question.model)
            given = [marks.get(entry.student.key, name) for entry, _ in self._piles[name]]
            questions.append(
                {
                    "name": name,
                    "title": self._sheet.title(name),
                    "most": question.points,
                    "prompt": inert.prose(question.prompt),
                    "model": model if question.model else "",
                    "rubric": inert.prose(question.rubric),
                    "marks": [{"points": mark.points, "comment": mark.comment} for mark in given],
                }
            )
        return questions

    def answer(self, question: str, number: int) -> dict[str, Any]:
        """One answer, ready to show."""
        entry, written = self._piles[question][number]
        return {"html": inert.answer(written[question]), "again": entry.after_marking}

    def save(self, question: str, number: int, points: float | None, comment: str) -> None:
        """Write one mark to marks.csv."""
        entry, _ = self._piles[question][number]
        self._marks().write(entry.student.key, Mark(question, points, comment.strip()))

    def _marks(self) -> ManualMarks:
        return ManualMarks(self._folder, self._sheet)


def _lot(question: str, identity: str) -> bytes:
    return hashlib.sha256(f"{question} {identity}".encode()).digest()
