"""The course's one visual code. Every figure, still or live, takes its colours and marks from here.

The hues are Okabe and Ito's, chosen to stay distinct for colour-blind readers, and no meaning rests on hue
alone: classes also differ in shape, and the kinds of support vector in the shape of their ring.
"""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib.colors import LinearSegmentedColormap

BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW = "#56B4E9", "#D55E00", "#F0E442"
INK, GREY, PALE = "#1A1A1A", "#6E6E6E", "#D9D9D9"

POSITIVE, NEGATIVE = BLUE, ORANGE
CLASS_COLOURS = {+1: POSITIVE, -1: NEGATIVE}
CLASS_MARKERS = {+1: "o", -1: "^"}
CLASS_NAMES = {+1: "y = +1", -1: "y = −1"}

# For curves, and for more than two classes.
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY, YELLOW)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")

# The score f, from −FIELD_LIMIT through 0 to +FIELD_LIMIT, in tints pale enough to draw points on.
FIELD_COLOURS = ("#FAE3B8", "#FFFFFF", "#BCDBF0")
FIELD_LIMIT = 2.0
FIELD_CMAP = LinearSegmentedColormap.from_list("score", FIELD_COLOURS)
# For matrices and maps: signed values, and values that run from low to high.
SIGNED_CMAP = LinearSegmentedColormap.from_list("signed", ("#A85F00", "#FFFFFF", BLUE))
MAGNITUDE_CMAP = "cividis"

# Keyword arguments for `plot` (f = 0 and f = ±1), `fill` (the slab) and `scatter` (the rest).
BOUNDARY: dict[str, Any] = {"color": INK, "linewidth": 2.0, "linestyle": "-"}
MARGIN: dict[str, Any] = {"color": GREY, "linewidth": 1.3, "linestyle": "--"}
SLAB: dict[str, Any] = {"color": GREY, "alpha": 0.16, "linewidth": 0}
POINT: dict[str, Any] = {"s": 55, "edgecolors": INK, "linewidths": 0.5, "zorder": 3}
# A free support vector (0 < α < C) wears a black circle; a bounded one (α = C), a red square.
FREE: dict[str, Any] = {"marker": "o", "edgecolors": INK, "facecolors": "none", "s": 220, "zorder": 4}
BOUNDED: dict[str, Any] = {"marker": "s", "edgecolors": RED, "facecolors": "none", "s": 170, "zorder": 4}

# In inches, at 100 pixels each: one panel, and a row of panels. Both fit a 1280 × 720 slide under a heading.
SINGLE, WIDE = (8.4, 3.9), (10.5, 3.7)

# DejaVu Sans has no Chinese, Japanese or Korean. These come with Linux, Windows and macOS, and fill the gap.
_FALLBACKS = ("Noto Sans CJK JP", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_INSTALLED = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}

RC: dict[Any, Any] = {
    "font.family": ["sans-serif", *(name for name in _FALLBACKS if name in _INSTALLED)],
    "figure.figsize": SINGLE,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "lines.linewidth": 2.0,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "image.cmap": MAGNITUDE_CMAP,
}


def use_style() -> None:
    """Give all later figures the course's sizes, fonts and colours. A lesson calls this once.

    Examples
    --------
    >>> with mpl.rc_context():  # a lesson leaves this out, and keeps the style
    ...     use_style()
    ...     print(mpl.rcParams["font.size"])
    13.0
    """
    mpl.rcParams.update(RC)


def can_draw(text: str) -> bool:
    """Whether the style's fonts have all the letters of the text.

    Parameters
    ----------
    text : str

    Examples
    --------
    >>> can_draw("α ≤ C")
    True
    """
    codes = {ord(letter) for letter in text if not letter.isascii()}
    for family in RC["font.family"] if codes else ():
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        codes = {code for code in codes if not font.get_char_index(code)}
    return not codes
