"""Grade a whole class: choose each student's notebook, and mark several at a time."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from queue import LifoQueue

from svmlesson._internal.bars import progress_bar
from svmlesson.course.errors import CommandError
from svmlesson.course.grading.marking import Marks, mark
from svmlesson.course.grading.runner import Limits, OutOfTime, Runner, make_runner
from svmlesson.course.grading.sandbox import Sandbox
from svmlesson.course.grading.store import Store
from svmlesson.course.grading.students import File, is_notebook
from svmlesson.course.sheets.joining import join
from svmlesson.course.sheets.notebook import Cell, Notebook, Unreadable, read_notebook
from svmlesson.course.sheets.sheet import Sheet, edition
from svmlesson.course.sheets.written import Piece

MAX_VERSIONS = 3
OTHER_EDITION = "another edition of the sheet"

Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Copy:
    """A file that is a copy of the sheet: the cells to run, its own tests, and its written answers."""

    name: str
    cells: Cells
    as_handed_in: Notebook
    written: Mapping[str, list[Piece]]


@dataclass(frozen=True)
class Outcome:
    """What came of running one student's notebook: `marks`, or else a `problem`."""

    marks: Marks | None = None
    problem: str = ""
    cells: Cells = ()
    written: Mapping[str, list[Piece]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def copies_of_the_sheet(sheet: Sheet, files: Sequence[File]) -> tuple[list[Copy], list[str]]:
    """A student's copies of the sheet, and what is wrong with their other notebooks."""
    notebooks = [file for file in files if is_notebook(file.parts[-1])]
    if not notebooks:
        names = ", ".join(file.parts[-1] for file in files[:3])
        return [], [f"no notebook: found {names or 'an empty folder'}"]
    copies, problems = [], []
    for file in notebooks:
        try:
            notebook = read_notebook(content := file.read())
            cells = tuple(join(sheet, notebook))
            copies.append(Copy(file.parts[-1], cells, notebook, sheet.written.answers(content)))
        except Unreadable as error:
            problems.append(f"{error} ({file.parts[-1]})")
        if len({copy.cells for copy in copies}) > MAX_VERSIONS:
            return [], [f"more than {MAX_VERSIONS} different copies of the sheet: keep one"]
    return copies, problems


def written_answers(copies: Sequence[Copy]) -> dict[str, list[Piece]]:
    """From all of a student's copies, since the one with the best code may lack the writing."""
    answers: dict[str, list[Piece]] = {}
    for copy in copies:
        for name, pieces in copy.written.items():
            earlier = answers.get(name, [])
            answers[name] = earlier + [piece for piece in pieces if piece not in earlier]
    return answers


@dataclass(frozen=True)
class Batch:
    """The grading of one sheet. `editions` has the digests and task names that it accepts; None is any."""

    sheet: Sheet
    store: Store
    limits: Limits
    sandbox: Sandbox | None
    jobs: int
    editions: Collection[str] | None

    def grade(self, submissions: Sequence[Sequence[File]]) -> tuple[list[Outcome], int]:
        """Every student's outcome, and the number of notebooks that had to be run."""
        found = [copies_of_the_sheet(self.sheet, files) for files in submissions]
        stored = {copy.cells: self.store.get(copy.cells) for copies, _ in found for copy in copies}
        results: dict[Cells, Marks | str] = {cells: marks for cells, marks in stored.items() if marks}
        if waiting := [cells for cells in stored if cells not in results]:
            results |= self._mark_all(waiting)
        return [self._best(copies, problems, results) for copies, problems in found], len(waiting)

    def _best(self, copies: list[Copy], problems: list[str], results: dict[Cells, Marks | str]) -> Outcome:
        marked: dict[Cells, tuple[str, Marks]] = {}
        for copy in copies:
            if isinstance(marks := results[copy.cells], str):
                problems = [*problems, f"{marks} ({copy.name})"]
            elif sign := self._sign_of_another_edition(copy.as_handed_in, marks):
                problems = [*problems, f"{OTHER_EDITION}: {sign} ({copy.name})"]
            else:
                marked.setdefault(copy.cells, (copy.name, marks))
        if not marked:
            return Outcome(problem="; ".join(problems[:3]), written=written_answers(copies))
        best = max(marked, key=lambda cells: sum(marked[cells][1].points(self.sheet).values()))
        name, marks = marked[best]
        notes = [f"Left out: {problem}." for problem in problems]
        if len(marked) > 1:
            notes.append(f"Of {len(marked)} copies of the sheet, the best counts: {name}.")
        return Outcome(marks, "", best, written_answers(copies), (*notes, *marks.incidents))

    def _sign_of_another_edition(self, notebook: Notebook, marks: Marks) -> str:
        if self.editions is None:
            return ""
        for name in (*notebook.tasks, *notebook.questions):
            if name not in self.editions:
                return f"the master has no task {name[:40]}"
        ours = {cell.name for cell in self.sheet.cells}
        for name, digest in edition(notebook.cells).items() if marks.failures else ():
            if name in ours and digest not in self.editions:
                return f"its cell {name} differs from the master's"
        return ""

    def _mark_all(self, waiting: list[Cells]) -> dict[Cells, Marks | str]:
        if self.sandbox:
            self.sandbox.require()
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
            try:
                mark(runner, self.sheet, self.sheet.cells)
                runner.limits = self.limits  # with the compiling done, it must keep to the students' limits
                failures = mark(runner, self.sheet, self.sheet.cells).failures
            except OutOfTime as error:
                raise CommandError(f"Nobody was graded, since the master did not finish: {error}.") from None
        if failures:
            reasons = "".join(f"\n  {task}: {reason}" for task, reason in failures.items())
            raise CommandError(f"Nobody was graded: the master fails. Mend it, or raise a limit.{reasons}")
