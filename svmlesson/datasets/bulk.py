"""The usual case, a text table of bare numbers, read by pandas in one go."""

import io
from itertools import islice

import numpy as np

from svmlesson._internal.arrays import Floats
from svmlesson.datasets.grids import Grid
from svmlesson.datasets.layout import Layout


def read_in_bulk(
    grid: Grid, layout: Layout, columns: list[int], decimal: str
) -> tuple[Floats, dict[int, str]] | None:
    """The features and each row's label, or None if anything calls for a look at each cell."""
    import pandas as pd

    width = layout.width
    if grid.lines is None or grid.separator in (" ", decimal) or layout.gaps:
        return None
    lines = grid.lines()
    above = "".join(islice(lines, layout.first_row - 1))
    body = lines.read().rstrip("\n").encode()
    # pandas forgives stray quotes, and may take a point for a decimal comma.
    if '"' in above or b'"' in body or b"\0" in body or (decimal == "," and b"." in body):
        return None
    features, label = columns[:-1], columns[-1]
    older = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)  # from then on it always rounds correctly
    try:
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=grid.separator,
            decimal=decimal,
            header=None,
            dtype=dict.fromkeys(range(width), object) | dict.fromkeys(features, float),
            na_filter=False,
            skip_blank_lines=False,
            **{"float_precision": "round_trip"} if older else {},
        )
    except ValueError:
        return None
    if frame.shape[1] != width:
        return None
    data = np.ascontiguousarray(frame[features])
    return (
        (data, dict(enumerate(frame[label].tolist(), layout.first_row))) if np.isfinite(data).all() else None
    )
