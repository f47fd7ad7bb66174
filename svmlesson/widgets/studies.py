"""Lesson 11's live figure: a study's table, one column and one row at a time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmlesson.datasets import load_reuters
from svmlesson.plots import style
from svmlesson.text import TOP_TEN, Study, dumais
from svmlesson.widgets import Frame, LiveFigure, controls


def browse_study(study: Study | None = None) -> LiveFigure:
    """Published beside measured: one method on every row of a study, and one row for every method.

    Parameters
    ----------
    study : Study, optional
        By default, two of Dumais's methods are run on the ten largest topics.

    Examples
    --------
    >>> study = dumais(load_reuters(), ["Rocchio"], ["wheat", "corn"])
    >>> figure = browse_study(study)
    """
    study = study or dumais(load_reuters(), ["Rocchio", "Bayes"], TOP_TEN)
    # Error is a few tenths of a per cent, and cannot share an axis with the rest.
    tables = [
        table.drop("error", errors="ignore") for table in (study.measured, study.plus_minus, study.published)
    ]
    measured, plus_minus, published = tables
    rows, methods = list(measured.index), list(measured.columns)
    lowest = np.nanmin([measured - plus_minus, published])
    ours: dict[str, Any] = {"marker": "o", "color": style.BLUE, "linestyle": "none"}
    theirs: dict[str, Any] = {"marker": "D", "color": style.RED, "linestyle": "none", "fillstyle": "none"}

    def background(by_row: Axes, by_method: Axes) -> None:
        for ax, names in (by_row, rows), (by_method, methods):
            ax.set(xlim=(lowest - 2, 101), ylim=(len(names) - 0.4, -0.6))
            ax.set_yticks(range(len(names)), names)
        unit = "%" if study.decides else "break-even, %"
        by_row.set_xlabel(f"the chosen method: {unit}")
        by_method.set_xlabel(f"the chosen row: {unit}")
        by_row.plot([], label="measured, 95% interval", **ours)
        by_method.plot([], label="published", **theirs)
        for ax in by_row, by_method:
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0)

    def draw(by_row: Axes, by_method: Axes, method: str, row: str) -> Frame:
        column, line = [table[method] for table in tables], [table.loc[row] for table in tables]
        for ax, (value, half, quoted), chosen in (by_row, column, row), (by_method, line, method):
            places, at = np.arange(len(value)), list(value.index).index(chosen)
            ax.axhspan(at - 0.5, at + 0.5, color=style.PALE, alpha=0.6, linewidth=0)
            ax.hlines(places, value - half, value + half, color=style.BLUE)
            ax.plot(value.to_numpy(), places, **ours)
            ax.plot(quoted.to_numpy(), places, **theirs)
        value, half, quoted = (float(entries[row]) for entries in column)
        paper = "no figure was published" if np.isnan(quoted) else f"published {quoted:.1f}, as quoted"
        return Frame(f"{method} on {row}: measured {value:.1f} ± {half:.1f}; {paper}.", measured=value)

    return LiveFigure(
        draw,
        {
            "method": controls.choice("method", methods, methods[-1]),
            "row": controls.choice("row", rows, study.headline),
        },
        alt="Measured scores with their intervals, and the published ones. "
        "Left, one method on every row of the table. Right, every method on one row.",
        background=background,
        panels=2,
        height=4.0,
    )
