"""The class list, from Canvas, Moodle or a plain file, and which of its members a submission is from."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from svmlesson.course.errors import CommandError
from svmlesson.course.grading.spreadsheets import read_table, read_text
from svmlesson.course.grading.students import Student

# The columns that identify a student. The first that is filled in names a member of a plain list.
ID_TITLES = ("username", "login", "email address", "email", "student id", "id", "id number")
OTHER_IDS = ("sis user id", "sis login id")
NAME_TITLES = ("full name", "student", "name")
CANVAS_DUMMY = ("student, test", "test student")


@dataclass(frozen=True)
class Member:
    """A student, and all else that the roster calls them."""

    student: Student
    names: list[str]


@dataclass(frozen=True)
class Roster:
    """With no members, everybody is who their file says."""

    members: list[Member]

    def find(self, student: Student) -> Member | None:
        """The student's member: by the platform's ID, by a whole name, or by an ID within the name."""
        if student.id and student.platform in self._platforms:
            return self._by_identity.get(student.identity)
        ids = [word for word in re.findall(r"[^\W_]{3,}", student.name) if re.search(r"\d", word)]
        own = [student.login, student.id if student.platform == "canvas" else ""]
        for words in own, [student.name], ids:
            found = {k for word in words for k in self._by_name.get(_letters(word), ())}
            if len(found) > 1:
                keys = " or ".join(sorted(self.members[k].student.key for k in found))
                raise CommandError(
                    f"{student.key} could be {keys}. Name the file after one of those, or give as --roster "
                    "the platform's own list for this assignment."
                )
            if found:
                return self.members[found.pop()]
        return None

    def identify(self, student: Student) -> Student:
        """The student as the roster knows them. A platform's own name and number are kept."""
        if not (member := self.find(student)):
            return student
        return replace(student, login=member.student.login) if student.platform else member.student

    def absent(self, present: Iterable[Student]) -> list[Student]:
        """The members who are none of these."""
        found = {member.student for student in present if (member := self.find(student))}
        return [member.student for member in self.members if member.student not in found]

    @cached_property
    def _platforms(self) -> set[str]:
        return {member.student.platform for member in self.members}

    @cached_property
    def _by_identity(self) -> dict[str, Member]:
        return {member.student.identity: member for member in self.members}

    @cached_property
    def _by_name(self) -> dict[str, set[int]]:
        index: dict[str, set[int]] = {}
        for k, member in enumerate(self.members):
            for name in filter(None, map(_letters, [member.student.key, *member.names])):
                index.setdefault(name, set()).add(k)
        return index


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def read_roster(path: Path) -> Roster:
    """Canvas's gradebook, Moodle's grading worksheet or participants, a table with IDs, or a name a line."""
    known = {*ID_TITLES, *NAME_TITLES}
    table = read_table(path, lambda titles: bool(titles & known) and len(titles - {""}) > 1)
    if table:
        members = [member for place, row in table.records() if (member := _member(row, path, place + 1))]
    else:
        lines = [line.strip(' \t,;"') for line in read_text(path).splitlines()]
        titles = [place for place, line in enumerate(lines) if line.casefold() in known]
        members = [_listed(line) for line in lines[titles[0] + 1 if titles else 0 :] if line]
    if not members:
        raise CommandError(f"{path} lists no students. Give the platform's export, or one ID or name a line.")
    seen = set()
    for member in members:
        if member.student.identity in seen:
            raise CommandError(
                f"{path} lists {member.student.key} twice. Give each student an ID of their own."
            )
        seen.add(member.student.identity)
    return Roster(members)


def _listed(line: str) -> Member:
    """A line such as `Doe, Jo` is one name, and `1001, Jo Doe` is an ID and a name."""
    cells = [cell.strip(' "') for cell in re.split(r"[,;\t]", line)]
    key = next((cell for cell in cells if re.search(r"[\d@]", cell)), None)
    return Member(Student(key, login=key), cells) if key else Member(Student(line, login=line), [])


def _member(row: Mapping[str, str], path: Path, number: int) -> Member | None:
    parts = [row.get("first name", ""), row.get("last name", "") or row.get("surname", "")]
    name = next(filter(None, map(row.get, NAME_TITLES)), " ".join(parts).strip())
    ids = list(filter(None, map(row.get, ID_TITLES)))
    names = [name, *ids, *filter(None, map(row.get, OTHER_IDS))]
    if {"student", "id", "section"} <= row.keys():
        if not (row["id"] or row["section"]) or name.casefold() in CANVAS_DUMMY:  # such as "Points Possible"
            return None
        if not row["id"].isdecimal():
            raise CommandError(f"Row {number} of {path} has no Canvas ID. Export the gradebook again.")
        as_in_file_names = re.sub(r"\W", "", name).lower()
        return Member(Student(as_in_file_names, "canvas", row["id"], row.get("sis login id", "")), names)
    if participant := re.fullmatch(r"\D+(\d+)", row.get("identifier", "")):
        return Member(Student(name, "moodle", participant[1], ids[0] if ids else ""), names)
    if not (ids or name):
        raise CommandError(f"Row {number} of {path} has no name or ID. Fill one in, or delete the row.")
    key = ids[0] if ids else name
    return Member(Student(key, login=key), names)
