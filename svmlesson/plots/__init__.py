"""The course's figures.

Each function that draws takes ``ax``, by default the current axes, and returns the axes that it drew on.
"""

from svmlesson.plots import style
from svmlesson.plots.figures import legend, panels, show
from svmlesson.plots.plane import arrow, decision, field, line, points, slab, support_vectors
from svmlesson.plots.style import use_style

__all__ = [
    "arrow",
    "decision",
    "field",
    "legend",
    "line",
    "panels",
    "points",
    "show",
    "slab",
    "style",
    "support_vectors",
    "use_style",
]
