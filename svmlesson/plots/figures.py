"""Begin and end a figure: a row of panels, one legend beside them, and display with alt text."""

import io

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from PIL import Image

from svmlesson.plots import style

# Stored pixels for each pixel shown, so that figures stay sharp on a projector.
SHARPNESS = 1.5


def panels(*titles: str, share: bool = False) -> list[Axes]:
    """Start a figure with one panel for each title, side by side, and return their axes.

    Parameters
    ----------
    *titles : str
    share : bool
        Whether all panels have the same scales.

    Examples
    --------
    >>> left, right = panels("Before", "After")
    >>> plt.close()
    """
    _, axes = plt.subplots(1, len(titles), figsize=style.WIDE, sharex=share, sharey=share, squeeze=False)
    for ax, title in zip(axes[0], titles, strict=True):
        ax.set(title=title, anchor="N")  # titles line up even if the panels differ in shape
    return list(axes[0])


def legend(ax: Axes | None = None) -> Axes:
    """Put a legend to the right of the axes, clear of the data, naming each mark in the figure once.

    Parameters
    ----------
    ax : Axes, optional

    Examples
    --------
    >>> lines = plt.plot([0, 1], label="risk")
    >>> ax = legend()
    >>> plt.close()
    """
    ax = ax or plt.gca()
    marks = {
        name: mark
        for panel in ax.figure.axes
        for mark, name in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    ax.legend(marks.values(), marks.keys(), loc="center left", bbox_to_anchor=(1.02, 0.5))
    return ax


def show(alt: str) -> None:
    """Display the current figure and close it.

    Parameters
    ----------
    alt : str
        What the figure shows, for those who cannot see it.

    Examples
    --------
    >>> from contextlib import redirect_stdout
    >>> lines = plt.plot([0, 1])
    >>> with redirect_stdout(io.StringIO()):  # needed only outside a notebook
    ...     show("A line that rises from 0 to 1.")
    """
    figure = plt.gcf()
    drawn, small = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", dpi=SHARPNESS * style.RC["figure.dpi"], bbox_inches="tight")
    plt.close(figure)
    picture = Image.open(drawn).convert("RGB")
    # A palette of 256 colours takes about a third of the bytes.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(small, format="png")
    details = {"alt": alt, "width": round(picture.width / SHARPNESS)}
    display({"image/png": small.getvalue(), "text/plain": alt}, metadata={"image/png": details}, raw=True)
