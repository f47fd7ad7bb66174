"""The files in a folder or zip of submissions. Nothing is unpacked, and nothing is written."""

import os
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from svmlesson.course.errors import CommandError
from svmlesson.course.grading.students import File
from svmlesson.course.sheets.notebook import Unreadable

MAX_NOTEBOOK_BYTES = 50 * 2**20
MAX_ARCHIVE_BYTES = 4 * 2**30
MAX_ARCHIVE_FILES = 50_000

_CLUTTER = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


@contextmanager
def open_files(source: Path, skip: Path, encoding: str = "utf-8") -> Iterator[list[File]]:
    """The files in order, apart from the folder `skip`. `encoding` is for names that are not UTF-8."""
    try:
        if source.is_dir():
            files = list(_in_folder(source.resolve(), skip.resolve(), encoding))
            archive = None
        else:
            archive = zipfile.ZipFile(source, metadata_encoding=encoding)
    except FileNotFoundError:
        raise CommandError(f"{source} does not exist. Give a folder or a zip of submissions.") from None
    except zipfile.BadZipFile:
        raise CommandError(f"{source} is not a folder or a whole zip. Download it again.") from None
    except (UnicodeDecodeError, LookupError):
        raise CommandError(
            f"The file names in {source} are not {encoding}. Name their encoding, as in --encoding cp932 "
            "for a zip from Japanese Windows, or --encoding cp850 for one from Western Europe."
        ) from None
    if archive is None:
        yield sorted(files, key=lambda file: file.parts)
    else:
        with archive:
            yield sorted(_in_archive(archive), key=lambda file: file.parts)


def _read(open_file: Callable[[], IO[bytes]]) -> bytes:
    """The content, if it is small enough for a notebook."""
    try:
        with open_file() as stream:
            content = stream.read(MAX_NOTEBOOK_BYTES + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise Unreadable(f"the file cannot be read ({error})") from None
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise Unreadable(f"the file is over {MAX_NOTEBOOK_BYTES >> 20} MB; clear its outputs")
    return content


def _parts(path: str) -> tuple[str, ...]:
    """The steps of a path, spelled as on any other system; none if it is a system's clutter."""
    parts = tuple(
        part for part in unicodedata.normalize("NFC", path).split("/") if part not in ("", ".", "..")
    )
    return () if any(part[0] == "." or part.lower() in _CLUTTER for part in parts) else parts


def _in_folder(root: Path, skip: Path, encoding: str) -> Iterator[File]:
    def open_inside(path: Path) -> IO[bytes]:
        if not (path.resolve().is_relative_to(root) and path.is_file()):  # a link to the solutions, say
            raise OSError("it is not a plain file inside the folder of submissions")
        return path.open("rb")

    def readable(step: str) -> str:
        undecoded = any("\udc80" <= letter <= "\udcff" for letter in step)  # how Python keeps stray bytes
        return os.fsencode(step).decode(encoding) if undecoded else step

    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if _parts(name) and Path(folder, name) != skip]
        for name in files + folders:  # a folder too, so that a student's empty one is reported
            path = Path(folder, name)
            if parts := _parts("/".join(map(readable, path.relative_to(root).parts))):
                yield File(
                    (*parts, "") if name in folders else parts, partial(_read, partial(open_inside, path))
                )


def _in_archive(archive: zipfile.ZipFile) -> list[File]:
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_FILES or sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
        raise CommandError(
            f"{archive.filename} unpacks to more than {MAX_ARCHIVE_BYTES >> 30} GB or "
            f"{MAX_ARCHIVE_FILES:,} files. Take the notebooks out of it, and grade their folder."
        )
    files = [
        File((*parts, "") if member.is_dir() else parts, partial(_read, partial(archive.open, member)))
        for member in members
        if (parts := _parts(member.filename.replace("\\", "/")))
    ]
    for parts, count in Counter(file.parts for file in files).items():
        if count > 1 and parts[-1]:
            raise CommandError(
                f"{archive.filename} holds {count} files named {'/'.join(parts)}. Rename them."
            )
    return files
