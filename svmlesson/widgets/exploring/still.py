"""The explorer as a still picture, for readers with no kernel."""

import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from PIL import Image

from svmlesson import plots
from svmlesson._internal.arrays import Floats
from svmlesson.plots import style
from svmlesson.widgets.blitting import Blitter
from svmlesson.widgets.exploring.canvas import ring_sizes
from svmlesson.widgets.exploring.scene import Scene
from svmlesson.widgets.live import WIDTH, Frame


def still(scene: Scene, points: Floats, frame: Frame) -> Image.Image:
    """Draw with matplotlib what the canvas shows."""
    with matplotlib.rc_context(style.RC | {"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser has the fonts that matplotlib lacks
        page = Blitter(["2d", "2d"], (2.7, 1), (WIDTH / 100, 4.9))
        ax, side = page.axes
        X, y, limits = points[:, :2], points[:, 2], scene.view.ravel().tolist()
        names = [textwrap.fill(name, 18, max_lines=2) for name in scene.names]
        plots.points(X, y, names=names, axis_labels=scene.axis_labels, limits=limits, ax=ax)
        for axis, ticks in zip((ax.xaxis, ax.yaxis), scene.ticks, strict=True):
            axis.set_ticks([place for place, _ in ticks], [label for _, label in ticks])
        for label, name in ((1, "held out"), (-1, None)) if len(scene.held_out) else ():
            held = scene.held_out[scene.held_out[:, 2] == label, :2]
            colour, marker = style.CLASS_COLOURS[label], style.CLASS_MARKERS[label]
            ax.scatter(
                held[:, 0], held[:, 1], s=14, marker=marker, facecolors="none", edgecolors=colour, label=name
            )
        if frame.solved:
            plots.field(frame["svm"].decision_function, ax=ax)
            first_ring, bounded = len(ax.collections), frame["bounded"]
            plots.support_vectors(X, frame["alpha"], frame["svm"].C, ax=ax)
            kinds = [kind for kind in ((frame["alpha"] > 0) & ~bounded, bounded) if kind.any()]
            drawn: list[Any] = list(ax.collections[first_ring:])
            for rings, kind in zip(drawn, kinds, strict=True):
                rings.set_sizes(rings.get_sizes() * np.interp(ring_sizes(frame)[kind], [0, 1], [0.4, 1]))
        side.legend(*ax.get_legend_handles_labels(), loc="upper left", borderaxespad=0.3)
        words = frame.readout.replace(", ", "\n") if frame.solved else textwrap.fill(frame.readout, 24)
        side.text(0.05, 0.05, words, size=12, linespacing=1.6)
        side.set_axis_off()
        page.figure.supxlabel(scene.caption, size=10, color=style.GREY, wrap=True)
        page.keep()
        return page.render()
