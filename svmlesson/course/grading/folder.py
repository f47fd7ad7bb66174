"""What an output folder remembers: its master, its settings, and its class with their notebooks."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from svmlesson.course.errors import CommandError
from svmlesson.course.files import write_whole
from svmlesson.course.grading.first_format import read_first_tables
from svmlesson.course.grading.roster import Member, Roster
from svmlesson.course.grading.runner import Limits
from svmlesson.course.grading.students import File, Student, is_notebook
from svmlesson.course.sheets.notebook import Unreadable
from svmlesson.course.sheets.sheet import Sheet, read_master

# The version of the state folder. A later release that changes it must still open the earlier ones.
FORMAT = 2


class Kept(NamedTuple):
    """A file that was handed in. Only a notebook that could be read has a digest, and is stored."""

    name: str
    digest: str = ""
    problem: str = ""


@dataclass
class Entry:
    """One student's latest submission, and their result as of the last run."""

    student: Student
    files: list[Kept]
    source: str = ""
    late: bool = False
    attachment: str = ""
    former_keys: list[str] = field(default_factory=list)
    former_files: list[list[str]] = field(default_factory=list)  # the digests of each submission replaced
    after_marking: bool = False  # whether it replaced one that had been marked by hand
    from_format_1: bool = False  # that format kept no notebooks, so this cannot be graded again
    carried_points: dict[str, float] = field(default_factory=dict)  # by task, as format 1 gave them
    status: str = ""
    score: float | None = None

    @property
    def digests(self) -> list[str]:
        """What tells this submission from another."""
        return sorted(file.digest for file in self.files if file.digest)


@dataclass
class Settings:
    """What the last run was told, and what it wrote."""

    sheet: str = ""
    master: str = ""
    assignment: str = ""
    out_of: float = 0
    timeout: float = Limits.seconds
    memory: float = Limits.megabytes
    any_edition: bool = False
    editions: list[str] = field(default_factory=list)
    max_score: float = 0
    digests: dict[str, str] = field(default_factory=dict)  # of the tables, and of the marks.csv behind them


class Folder:
    """The folder `out`, as last saved. It need not exist yet."""

    def __init__(self, out: Path) -> None:
        self.out, self.state = out, out / "state"
        self.marks_path = out / "marks.csv"
        self.settings, self.roster = Settings(), Roster([])
        self.entries: list[Entry] = []
        self.absent: list[Entry] = []  # the roster's other members, who may have been given a score by hand
        try:
            about = json.loads((self.state / "about.json").read_bytes())
            if about["format"] > FORMAT:
                raise CommandError(f"{out} was written by a newer svmlesson. Upgrade, or give another --out.")
            (self._load if about["format"] == FORMAT else self._migrate)(about)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (ValueError, LookupError, TypeError):
            raise CommandError(
                f"{self.state / 'about.json'} is damaged. Delete it, and grade the submissions again: "
                "marks.csv is kept."
            ) from None

    def _load(self, about: Mapping[str, Any]) -> None:
        self.settings = Settings(**about["settings"])
        self.roster = Roster([Member(Student(**one["student"]), one["names"]) for one in about["roster"]])
        self.entries = list(map(_entry, about["class"]))
        self.absent = list(map(_entry, about["absent"]))

    def _migrate(self, about: Mapping[str, Any]) -> None:
        self.settings.sheet = about["sheet"]
        self.settings.digests = {"marks.csv": digest_of(b"")}
        tables = read_first_tables(self.out)
        self.settings.max_score, self.settings.assignment = tables.max_score, tables.assignment
        if tables.were_edited:
            self.settings.digests["grades.csv"] = ""
        for row in tables.rows:
            self.entries.append(
                Entry(
                    row.student,
                    [],
                    from_format_1=True,
                    carried_points=row.points,
                    status=row.status,
                    score=row.score,
                )
            )

    def save(self) -> None:
        """Write it all in one step."""
        about = {
            "format": FORMAT,
            "settings": asdict(self.settings),
            "roster": [asdict(member) for member in self.roster.members],
            "class": [_saved(entry) for entry in self.entries],
            "absent": [_saved(entry) for entry in self.absent],
        }
        write_whole(self.state / "about.json", json.dumps(about, indent=1).encode())

    def read_master(self) -> Sheet:
        """The master that the folder is graded against."""
        master = Path(self.settings.master)
        if not master.is_file():
            where = f"is no longer at {master}" if self.settings.master else "is not recorded"
            raise CommandError(f"The master of {self.out} {where}. Run `svmlesson grade` with --solutions.")
        return read_master(master)

    def keep(self, file: File) -> Kept:
        """Store a notebook, so that a later run needs only what is new."""
        name = file.parts[-1]
        if not is_notebook(name):
            return Kept(name)
        try:
            content = file.read()
        except Unreadable as error:
            return Kept(name, problem=str(error))
        kept = Kept(name, digest_of(content))
        if not self._path(kept).exists():
            write_whole(self._path(kept), content)
        return kept

    def files(self, entry: Entry) -> list[File]:
        """A student's files, to be read again."""
        return [File((kept.name,), partial(self._read, kept)) for kept in entry.files]

    def is_as_recorded(self, name: str) -> bool:
        """Whether a file in the folder is as the last run left it, or had no record made."""
        path = self.out / name
        now = digest_of(path.read_bytes() if path.exists() else b"")
        return self.settings.digests.get(name, now) == now

    def _read(self, kept: Kept) -> bytes:
        if not kept.digest or not self._path(kept).exists():
            raise Unreadable(kept.problem or "the stored copy is gone: grade the submission again")
        return self._path(kept).read_bytes()

    def _path(self, kept: Kept) -> Path:
        return self.state / "notebooks" / f"{kept.digest}.ipynb"


def _entry(saved: dict[str, Any]) -> Entry:
    saved["student"] = Student(**saved["student"])
    saved["files"] = [Kept(*file) for file in saved["files"]]
    carried = saved.pop("carried", None)
    return Entry(**saved, from_format_1=carried is not None, carried_points=carried or {})


def _saved(entry: Entry) -> dict[str, Any]:
    """Format 2 stores two fields as one: "carried" has the points from format 1, and is otherwise null."""
    saved = asdict(entry)
    points = saved.pop("carried_points")
    saved["carried"] = points if saved.pop("from_format_1") else None
    return saved


def digest_of(content: bytes) -> str:
    """A name for some content."""
    return hashlib.sha256(content).hexdigest()[:32]


def graded_folder(out: Path) -> Folder:
    """A folder that `grade` has written."""
    folder = Folder(out)
    if not folder.entries:
        raise CommandError(f"{out} holds no grades. Give a folder that was the --out of `svmlesson grade`.")
    return folder
