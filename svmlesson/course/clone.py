"""A git clone of the course: what is committed in it, and what somebody has done to that."""

import io
import shutil
import subprocess
import tarfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from svmlesson.course.errors import CommandError

UNFINISHED = ("MERGE_HEAD", "rebase-merge", "rebase-apply")


class Clone:
    """Only its `folders` are looked at. Names are relative to its root."""

    def __init__(self, root: Path, folders: Sequence[str]) -> None:
        self._root = root
        self._folders = folders
        self._authors_mark = root / ".git" / "svmlesson-author"

    @property
    def has_git(self) -> bool:
        """A download of the source has none."""
        return (self._root / ".git").is_dir() and bool(shutil.which("git"))

    @property
    def is_an_authors(self) -> bool:
        """Whether its files are edited on purpose."""
        return self._authors_mark.exists()

    def give_to_author(self) -> None:
        """From now on, it is."""
        if self.has_git:
            self._authors_mark.touch()

    @cached_property
    def committed(self) -> dict[Path, bytes]:
        """Each file as it is in the last commit."""
        with tarfile.open(fileobj=io.BytesIO(self._git("archive", "HEAD", *self._folders))) as archive:
            return {Path(one.name): file.read() for one in archive if (file := archive.extractfile(one))}

    def edited(self) -> dict[Path, bytes | None]:
        """What the user last saved in each file that differs from the commit; None if they deleted it."""
        if any((self._root / ".git" / marker).exists() for marker in UNFINISHED):
            raise CommandError(
                f"git is half-way through a merge in {self._root}. `git status` says how to end it."
            )
        paths = {
            name: self._root / name for name in self._names("diff", "--name-only", "--no-renames", "HEAD")
        }
        files = {Path(name): path.read_bytes() if path.exists() else None for name, path in paths.items()}
        # Outside a merge, a conflict comes from a stash. Git keeps the stashed version whole, as stage 3.
        for line in self._names("ls-files", "--unmerged"):
            about, _, name = line.partition("\t")
            files[Path(name)] = self._git("show", f":3:{name}") if about.endswith(" 3") else None
        return files

    def added(self) -> dict[Path, bytes]:
        """The user's own files, which git does not track."""
        names = map(Path, self._names("ls-files", "--others", "--exclude-standard"))
        return {name: (self._root / name).read_bytes() for name in names if (self._root / name).is_file()}

    def restore(self, name: Path, is_committed: bool) -> None:
        """Make git's view of the file as it is in the commit."""
        self._git("reset", "--quiet", "HEAD", "--", name.as_posix())
        if is_committed:
            self._git("checkout", "HEAD", "--", name.as_posix())

    def _names(self, command: str, *options: str) -> list[str]:
        return self._git(command, "-z", *options, "--", *self._folders).decode().split("\0")[:-1]

    def _git(self, *words: str) -> bytes:
        result = subprocess.run(["git", "--literal-pathspecs", *words], cwd=self._root, capture_output=True)
        if result.returncode:
            said = result.stderr.decode(errors="replace").strip()
            raise CommandError(f"git failed in {self._root}. Put that right, and run again. It said:\n{said}")
        return result.stdout
