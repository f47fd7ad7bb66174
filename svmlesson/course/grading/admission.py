"""Add a delivery of submissions to the class that a folder remembers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmlesson.course.errors import CommandError
from svmlesson.course.grading.batch import copies_of_the_sheet
from svmlesson.course.grading.folder import Entry, Folder
from svmlesson.course.grading.layouts import Known, origins
from svmlesson.course.grading.manual import ManualMarks
from svmlesson.course.grading.students import File, Origin, Student, is_notebook
from svmlesson.course.grading.totals import GRADED
from svmlesson.course.sheets.sheet import Sheet


def apply_roster(folder: Folder) -> None:
    """Call the students who are already in the class as the roster does."""
    owners: dict[str, Student] = {}
    for entry in folder.entries:
        before, entry.student = entry.student, folder.roster.identify(entry.student)
        if entry.student.key != before.key:
            entry.former_keys.append(before.key)
        if owners.setdefault(entry.student.key, before) != before:
            raise _same_member(owners[entry.student.key], before, entry.student)


def _same_member(first: Student, second: Student, student: Student) -> CommandError:
    names = " and ".join(f"{one.name} {one.id}".strip() for one in (first, second))
    return CommandError(
        f"By the roster, both {names} are {student.key}. Nobody was graded. If they are two people, "
        "list both in the roster, with their IDs. If not, remove one, and add --new-class if it is already "
        "in this folder."
    )


def admit(
    folder: Folder, sheet: Sheet, files: Sequence[File], source: str, layout: str, insist: bool
) -> list[str]:
    """Add or replace each student's submission, and return what the instructor should know."""
    arrivals = list(_arrivals(folder, files, source, layout))
    if not arrivals:
        raise CommandError(f"{source} holds no submissions. Is it the right one?")
    earlier = list(folder.entries)
    were_absent = {entry.student.key for entry in folder.absent}
    notes, changed, met = [], [], set()
    for new in arrivals:
        place = _place_of(new.student, earlier)
        met.add(place)
        if place is None:
            folder.entries.append(new)
            changed += [new] if new.student.key in were_absent else []
            notes += [f"{new.student.key} is new in this folder."] if earlier else []
        elif not insist and (reason := _reason_to_keep(folder, sheet, earlier[place], new)):
            notes.append(f"The submission of {new.student.key} is left out: {reason}. --replace takes it.")
        else:
            folder.entries[place] = _successor(earlier[place], new)
            if not earlier[place].from_format_1 and earlier[place].digests != new.digests:
                changed.append(folder.entries[place])
                notes.append(f"{new.student.key} has handed in again.")
    marks = ManualMarks(folder, sheet)
    for entry in changed:
        entry.after_marking |= entry.student.key in marks.by_student
    if others := len(earlier) - len(met - {None}):
        notes.append(f"Students kept from earlier runs: {others}.")
    return notes


def _place_of(student: Student, entries: Sequence[Entry]) -> int | None:
    for place, entry in enumerate(entries):
        other = entry.student
        if other.identity == student.identity:
            return place
        if other.key == student.key:
            if other.id and student.id:
                raise _same_member(other, student, student)
            return place
    # Format 1 recorded no ID for a student whom it could not grade.
    for place, entry in enumerate(entries):
        was_not_graded = entry.from_format_1 and not entry.carried_points
        if was_not_graded and not entry.student.id and entry.student.name == student.name:
            return place
    return None


def _arrivals(folder: Folder, files: Sequence[File], source: str, layout: str) -> Iterator[Entry]:
    listed = [member.student for member in folder.roster.members]
    graded = [entry.student for entry in folder.entries]
    by_key = {student.key: student for student in listed + graded}  # a file may be named after one
    canvas_ids = {student.id for student in listed if student.platform == "canvas"}
    on_canvas = any(student.platform == "canvas" for student in listed + graded)
    is_plain = any(entry.status == GRADED for entry in folder.entries) and not on_canvas
    whose = origins([file.parts for file in files], layout, Known(by_key, canvas_ids, is_plain))
    groups: dict[Student, list[tuple[File, Origin]]] = {}
    for file in files:
        if origin := whose.get(file.parts):
            groups.setdefault(origin.student, []).append((file, origin))

    owners: dict[str, Student] = {}
    for named, own in groups.items():
        student = folder.roster.identify(named if named.id else by_key.get(named.name, named))
        if owners.setdefault(student.key, named) != named:
            raise _same_member(owners[student.key], named, student)
        notebooks = [origin for file, origin in own if is_notebook(file.parts[-1])] or [own[0][1]]
        kept = [folder.keep(file) for file, _ in own if file.parts[-1]]
        yield Entry(student, kept, source, any(origin.late for origin in notebooks), notebooks[0].attachment)


def _reason_to_keep(folder: Folder, sheet: Sheet, old: Entry, new: Entry) -> str:
    """Neither the wrong zip nor an earlier one may undo a student's work."""
    if old.digests == new.digests and not old.from_format_1:
        return ""
    copies, problems = copies_of_the_sheet(sheet, folder.files(new))
    if not old.carried_points and not copies_of_the_sheet(sheet, folder.files(old))[0]:
        return ""
    if not copies:
        return f"{problems[0]}, so the earlier one still counts"
    if new.attachment and old.attachment and new.attachment != old.attachment:  # Canvas counts upwards
        is_earlier = int(new.attachment) < int(old.attachment)
    else:
        is_earlier = new.digests in old.former_files and new.source != old.source
    return f"a later one came in {old.source}" if is_earlier else ""


def _successor(old: Entry, new: Entry) -> Entry:
    """The key, the history and the last result go on."""
    changed = [old.digests] if old.digests and old.digests != new.digests else []
    return replace(
        old,
        student=old.student if old.student.id else new.student,
        files=new.files,
        source=new.source,
        late=new.late or (old.late and not new.attachment),  # only Canvas can say that it is not
        attachment=new.attachment or old.attachment,
        former_files=old.former_files + changed,
        from_format_1=False,
        carried_points={},
    )
