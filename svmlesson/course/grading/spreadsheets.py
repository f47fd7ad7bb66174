"""CSV files as spreadsheets save them, and as they may safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from svmlesson.course.errors import CommandError

Row = Sequence[str | float]
MAX_BYTES = 20 * 2**20

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?")


@dataclass(frozen=True)
class Table:
    """All the rows of a file, the place of its header, and its titles in lower case. Rows count from 0."""

    rows: list[list[str]]
    separator: str
    header: int
    titles: list[str]

    def records(self) -> Iterable[tuple[int, dict[str, str]]]:
        """Each row below the header that is not empty, with its place."""
        for place, row in enumerate(self.rows):
            if place > self.header and any(map(str.strip, row)) and _titles(row) != self.titles:
                cells = dict(zip(self.titles, map(as_typed, row), strict=False))
                yield place, dict.fromkeys(self.titles, "") | cells


def read_text(path: Path) -> str:
    """A small UTF-8 file, with or without a byte-order mark, spelled as the file names are."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CommandError(f"{path} is over {MAX_BYTES >> 20} MB. Is it the right file?")
        return unicodedata.normalize("NFC", path.read_bytes().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise CommandError(f"{path} is not UTF-8 text. Save it again as 'CSV UTF-8'.") from None
    except OSError as error:
        raise CommandError(f"Cannot open {path}: {error.strerror}.") from None


def read_table(path: Path, is_header: Callable[[set[str]], bool]) -> Table | None:
    """The table whose header is the first row that `is_header` accepts, with whichever separator has one."""
    text = read_text(path)
    for separator in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        )
        rows: list[list[str]] = []
        fault = None
        try:
            rows.extend(reader)
        except csv.Error as error:
            fault = error
        header = next((place for place, row in enumerate(rows) if is_header(set(_titles(row)))), None)
        if header is not None:
            if fault:
                raise CommandError(f"Row {len(rows) + 1} of {path} has a stray quotation mark ({fault}).")
            return Table(rows, separator, header, _titles(rows[header]))
    return None


def _titles(row: list[str]) -> list[str]:
    return [" ".join(cell.split()).casefold() for cell in row]


def as_text(text: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def as_typed(cell: str) -> str:
    """The inverse of `as_text`, without spaces at the ends."""
    cell = cell.strip()
    return cell[1:].strip() if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def as_number(text: str) -> float | None:
    """Points, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def csv_text(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    """Cells that are ready to write."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def csv_bytes(rows: Iterable[Row], for_excel: bool = False) -> bytes:
    """A table in which text stays text. Excel needs a byte-order mark to read more than ASCII."""

    def cell(value: str | float) -> str:
        return as_text(value) if isinstance(value, str) else f"{value:.5f}".rstrip("0").rstrip(".")

    text = csv_text([cell(value) for value in row] for row in rows)
    return text.encode("utf-8-sig" if for_excel and not text.isascii() else "utf-8", "replace")
