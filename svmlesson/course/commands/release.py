"""`svmlesson release`: generate exercises/ from solutions/."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmlesson.course.errors import CommandError
from svmlesson.course.files import write_whole
from svmlesson.course.sheets.release import student_copy
from svmlesson.course.sheets.sheet import find_masters
from svmlesson.course.sheets.work import holds_work


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NN", help="release only this sheet")
    parser.add_argument("--solutions", type=Path, metavar="DIR", help="the masters (default: solutions)")
    parser.add_argument("--out", type=Path, default="exercises", metavar="DIR", help="(default: exercises)")
    parser.add_argument("--force", action="store_true", help="overwrite sheets that have been worked on")


def run(arguments: Namespace) -> int:
    copies = {}
    for number, master in find_masters(arguments.solutions, arguments.sheet).items():
        target = arguments.out / number / master.name
        if target.resolve() == master.resolve():
            raise CommandError(f"The students' copy would replace {master}. Give another --out.")
        if target.exists() and not arguments.force and holds_work(target.read_bytes()):
            raise CommandError(
                f"{target} has been worked on. Move it away, or pass --force to lose that work."
            )
        copies[target] = student_copy(master)
    for target, content in copies.items():
        if target.exists() and target.read_bytes() == content:
            print(f"{target} is up to date")
        else:
            write_whole(target, content)
            print(f"Wrote {target}")
    return 0
