"""Grade a whole class: choose each student's notebook, and mark several at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from queue import LifoQueue

from svmlesson.bars import progress_bar
from svmlesson.course.errors import CommandError
from svmlesson.course.grading.marking import Marks, OutOfTime, mark
from svmlesson.course.grading.runner import Limits, Runner, make_runner
from svmlesson.course.grading.sandbox import Sandbox
from svmlesson.course.grading.store import Store
from svmlesson.course.grading.submissions import Student, Submission
from svmlesson.course.sheets.joining import join
from svmlesson.course.sheets.notebook import Cell, Unreadable, read_notebook
from svmlesson.course.sheets.sheet import Sheet

MAX_VERSIONS = 3

Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Grade:
    """One student's result. `marks` is None unless `status` is "graded"."""

    student: Student
    label: str
    status: str
    marks: Marks | None = None
    points: dict[str, float] = field(default_factory=dict)
    cells: Cells = ()
    notes: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        """The points of all tasks."""
        return sum(self.points.values())


@dataclass(frozen=True)
class Batch:
    """The grading of one sheet."""

    sheet: Sheet
    store: Store
    limits: Limits
    sandbox: Sandbox | None
    jobs: int

    def grade(self, submissions: Sequence[Submission]) -> tuple[list[Grade], int]:
        """Every student's grade, and the number of notebooks that had to be run."""
        found = [self._notebooks(submission) for submission in submissions]
        stored = {cells: self.store.get(cells) for versions, _ in found for cells in versions}
        results: dict[Cells, Marks | str] = {cells: marks for cells, marks in stored.items() if marks}
        if waiting := [cells for cells in stored if cells not in results]:
            results |= self._mark_all(waiting)
        pairs = zip(submissions, found, strict=True)
        return [self._best(submission, *notebooks, results) for submission, notebooks in pairs], len(waiting)

    def _notebooks(self, submission: Submission) -> tuple[dict[Cells, str], list[str]]:
        """The distinct copies of the sheet with their file names, and what is wrong with the other files."""
        notebooks = [file for file in submission.files if ".ipynb" in file.parts[-1].lower()]
        if not notebooks:
            names = ", ".join(file.parts[-1] for file in submission.files[:3])
            return {}, [f"no notebook: found {names or 'an empty folder'}"]
        versions: dict[Cells, str] = {}
        problems = []
        for file in notebooks:
            try:
                versions.setdefault(tuple(join(self.sheet, read_notebook(file.read()))), file.parts[-1])
            except Unreadable as error:
                problems.append(f"{error} ({file.parts[-1]})")
            if len(versions) > MAX_VERSIONS:
                return {}, [f"more than {MAX_VERSIONS} different copies of the sheet: keep one"]
        return versions, problems

    def _best(
        self,
        submission: Submission,
        versions: dict[Cells, str],
        problems: list[str],
        results: dict[Cells, Marks | str],
    ) -> Grade:
        grades = []
        for cells, name in versions.items():
            if isinstance(marks := results[cells], str):
                problems = [*problems, f"{marks} ({name})"]
            else:
                points = marks.points(self.sheet)
                grades.append(Grade(submission.student, submission.label, "graded", marks, points, cells))
        if not grades:
            return Grade(submission.student, submission.label, "; ".join(problems[:3]))
        best = max(grades, key=lambda grade: grade.score)
        notes = [f"Left out: {problem}." for problem in problems]
        if len(grades) > 1:
            notes.append(f"Of {len(grades)} copies of the sheet, the best counts: {versions[best.cells]}.")
        return replace(best, notes=(*notes, *(best.marks.incidents if best.marks else ())))

    def _mark_all(self, waiting: list[Cells]) -> dict[Cells, Marks | str]:
        jobs = min(self.jobs, len(waiting))
        runners = [make_runner(self.limits, self.sheet.imports, self.sandbox) for _ in range(jobs)]
        idle: LifoQueue[Runner] = LifoQueue()

        def mark_one(cells: Cells) -> tuple[Cells, Marks | str]:
            runner = idle.get()
            try:
                marks = mark(runner, self.sheet, cells)
            except OutOfTime as error:
                return cells, str(error)
            finally:
                idle.put(runner)
            self.store.put(cells, marks)
            return cells, marks

        with ExitStack() as stack:
            bar = progress_bar(total=len(waiting), desc="Trying the master", unit="notebook")
            stack.enter_context(bar)
            self._try_master()
            bar.set_description("Grading")
            for runner in runners:
                idle.put(stack.enter_context(runner))
            pool = ThreadPoolExecutor(jobs)
            stack.callback(pool.shutdown, cancel_futures=True)
            for runner in runners:  # on Ctrl-C, this comes first
                stack.callback(runner.cancelled.set)
            results = {}
            for future in as_completed([pool.submit(mark_one, cells) for cells in waiting]):
                cells, results[cells] = future.result()
                bar.update()
            return results

    def _try_master(self) -> None:
        """A broken test or a tight limit must not fail the class. This also fills the cache."""
        sandbox = self.sandbox and replace(self.sandbox, trusted=True)
        patient = replace(self.limits, seconds=max(self.limits.seconds, 300))
        with make_runner(patient, self.sheet.imports, sandbox) as runner:
            mark(runner, self.sheet, self.sheet.cells)
            runner.limits = self.limits  # with the compiling done, it must keep to the students' limits
            failures = mark(runner, self.sheet, self.sheet.cells).failures
        if failures:
            reasons = "".join(f"\n  {task}: {reason}" for task, reason in failures.items())
            raise CommandError(f"Nobody was graded: the master fails. Mend it, or raise a limit.{reasons}")
