"""A workspace's copies of the course's files: which are still as they were handed out, and updating those."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from svmlesson.course.files import write_whole
from svmlesson.course.sheets.work import is_answered_sheet, is_sheet

# The fingerprints of each file's versions so far, oldest first.
RECORD = Path(".svmlesson/files.json")
EARLIER = Path(".svmlesson/earlier")
# A workspace without a record was filled by version 0.1.0.
FIRST_RECORD = Path(__file__).with_name("first_record.json")


def fingerprint(content: bytes) -> str:
    """A digest of what a person types. Running a notebook and saving it leaves this the same."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # not a notebook
        typed = [
            (
                cell["cell_type"],
                source,
                cell["metadata"].get("slideshow", {}).get("slide_type") or "",
                cell["metadata"].get("tags", []),
            )
            for cell in json.loads(content)["cells"]
            if (source := "".join(cell["source"]).replace("\r\n", "\n").strip())
        ]
        content = json.dumps(typed).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


class Copies:
    """The files in one workspace. Names are relative to its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_new = not (folder / RECORD).exists()
        self.written: list[Path] = []
        self._copied = 0
        self._news: list[str] = []
        self._record: dict[str, list[str]] = json.loads(FIRST_RECORD.read_bytes())
        with suppress(FileNotFoundError, ValueError):  # without it, more files count as the student's
            self._record |= json.loads((folder / RECORD).read_bytes())

    def holds_changes(self, name: Path, copy: Path | None = None) -> bool:
        """Whether the student has changed this file, or a `copy` of it under another name."""
        path = self.folder / (copy or name)
        if not path.exists():
            return False
        content = path.read_bytes()
        return fingerprint(content) not in self._record.get(name.as_posix(), []) or is_answered_sheet(content)

    def update(self, name: Path, content: bytes) -> None:
        """Hand out the present version of a file."""
        version = fingerprint(content)
        versions = self._record.setdefault(name.as_posix(), [])
        if not (self.folder / name).exists():
            self._write(name, content)
            self._copied += 1
        elif fingerprint((self.folder / name).read_bytes()) == version:
            pass
        elif not self.holds_changes(name):
            self._write(name, content)
            self._news.append(f"Updated {name}")
        elif versions[-1:] != [version]:
            beside = self._place_for(name, "new")
            self._write(beside, content)
            self._news.append(f"You have changed {name}, so its new version is beside it: {beside.name}")
        if versions[-1:] != [version]:
            versions.append(version)

    def adopt(self, name: Path, content: bytes) -> None:
        """Take in a file that was worked on in the clone."""
        place = self._place_for(name, "from-clone")
        self._write(place, content)
        self._news.append(f"Moved your copy of {name} out of the way of `git pull`, to {self.folder / place}")
        if not is_sheet(content):
            self._news.append("  To edit the course itself, copy it back and run: svmlesson lab .")

    def save(self) -> None:
        """Remember what was handed out."""
        write_whole(self.folder / RECORD, json.dumps(self._record, indent=1).encode())

    def report(self) -> Iterator[str]:
        """What was done, for the student."""
        if self._copied:
            yield f"New files copied: {self._copied}."
        yield from self._news

    def _place_for(self, name: Path, word: str) -> Path:
        """The first of name.ipynb, name.word.ipynb, name.word2.ipynb, … that holds nobody's work."""
        words = itertools.chain([word], (f"{word}{number}" for number in itertools.count(2)))
        places = itertools.chain([name], (name.with_stem(f"{name.stem}.{each}") for each in words))
        return next(place for place in places if not self.holds_changes(name, place))

    def _write(self, name: Path, content: bytes) -> None:
        if (self.folder / name).exists():  # its outputs may matter to somebody
            old = (self.folder / name).read_bytes()
            write_whole(self.folder / EARLIER / f"{fingerprint(old)}-{name.name}", old)
        write_whole(self.folder / name, content)
        self.written.append(name)
