"""`svmlesson grade`: from a folder or zip of submissions to gradebooks and feedback."""

import hashlib
import math
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import pooch
import psutil

from svmlesson.course.commands.options import add_limits, limits_from, positive
from svmlesson.course.errors import CommandError
from svmlesson.course.files import write_whole
from svmlesson.course.grading.batch import Batch, Grade
from svmlesson.course.grading.feedback import feedback_pages
from svmlesson.course.grading.gradebooks import gradebooks, pass_rates
from svmlesson.course.grading.sandbox import Sandbox
from svmlesson.course.grading.store import Store
from svmlesson.course.grading.submissions import open_submissions
from svmlesson.course.report import say
from svmlesson.course.sheets.sheet import Sheet, find_masters, read_master


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submissions", type=Path, help="a folder, or the zip from Canvas or Moodle")
    parser.add_argument("--sheet", required=True, metavar="NN", help="the sheet's number")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="where the results go")
    parser.add_argument("--solutions", type=Path, metavar="DIR", help="your own copy of solutions/")
    parser.add_argument("--assignment", metavar="NAME", help="its name in Canvas (default: Sheet NN)")
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="notebooks at a time (default: one a core)"
    )
    add_limits(parser)
    parser.add_argument("--no-sandbox", action="store_true", help="run students' code with all your rights")


def run(arguments: Namespace) -> int:
    ((number, master),) = find_masters(arguments.solutions, arguments.sheet).items()
    sheet, limits, out = read_master(master), limits_from(arguments), arguments.out
    if out.resolve() == arguments.submissions.resolve() or out.is_file():
        raise CommandError(f"The results cannot go into {out}. Give --out a folder of their own.")
    sandbox = None
    if not arguments.no_sandbox:
        private = (master.parents[1], arguments.submissions, out)
        sandbox = Sandbox(private, Path(pooch.os_cache("svmlesson"), "grading"))
        sandbox.require()
    room = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    jobs = math.ceil(arguments.jobs or max(1, min(cores, room)))
    try:
        with open_submissions(arguments.submissions, skip=out) as submissions:
            if not submissions:
                raise CommandError(f"{arguments.submissions} holds no submissions. Is it the right one?")
            store = Store(out, number, limits)
            grades, ran = Batch(sheet, store, limits, sandbox, jobs).grade(submissions)
        for name, content in gradebooks(sheet, grades, arguments.assignment or f"Sheet {number}").items():
            _replace_table(out / name, content, store.folder / "earlier")
        for name, content in feedback_pages(sheet, grades):
            write_whole(out / "feedback" / name, content)
    except KeyboardInterrupt:
        print("Interrupted. The marks so far are kept: run the same command to go on.", file=sys.stderr)
        raise
    except OSError as error:  # a full disk, or a table that is open in Excel
        raise CommandError(f"{error}. The marks so far are kept: put that right, and run again.") from None
    _summarise(sheet, grades)
    graded = sum(grade.marks is not None for grade in grades)
    say(f"Graded {graded} of {len(grades)} students; notebooks run this time: {ran}. Results are in {out}.")
    return 0


def _replace_table(path: Path, content: bytes, earlier: Path) -> None:
    """The table that was there may hold the instructor's own corrections, so keep a copy."""
    if path.exists() and (old := path.read_bytes()) != content:
        write_whole(earlier / f"{path.stem}-{hashlib.sha256(old).hexdigest()[:8]}.csv", old)
    write_whole(path, content)


def _summarise(sheet: Sheet, grades: Sequence[Grade]) -> None:
    width = max(map(len, sheet.tasks))
    for task, _, passed, graded, rate in pass_rates(sheet, grades):
        say(f"{task:<{width}}  {rate:4.0%} passed ({passed} of {graded})")
    for grade in grades:
        for note in grade.notes:
            say(f"Note on {grade.label}. {note}")
    for grade in grades:
        if grade.marks is None:
            say(f"NOT GRADED {grade.label}: {grade.status}")
