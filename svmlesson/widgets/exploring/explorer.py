"""The explorer: an SVM that is refitted as its points are dragged and its sliders are moved."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from svmlesson._internal.arrays import Floats
from svmlesson._internal.parameters import check_positive
from svmlesson.datasets.explorer_sets import BUILT_IN
from svmlesson.kernels import RBF, Kernel, Linear, Polynomial
from svmlesson.widgets.controls import choice, int_slider, log_slider
from svmlesson.widgets.exploring.canvas import Canvas, frame_message, scene_message
from svmlesson.widgets.exploring.fit import fit
from svmlesson.widgets.exploring.scene import THE_REST, Scene, make_scene
from svmlesson.widgets.exploring.still import still
from svmlesson.widgets.exploring.tables import Table, as_table
from svmlesson.widgets.live import Frame, Live, State

KERNELS = {"linear": "linear", "polynomial": "poly", "Gaussian": "rbf"}
CONTROLS = ("data", "kernel", "C", "sigma", "degree")
PICKERS = ("data", "across", "up", "positive", "negative")
"""The parts of the state that decide the scene. In `controls`, "data" stands for them all."""
ALT = "Two classes of points in the plane, with an SVM's boundary, margins and support vectors."


class Explorer(Live):
    """The live figure that `explorer` makes.

    Its frame holds ``svm``, ``alpha``, ``bounded``, ``width``, ``field``, ``training_error`` and, if any rows
    are held out, ``held_out_error``.

    Parameters
    ----------
    table : Table or None
        The data, or None for the built-in sets.
    start : dict
        The first value of every setting, whether or not it has a control.
    controls : dict
        The controls that are shown, by the names of their settings.
    alt : str
        What the figure shows, for a reader who cannot see it.
    **splitting
        ``held_out`` and ``standardise``, as for `explorer`.

    Examples
    --------
    >>> figure = explorer([[0, 0], [2, 0]], [-1, 1], kernel="linear", C=math.inf)
    >>> figure.points = [[0, 0, -1], [4, 0, 1]]
    >>> figure.frame.readout
    'support vectors 2 of 2, margin width 4.00, training error 0.0%'
    """

    def __init__(
        self, table: Table | None, start: State, controls: dict[str, Any], alt: str, **splitting: Any
    ) -> None:
        self._table, self._defaults, self._splitting = table, start, splitting
        self._picked: list[Any] | None = None
        when = {
            name: lambda state, kernel=kernel: (start | state)["kernel"] == kernel
            for name, kernel in (("sigma", "rbf"), ("degree", "poly"))
            if name in controls
        }
        super().__init__(Canvas(alt=alt), controls, when)
        self.view.observe(self.refresh, "points")

    @property
    def points(self) -> Floats:
        """The training points as the SVM sees them: rows of x₁, x₂ and a label of ±1. Assign to redraw."""
        rows = np.array(self.view.points, dtype=float).reshape(-1, 3)
        rows.flags.writeable = False  # a change in place would redraw nothing
        return rows

    @points.setter
    def points(self, rows: Any) -> None:
        rows = np.asarray(rows, dtype=float)
        if rows.shape[1:] != (3,) or not np.isfinite(rows).all() or np.any(abs(rows[:, 2]) != 1):
            raise ValueError("Each point must be a row of two finite coordinates and a label of +1 or −1.")
        self.view.points = rows.tolist()

    def reset(self) -> Frame:
        """Go back to the first state, the first points and the first tool."""
        self._picked = None
        self.view.resets += 1
        return super().reset()

    def picture(self) -> Image.Image:
        """The present state as a still picture, with its readout."""
        return still(self.scene, self.points, self.frame)

    def _draw(self, state: State) -> Frame:
        state = self._defaults | state
        if (picked := [state.get(name) for name in PICKERS]) != self._picked:
            self._picked, self.scene = picked, self._scene(state)
            self.view.scene = scene_message(self.scene, hard=math.isinf(state["C"]))
            self.points = self.scene.training
        named = {"linear": Linear(), "poly": Polynomial(state["degree"]), "rbf": RBF(state["sigma"])}
        kernel = named[state["kernel"]] if isinstance(state["kernel"], str) else state["kernel"]
        return fit(self.scene, self.points, kernel, state["C"])

    def _scene(self, state: State) -> Scene:
        table = self._table or as_table(*BUILT_IN[state["data"]]())
        columns = (state["across"], state["up"])
        classes = (state["positive"], state["negative"])
        return make_scene(table, columns, classes, **self._splitting)

    def _message(self) -> dict[str, Any]:
        return frame_message(self.frame)


def explorer(
    X: Any = None,
    y: Any = None,
    *,
    kernel: str | Kernel = "rbf",
    C: float = 10.0,
    sigma: float = 1.0,
    degree: int = 3,
    controls: Sequence[str] = CONTROLS,
    data: str | Sequence[str] = "penguins",
    columns: Sequence[Any] = (0, 1),
    held_out: float | None = None,
    standardise: bool | None = None,
    alt: str = ALT,
) -> Explorer:
    """Show an SVM in the plane, with sliders to move and points to add, drag and remove.

    Parameters
    ----------
    X : array of shape (n, d), DataFrame, or table with ``data`` and ``target``, optional
        With more than two columns or classes, menus choose among them. With no `X`, the built-in sets.
    y : array of shape (n,), optional
        The labels or, for a DataFrame, the name of their column, which by default is the last.
    kernel : {"linear", "poly", "rbf"} or Kernel
        The polynomial is (xᵀz + 1)^degree. A kernel object is used as it is, and has no slider.
    C, sigma, degree : float
        First values. ``C=math.inf`` is the hard margin, and has no slider.
    controls : sequence of {"data", "kernel", "C", "sigma", "degree"}
        Which to show. The others keep their first values.
    data : str or sequence of str
        The built-in set to begin with, or the only ones to offer.
    columns : pair of str or int
        The columns of `X` to begin with.
    held_out : float, optional
        The share of rows kept back for scoring. By default 0.3, or none of fewer than 40 rows.
    standardise : bool, optional
        Scale both columns to mean 0 and deviation 1. By default, only if they are far from that.
    alt : str
        What the figure shows, for a reader who cannot see it.

    Examples
    --------
    >>> figure = explorer([[0, 0], [2, 0]], ["no", "yes"], kernel="linear", C=math.inf)
    >>> figure.frame.readout
    'support vectors 2 of 2, margin width 2.00, training error 0.0%'
    """
    controls = [controls] if isinstance(controls, str) else controls
    _check_among("controls", controls, CONTROLS)
    check_positive("C", C, infinite=True)
    RBF(sigma), Polynomial(degree)  # they refuse bad values
    if held_out is not None and not 0 <= held_out < 1:
        raise ValueError(f"held_out is a share of the rows, at least 0 and below 1, not {held_out!r}.")
    kernels: dict[str, Any] = KERNELS | ({str(kernel): kernel} if isinstance(kernel, Kernel) else {})
    _check_among("kernel", [kernel], list(kernels.values()))

    table = None if X is None else as_table(X, y)
    start, menus = _built_in_menus(data) if table is None else _table_menus(table, columns)
    start |= {"kernel": kernel, "C": C, "sigma": sigma, "degree": int(degree)}
    makers = {
        "kernel": lambda: choice("kernel", kernels, kernel),
        "C": lambda: log_slider("C", min(0.01, C), max(1000, C), C),
        "sigma": lambda: log_slider("σ", min(0.1, sigma / 10), max(10, sigma * 10), sigma),
        "degree": lambda: int_slider("degree", 1, max(8, start["degree"]), start["degree"]),
    }
    shown = {
        name: choice(label, items, start[name])
        for name, (label, items) in menus.items()
        if "data" in controls
    }
    shown |= {name: make() for name, make in makers.items() if name in controls and start[name] != math.inf}
    return Explorer(table, start, shown, alt, held_out=held_out, standardise=standardise)


def _built_in_menus(data: str | Sequence[str]) -> tuple[State, dict[str, Any]]:
    names = [data] if isinstance(data, str) else list(data) or [""]
    _check_among("data", names, list(BUILT_IN))
    start = {"data": names[0], "across": 0, "up": 1, "positive": 1, "negative": 0}
    return start, {"data": ("data", list(BUILT_IN) if isinstance(data, str) else names)}


def _table_menus(table: Table, columns: Sequence[Any]) -> tuple[State, dict[str, Any]]:
    if isinstance(columns, str) or len(columns) != 2:
        raise ValueError(f"columns must be two names or numbers, not {columns!r}.")
    positive, negative = (1, 0) if len(table.classes) == 2 else (0, THE_REST)
    across, up = map(table.place, columns)
    menus: dict[str, Any] = {}
    if table.columns.shape[1] > 2:
        names = {name: j for j, name in enumerate(table.columns)}
        menus |= {"across": ("across", names), "up": ("up", names)}
    if len(table.classes) > 2:
        classes = {name: j for j, name in enumerate(table.classes)}
        menus |= {
            "positive": ("class", classes),
            "negative": ("against", {"all the rest": THE_REST} | classes),
        }
    return {"across": across, "up": up, "positive": positive, "negative": negative}, menus


def _check_among(option: str, values: Sequence[Any], known: Sequence[Any]) -> None:
    for value in values:
        if value not in known:
            raise ValueError(f"Unknown {option} {value!r}. Choose from {list(known)}.")
