"""Your own table, from a CSV file or a spreadsheet, as arrays."""

import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson.datasets import numerals
from svmlesson.datasets.bulk import read_in_bulk
from svmlesson.datasets.grids import HEAD, Grid, read_grid
from svmlesson.datasets.labels import read_labels
from svmlesson.datasets.layout import Layout, clean, find_layout

if TYPE_CHECKING:
    from sklearn.utils import Bunch


def load_table(
    path: str | PathLike[str],
    label: str | int | None = None,
    *,
    ignore: Sequence[str | int] = (),
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> "Bunch":
    """Read a table with one sample a row, from a CSV, TSV or .xlsx file.

    Parameters
    ----------
    path : str or path
        The file. Titles above the table and empty rows are skipped.
    label : str or int, optional
        The label column's name, or its position from 0. By default the last column that is not ignored.
    ignore : list of str or int
        Columns to leave out, such as names, dates and notes.
    header, decimal, sheet, encoding : optional
        Whether a row names the columns; the decimal mark, "." or ","; the worksheet's name; the text's
        encoding. They are needed only when the file leaves a doubt, and the error then asks for them.

    Returns
    -------
    Bunch
        ``data``, floats of shape (n, d); ``target``, of shape (n,); and ``feature_names``, d strings.

    Raises
    ------
    ValueError
        If a cell is missing or is not a number, or the file can be read in two ways.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "fruit.csv")
    >>> _ = path.write_text("width;weight;fruit\\n7,5;180;apple\\n5,8;120;lemon\\n")
    >>> table = load_table(path)
    >>> table.feature_names, table.data.tolist(), table.target.tolist()
    (['width', 'weight'], [[7.5, 180.0], [5.8, 120.0]], ['apple', 'lemon'])
    """
    from sklearn.utils import Bunch

    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if header is not None and not isinstance(header, bool):  # pandas's header=0 means True
        raise ValueError(f"header must be True, False or None, not {header!r}.")
    try:
        grid = read_grid(Path(path).expanduser(), sheet, encoding)
        layout = find_layout(list(islice(grid.rows(), HEAD)), header, label)
        columns = _choose_columns(layout, label, [ignore] if isinstance(ignore, str | int) else ignore)
        decimal = decimal or numerals.decimal_mark(_body(grid, layout, columns), grid.separator == ",")
        data, labels = read_in_bulk(grid, layout, columns, decimal) or _read_body(
            grid, layout, columns, decimal
        )
        target = read_labels(labels, layout, columns[-1], decimal, guessed=header is None)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    names = [layout.names.get(column, f"x{layout.columns.index(column) + 1}") for column in columns[:-1]]
    return Bunch(data=data, target=target, feature_names=names)


def _choose_columns(layout: Layout, label: str | int | None, ignore: Sequence[str | int]) -> list[int]:
    """The features, and after them the label."""
    ignored = set(map(layout.find, ignore))
    kept = [column for column in layout.columns if column not in ignored]
    chosen = kept[-1:] if label is None else [layout.find(label)]
    features = [column for column in kept if column not in chosen]
    if not features:
        raise ValueError("it has no column of features. A table needs one or more, beside the labels.")
    return features + chosen


def _body(grid: Grid, layout: Layout, columns: list[int]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The chosen cells of each row of data."""
    width, gaps, pick = layout.width, layout.gaps, itemgetter(*columns)
    for row, cells in grid.rows():
        if row < layout.first_row:
            continue
        for column in (*gaps, *range(width, len(cells))):
            if column < len(cells) and cells[column].strip():
                raise ValueError(
                    f"row {row}, column {column + 1} has {cells[column][:60]!r}, in a column with no name. "
                    "Name it or clear it, and put quotes around any cell that contains the separator."
                )
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        yield row, pick(cells)


def _read_body(grid: Grid, layout: Layout, columns: list[int], decimal: str) -> tuple[Floats, dict[int, str]]:
    """The features and each row's label, however they are written. An error names its cell."""
    currencies: dict[int, str] = {}

    def read(cell: str, row: int, column: int) -> float:
        value = numerals.number(cell, decimal)
        if value is None or not math.isfinite(value):
            problem = _problem(clean(cell), decimal, layout.names.get(column, layout.columns.index(column)))
            raise ValueError(f"{layout.place(row, column)} {problem}")
        if (sign := numerals.CURRENCY.search(cell)) and currencies.setdefault(column, sign[0]) != sign[0]:
            raise ValueError(
                f"{layout.place(row, column)} has {cell!r}, below {currencies[column]}. Use one currency."
            )
        return value

    data, labels = array("d"), {}
    for row, cells in _body(grid, layout, columns):
        features, labels[row] = cells[:-1], cells[-1]
        values = numerals.plain_numbers(features, decimal)
        if values is None or not math.isfinite(sum(values)):
            values = [read(cell, row, column) for cell, column in zip(features, columns, strict=False)]
        data.fromlist(values)
    return np.array(data).reshape(len(labels), -1), labels


def _problem(text: str, decimal: str, key: str | int) -> str:
    leave_out = f"or leave the column out with ignore=[{key!r}]."
    if numerals.MISSING.fullmatch(text):
        return f"has no value{f' ({text!r})' if text else ''}. Fill it in, delete the row, {leave_out}"
    if numerals.is_number(text) and numerals.number(text, decimal) is None:
        return f"has {text!r}, but the table's decimal mark is {decimal!r}. Write all numbers alike."
    return (
        f"has {text[:60]!r}, which is not a finite number. Write it as one, such as -1.5, "
        f"choose the column as the label with label={key!r}, {leave_out}"
    )
