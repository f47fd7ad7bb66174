"""What a run of `grade` tells the instructor."""

from collections.abc import Iterator

from svmlesson.course.grading.batch import OTHER_EDITION
from svmlesson.course.grading.folder import Folder
from svmlesson.course.grading.gradebooks import pass_rates
from svmlesson.course.grading.totals import ABSENT, Grade, Results


def summary(folder: Folder, results: Results) -> Iterator[str]:
    """Call it before `publish`, while the entries still hold the last run's scores."""
    platforms = {grade.entry.student.platform for grade in results.grades} - {""}
    width = max(map(len, results.sheet.tasks))
    for task, _, passed, graded, rate in pass_rates(results):
        yield f"{task:<{width}}  {rate:4.0%} passed ({passed} of {graded})"
    for grade in results.grades:
        yield from (f"Note on {grade.key}. {note}" for note in _notes(folder, grade, platforms))
    for grade in results.grades:
        if grade.entry.status and grade.entry.score != grade.score:
            yield f"CHANGED {grade.key}: {_shown(grade.entry.score)} to {_shown(grade.score)}"
    for grade in results.grades:
        if grade.status == ABSENT:
            yield f"ABSENT {grade.key}"
        elif grade.score is None:
            yield f"NOT GRADED {grade.key}: {grade.status}"
    if any(grade.status.startswith(OTHER_EDITION) for grade in results.grades):
        yield "For another edition, give its --solutions. If you only corrected a test, add --any-edition."
    left_out = {name: most for name, most in results.sheet.points.items() if name not in results.counted}
    if left_out:
        listing = ", ".join(f"{name} ({most:g})" for name, most in left_out.items())
        yield f"LEFT OUT, since nobody has marked them: {listing}. Scores are out of {results.max_score:g}."
        yield f"To mark them, run: svmlesson mark {folder.out}"


def _notes(folder: Folder, grade: Grade, platforms: set[str]) -> Iterator[str]:
    yield from grade.outcome.notes
    if grade.entry.late:
        yield "Handed in late."
    if grade.entry.after_marking:
        yield "Handed in after you marked it. The rows in marks.csv still count, so look at them."
    if grade.entry.carried_points:
        yield "These points are from the earlier table. To regrade them, give the submission again."
    if platforms and grade.score is not None and not grade.entry.student.id:
        yield f"Has no number in {min(platforms).title()}, so enter this score there by hand."
    if folder.roster.members and not folder.roster.find(grade.entry.student):
        yield "Not on the roster."


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
