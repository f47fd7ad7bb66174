"""Printing results."""

import textwrap
from collections.abc import Mapping, Sequence


def say(line: str) -> None:
    """Print a line that holds students' text, which must not steer the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line))


def report_tasks(titles: Mapping[str, str], failures: Mapping[str, str], notes: Sequence[str] = ()) -> None:
    """Tell a student which tasks pass, and why the others do not."""
    for task, title in titles.items():
        say(f"{'FAIL' if task in failures else 'pass'}  {title or task}")
        for line in textwrap.wrap(failures.get(task, ""), 90):
            say(f"      {line}")
    for note in notes:
        say(note)
    say(f"{len(titles) - len(failures)} of {len(titles)} tasks pass.")
    say("Hidden tests remain: grading also tries your answers on other inputs.")
