"""Who a student is, and what they handed in."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    """A name, the number by which Canvas or Moodle knows it, and the login or email that a roster gives."""

    name: str
    platform: str = ""
    id: str = ""
    login: str = ""

    @property
    def key(self) -> str:
        """What the tables call the student. It never depends on who else is in the class."""
        if self.platform == "moodle" and self.login:  # Moodle's numbers change with each assignment
            return self.login
        return f"{self.name} {self.id}".strip()

    @property
    def identity(self) -> str:
        """What stays the same within one assignment, even if the name changes."""
        return f"{self.platform} {self.id}" if self.id else self.name


@dataclass(frozen=True)
class Origin:
    """What a file's name says: whose it is and, from Canvas, whether it is late and its number there."""

    student: Student
    late: bool = False
    attachment: str = ""


@dataclass(frozen=True)
class File:
    """A file that was handed in. `parts` is its path within the folder or zip; a folder's ends in ""."""

    parts: tuple[str, ...]
    read: Callable[[], bytes]


def is_notebook(name: str) -> bool:
    """Browsers and mail programs add to the suffix, as in .ipynb.txt."""
    return ".ipynb" in name.lower()
