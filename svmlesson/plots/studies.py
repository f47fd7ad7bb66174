"""Published beside measured figures of a Reuters study."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from svmlesson.datasets.corpus import select
from svmlesson.plots import style
from svmlesson.text.results import Study


def published_beside_measured(
    study: Study, *, row: str | None = None, method: str | None = None, ax: Axes | None = None
) -> Axes:
    """Plot measured figures with their 95% intervals, and the published figure beside each.

    Parameters
    ----------
    study : Study
    row : str, optional
        Show this topic or measure for every method. The default is the study's headline.
    method : str, optional
        Instead, show every row for this method.
    ax : Axes, optional

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> from svmlesson.text import dumais
    >>> study = dumais(load_reuters(), ["Rocchio"], ["wheat", "corn"])
    >>> ax = published_beside_measured(study, method="Rocchio")
    >>> plt.close()
    """
    if row is not None and method is not None:
        raise ValueError("Give a row to compare the methods, or a method to compare the rows, but not both.")
    tables = study.measured, study.plus_minus, study.published
    if method is None:
        (name,) = select("row", row or study.headline, study.measured.index)
        measured, plus_minus, published = (table.loc[name] for table in tables)
    else:
        (name,) = select("method", method, study.measured.columns)
        # Error is a few tenths of a per cent; on the same axis it would squeeze the rest flat.
        measured, plus_minus, published = (table[name].drop("error", errors="ignore") for table in tables)

    ax = ax or plt.gca()
    places = np.arange(len(measured))
    ax.errorbar(places, measured, plus_minus, fmt="o", color=style.BLUE, label="measured, 95% interval")
    if published.notna().any():
        ax.plot(places + 0.18, published, "D", color=style.RED, fillstyle="none", label="published")
    ax.set_xticks(places, measured.index, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_xlim(-0.6, len(places) - 0.3)
    ax.set_ylim(top=min(ax.get_ylim()[1], 101))
    measure = (name if method is None else "value") if study.decides else "break-even point"
    ax.set_ylabel(f"{measure} (%)")
    ax.set_title(f"{study.title}: {name}", pad=30)
    ax.grid(axis="y", color=style.PALE)
    ax.set_axisbelow(True)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    return ax
