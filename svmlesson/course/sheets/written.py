"""Questions that a person marks, which are nbgrader's manually graded cells, and the answers to them."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from svmlesson.course.sheets.notebook import FOOT_ID, HEADING, marks_of, name_of, source_of

_CORRECTION_LETTERS = 10  # a text that has grown by more has been answered in
_RUBRIC = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*\n?", re.MULTILINE)
_SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_STUB = re.compile(r"(# )?YOUR (ANSWER|CODE) HERE(\s*raise NotImplementedError\(\))?")


@dataclass(frozen=True)
class Question:
    """`prompt` and `rubric` are Markdown, and so is `model` unless `is_code`."""

    points: float
    heading: str
    prompt: str
    model: str
    rubric: str
    is_code: bool


@dataclass(frozen=True)
class Piece:
    """One cell of an answer, with its saved outputs or its pasted pictures, as the notebook has them."""

    source: str
    is_code: bool
    outputs: Any = ()
    attachments: Any = None


@dataclass(frozen=True)
class Questions:
    """A master's questions, and its `landmarks`: each cell's name or text, with its question, if any."""

    by_name: dict[str, Question] = field(default_factory=dict)
    landmarks: dict[str, str] = field(default_factory=dict)

    def answers(self, notebook: bytes) -> dict[str, list[Piece]]:
        """Each question's own cell, and the cells that the student added beside it."""
        answers: dict[str, list[Piece]] = {name: [] for name in self.by_name}
        if not answers:
            return answers
        owner = ""
        unplaced: list[Piece] = []  # text that may turn out to stand just above a question's cell
        for cell in json.loads(notebook)["cells"]:
            is_code = cell["cell_type"] == "code"
            piece = Piece(source_of(cell), is_code, cell.get("outputs", ()), cell.get("attachments"))
            landmark = self._recognise(cell)
            if landmark is None:
                (answers[owner] if owner else [] if is_code else unplaced).append(piece)
                continue
            owner = self.landmarks[landmark]
            if landmark == owner and not marks_of(cell).get("task"):
                answers[owner] += [*unplaced, piece]
            unplaced = []
        return {
            name: [one for one in own if _STUB.sub("", one.source).strip()] for name, own in answers.items()
        }

    def _recognise(self, cell: Mapping[str, Any]) -> str | None:
        """The master's text may have had a word corrected since the sheet was released."""
        name, text = _landmarks(cell)
        if found := [mark for mark in (name, text) if mark in self.landmarks]:
            return found[0]
        as_long = [mark for mark in self.landmarks if len(mark) > len(text) - _CORRECTION_LETTERS]
        return next(iter(difflib.get_close_matches(text, as_long, n=1, cutoff=0.9)), None) if text else None


def _landmarks(cell: Mapping[str, Any]) -> Iterator[str]:
    yield name_of(cell)
    yield " ".join(source_of(cell).split())


def read_questions(master: bytes) -> Questions:
    """Those of a master that `read_notebook` accepts."""
    questions = Questions(landmarks={FOOT_ID: ""})
    heading = ""
    above: Mapping[str, Any] | None = None  # the text cell before this one
    for cell in json.loads(master)["cells"]:
        marks, source, name = marks_of(cell), source_of(cell), name_of(cell)
        is_task, is_answer = marks.get("task"), marks.get("grade") and marks.get("solution")
        is_text = cell["cell_type"] != "code"
        if is_text and not is_answer:
            heading = (HEADING.findall(source) or [heading])[-1]
        by_name, by_text = _landmarks(cell)
        questions.landmarks[by_name if marks.get("grade_id") else by_text] = (
            name if is_task or is_answer else ""
        )
        if is_task or is_answer:
            text = _SOLUTION_MARKER.sub("", _RUBRIC.sub("", source)).strip()
            prompt = text if is_task else source_of(above) if above else ""
            rubric = "\n".join(_RUBRIC.findall(source))
            rubric = rubric if is_text else re.sub(r"(?m)^\s*# ?", "", rubric)
            model = "" if is_task else text
            points = float(marks.get("points") or 0)
            questions.by_name[name] = Question(points, heading, prompt, model, rubric, not is_text)
            if is_answer and above:
                questions.landmarks.update(
                    dict.fromkeys(questions.landmarks.keys() & _landmarks(above), name)
                )
        above = cell if is_text and not (is_task or is_answer) else None
    return questions
