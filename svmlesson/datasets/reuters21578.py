"""The whole of Reuters-21578: finding its 22 SGML files and reading the stories in them."""

import html
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

from svmlesson._internal.bars import progress_bar
from svmlesson.datasets.corpus import Corpus, Story

URLS = (
    "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz",
    "https://archive.ics.uci.edu/ml/machine-learning-databases/reuters21578-mld/reuters21578.tar.gz",
)
SHA256 = "3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30"
ARCHIVE = "reuters21578.tar.gz"
STORIES_IN = {f"reut2-{k:03}.sgm": 1000 if k < 21 else 578 for k in range(22)}


def fetch_reuters21578(path: str | os.PathLike[str] | None = None) -> Corpus:
    """Reuters-21578, Distribution 1.0, in the ModApte split: 9,603 training and 3,299 test stories.

    The text belongs to Reuters Ltd. and is for research purposes only.

    Parameters
    ----------
    path : folder, tar archive or zip archive, optional
        Where the files reut2-000.sgm to reut2-021.sgm are. The default is the environment variable
        SVMLESSON_REUTERS. If that is not set, the archive is downloaded once, checked and cached.

    Returns
    -------
    Corpus
        With the split's 118 topics. Its `stories` are all 21,578, those outside the split included.

    Raises
    ------
    OSError
        If the collection cannot be found or downloaded, or is incomplete.

    Examples
    --------
    >>> from svmlesson.datasets import fetch_reuters21578
    >>> fetch_reuters21578()  # doctest: +SKIP
    ModApte: 9,603 training and 3,299 test stories, 7,869 terms, 118 topics
    """
    source = Path(path or os.environ.get("SVMLESSON_REUTERS") or _download()).expanduser()
    files, stories = _read(source), []
    for name, expected in STORIES_IN.items():
        if name not in files:
            raise _unusable(source, f"it has no {name}")
        found = parse_sgml(files[name].decode("latin-1"))
        if len(found) != expected:
            raise _unusable(source, f"{name} has {len(found):,} whole stories instead of {expected:,}")
        stories += found
    return Corpus.from_stories("ModApte", stories)


def parse_sgml(sgml: str) -> list[Story]:
    """The stories of one file. A story's text is its title, then its body.

    Parameters
    ----------
    sgml : str
        The content of a file such as reut2-000.sgm, decoded as Latin-1.

    Examples
    --------
    >>> tag = '<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="7">'
    >>> parse_sgml(tag + "<TOPICS><D>corn</D></TOPICS><TITLE>Corn up</TITLE></REUTERS>")
    [Story(id=7, text='Corn up', topics=frozenset({'corn'}), split='test')]
    """
    return [_story(record) for record in sgml.split("</REUTERS>")[:-1] if "<REUTERS " in record]


def _story(record: str) -> Story:
    tag = dict(re.findall(r'(\w+)="([^"]*)"', record.partition("<REUTERS ")[2].partition(">")[0]))
    splits: dict[str, Literal["train", "test"]] = {"TRAIN": "train", "TEST": "test"}
    split = splits.get(tag["LEWISSPLIT"]) if tag["TOPICS"] == "YES" else None  # this defines ModApte
    topics = frozenset(re.findall("<D>(.*?)</D>", _inside("TOPICS", record)))
    # A brief story has only a title. An unprocessed one has neither title nor body, only bare text.
    text = f"{_inside('TITLE', record)}\n{_inside('BODY', record)}".strip() or _inside("TEXT", record)
    text = html.unescape(text).replace("\r\n", "\n")  # unescaping drops control codes such as &#3;
    return Story(int(tag["NEWID"]), text.strip(), topics, split)


def _inside(element: str, record: str) -> str:
    return record.partition(f"<{element}")[2].partition(">")[2].partition(f"</{element}>")[0]


def _download() -> str:
    import pooch  # slow to import, and most runs download nothing

    def download(*arguments: Any) -> None:  # called only if the cache lacks the file
        with progress_bar(unit="B", unit_scale=True, total=1) as bar:
            pooch.HTTPDownloader(progressbar=bar, timeout=30)(*arguments)

    causes = ""
    for url in URLS:
        try:
            return pooch.retrieve(url, SHA256, ARCHIVE, pooch.os_cache("svmlesson"), downloader=download)
        except (OSError, ValueError) as error:  # pooch keeps a file only once its checksum is right
            cause = "what arrived has the wrong checksum" if isinstance(error, ValueError) else error
            causes += f"\n  {url}: {cause}"
    raise OSError(
        f"Reuters-21578 could not be downloaded.{causes}\n"
        "Check the network and try again, or save one of those by other means and set SVMLESSON_REUTERS "
        "to that file. The embedded counts (load_reuters) need no network."
    )


def _read(source: Path) -> dict[str, bytes]:
    """The collection's files by name. Nothing is unpacked to disk."""
    if not source.exists():
        raise _unusable(source, "there is no such file or folder")
    if source.is_dir():
        paths = [*source.glob("*/reut2-*.sgm"), *source.glob("reut2-*.sgm")]
        if not paths and (source / ARCHIVE).exists():
            return _read(source / ARCHIVE)
        return {path.name: path.read_bytes() for path in paths}
    with source.open("rb") as archive:
        try:
            return dict(_unzip(archive) if zipfile.is_zipfile(archive) else _untar(archive))
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError):
            raise _unusable(source, "it is cut off, damaged, or not a tar or zip archive") from None


def _untar(archive: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    archive.seek(0)
    with tarfile.open(fileobj=archive) as tar:
        for member in tar:
            if (name := PurePosixPath(member.name).name) in STORIES_IN and (file := tar.extractfile(member)):
                yield name, file.read()


def _unzip(archive: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.namelist():
            if (name := PurePosixPath(member).name) in STORIES_IN:
                yield name, zipped.read(member)
            elif name == ARCHIVE:
                yield from _untar(zipped.open(member))


def _unusable(source: Path, cause: str) -> OSError:
    return OSError(
        f"Reuters-21578 cannot be read from {source}: {cause}. Give a folder or archive that holds "
        f"reut2-000.sgm to reut2-021.sgm, as the path or in SVMLESSON_REUTERS. A whole copy is at {URLS[0]}"
    )
