"""Files of a git clone that somebody has worked in."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from svmlesson.course.errors import CommandError

UNFINISHED = ("MERGE_HEAD", "rebase-merge", "rebase-apply")


def edited_files(clone: Path, folders: Sequence[str]) -> dict[Path, bytes]:
    """What the user last saved in each file that differs from the commit."""
    if not (clone / ".git").is_dir() or not shutil.which("git"):
        return {}
    if any((clone / ".git" / marker).exists() for marker in UNFINISHED):
        raise CommandError(f"git is half-way through a merge in {clone}. `git status` says how to end it.")
    conflicts = _names(clone, "--diff-filter=U", "--", *folders)
    edited = _names(clone, "--diff-filter=M", "HEAD", "--", *folders)
    files = {name: (clone / name).read_bytes() for name in edited}
    # Outside a merge, a conflict comes from a stash. Git keeps the stashed version whole, as stage 3.
    return files | {name: _git(clone, "show", f":3:{name.as_posix()}") for name in conflicts}


def restore(clone: Path, name: Path) -> None:
    """Make the file as it is in the commit."""
    _git(clone, "checkout", "HEAD", "--", name.as_posix())


def _names(clone: Path, *options: str) -> list[Path]:
    listing = _git(clone, "diff", "--name-only", "-z", *options).decode()
    return [Path(name) for name in listing.split("\0") if name]


def _git(clone: Path, *words: str) -> bytes:
    result = subprocess.run(["git", "--literal-pathspecs", *words], cwd=clone, capture_output=True)
    if result.returncode:
        raise CommandError(
            f"git failed in {clone}: {result.stderr.decode(errors='replace').strip()}\n"
            "Put that right, or work outside the clone: svmlesson lab DIR"
        )
    return result.stdout
