"""The folder that a student works in: their own copy of the lessons, sheets and manual."""

from pathlib import Path

from svmlesson.course.clone import edited_files, restore
from svmlesson.course.copies import Copies
from svmlesson.course.errors import CommandError
from svmlesson.course.sheets.work import is_answered_sheet

PARTS = ("notebooks", "exercises", "docs")
DEFAULT_FOLDER = "svm-course"
PACKAGED = Path(__file__).resolve().parent / "material"


def material() -> Path:
    """The folder that holds the `PARTS`: inside an installed wheel, or else the clone."""
    return PACKAGED if PACKAGED.is_dir() else PACKAGED.parents[2]


def lessons() -> list[Path]:
    """The lessons in order, without the start page, as paths relative to a workspace."""
    found = sorted(material().glob("notebooks/[0-9][0-9]_*.ipynb"))
    return [path.relative_to(material()) for path in found if not path.name.startswith("00")]


def handouts() -> list[Path]:
    """All that a student is given, likewise."""
    files = (path for part in PARTS for path in (material() / part).rglob("*") if path.is_file())
    names = sorted(path.relative_to(material()) for path in files)
    return [name for name in names if not any(part.startswith((".", "__pycache__")) for part in name.parts)]


def is_clone(folder: Path) -> bool:
    """Whether the folder holds the course's source."""
    return (folder / "svmlesson/course/workspace.py").is_file()


def default_folder() -> Path:
    """The workspace that we are in, or else svm-course: in the clone if there is one, and otherwise here."""
    here, names = Path.cwd(), lessons()
    for folder in (here, *here.parents):
        if is_clone(folder):
            return folder / DEFAULT_FOLDER
        if any((folder / name).is_file() for name in names):
            return folder
    return (material() if is_clone(material()) else here) / DEFAULT_FOLDER


def fill(folder: Path) -> list[Path]:
    """Bring `folder` up to date, print what was done, and return the files written.

    A file that the student has changed is never written over: its new version goes beside it.
    """
    if is_clone(folder):  # an author's, whose files are the originals
        return []
    try:
        copies = Copies(folder)
        if folder.name == DEFAULT_FOLDER and is_clone(folder.parent):
            _move_work_from(folder.parent, copies)
        for name in handouts():
            copies.update(name, (material() / name).read_bytes())
        copies.save()
    except OSError as error:
        raise CommandError(
            f"cannot copy the lessons to {error.filename or folder}: {error.strerror}. "
            "Name a folder that you can write to: svmlesson lab DIR"
        ) from error
    for line in copies.report():
        print(line)
    return copies.written


def _move_work_from(clone: Path, copies: Copies) -> None:
    """Leave the clone as git has it, so that a pull succeeds.

    Once the workspace exists, only answers move: an edited lesson is then an author's.
    """
    for name, content in edited_files(clone, PARTS).items():
        if (copies.is_new and name.suffix == ".ipynb") or is_answered_sheet(content):
            copies.adopt(name, content)
            restore(clone, name)
