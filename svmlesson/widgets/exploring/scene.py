"""Two columns and two classes of a table, as points in a fixed view."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from svmlesson._internal.arrays import Floats, Ints
from svmlesson.widgets.exploring.tables import Table

ASPECT = 1.5
MOST_TRAINING, MOST_HELD_OUT = 400, 1000
"""More training points would hide each other and slow the sliders, so a larger table is sampled."""
THE_REST = -1


@dataclass(frozen=True)
class Scene:
    """What stays put while the sliders move. Coordinates are those that the SVM sees.

    Attributes
    ----------
    training, held_out : ndarray of shape (n, 3)
        A row is x₁, x₂ and a label of ±1.
    view : ndarray of shape (2, 2)
        The ends of each axis. Both have one scale, so distances look true.
    ticks : list
        For each axis, pairs of a position and its label in the table's own units.
    names : list of str
        The positive class and the negative one.
    caption : str
        What was done to the table.
    """

    training: Floats
    held_out: Floats
    view: Floats
    ticks: list[list[tuple[float, str]]]
    axis_labels: list[str]
    names: list[str]
    caption: str


def make_scene(
    table: Table,
    columns: tuple[int, int],
    classes: tuple[int, int],
    held_out: float | None = None,
    standardise: bool | None = None,
) -> Scene:
    """Pick, split and scale the points. `classes` is the positive one, then the negative one or THE_REST."""
    X = table.columns.iloc[:, list(columns)].to_numpy(float, na_value=np.nan)
    positive, negative = classes
    complete = np.isfinite(X).all(axis=1) & (table.codes >= 0)
    chosen = complete & (np.isin(table.codes, classes) | (negative == THE_REST))
    X, y = X[chosen], np.where(table.codes[chosen] == positive, 1.0, -1.0)
    train, test = _split(y, (0.3 if len(y) >= 40 else 0.0) if held_out is None else held_out)

    mean, spread = (X[train].mean(axis=0), X[train].std(axis=0)) if len(y) > 1 else (np.zeros(2), np.ones(2))
    spread[spread <= 1e-12 * abs(mean)] = 1.0  # a constant column
    if standardise is None:  # the sliders' ranges suit numbers of about 1
        standardise = bool(np.any((abs(mean) > 4) | (spread > 4) | (spread < 0.25)))
    if not standardise:
        mean, spread = np.zeros(2), np.ones(2)
    points = np.column_stack([(X - mean) / spread, y])
    drawn = points[np.concatenate([train, test]), :2]
    view = _view(drawn)

    notes = ["Both columns are standardised: σ and the margin are in standard deviations."] * standardise
    if len(train) + len(test) < len(y):
        notes.append(f"Of {len(y):,} rows, a random {len(train)} train and {len(test):,} are held out.")
    if beyond := np.any((drawn < view[:, 0]) | (drawn > view[:, 1]), axis=1).sum():
        notes.append(f"Outliers that count but lie beyond the axes: {beyond}.")
    if not complete.all():
        notes.append(f"Rows left out for a missing value: {np.sum(~complete):,}.")
    return Scene(
        points[train],
        points[test],
        view,
        [_ticks(view[j], mean[j], spread[j]) for j in (0, 1)],
        [table.columns.columns[j] for j in columns],
        [table.classes[positive], "the rest" if negative == THE_REST else table.classes[negative]],
        " ".join(notes),
    )


def _split(y: Floats, share: float) -> tuple[Ints, Ints]:
    """Training and held-out rows. Each class keeps its proportion, and at least one training row."""
    rng = np.random.default_rng(0)
    trained = min(1 - share, MOST_TRAINING / max(len(y), 1))
    train, test = [], []
    for label in (1, -1):
        rows = rng.permutation(np.flatnonzero(y == label))
        cut = max(1, round(trained * len(rows)))
        train.append(rows[:cut])
        test.append(rows[cut:][: round(MOST_HELD_OUT * len(rows) / len(y)) if share and len(y) else 0])
    return np.sort(np.concatenate(train)), np.sort(np.concatenate(test))


def _view(X: Floats) -> Floats:
    low, high = (X.min(axis=0), X.max(axis=0)) if len(X) else (np.zeros(2), np.zeros(2))
    if len(X) >= 200:  # a few outliers must not squeeze the rest into a corner
        first, last = np.quantile(X, [0.01, 0.99], axis=0)
        if room := 0.25 * np.max(last - first):
            low, high = np.maximum(low, first - room), np.minimum(high, last + room)
    shape = np.array([ASPECT, 1.0])
    reach = (0.62 if len(X) < 40 else 0.55) * np.max((high - low) / shape) or 2.5
    return ((low + high) / 2)[:, None] + np.outer(reach * shape, [-1, 1])


def _ticks(ends: Floats, mean: float, spread: float) -> list[tuple[float, str]]:
    low, high = ends * spread + mean
    values = np.asarray(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high))
    return [
        (float((value - mean) / spread), f"{value + 0:,.12g}".replace("-", "−"))
        for value in values[(low <= values) & (values <= high)]
    ]
