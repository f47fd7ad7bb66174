"""The controls of live figures: ipywidgets, each made in one call and all of one look."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets
import traitlets


def slider(label: str, low: float, high: float, start: float, step: float | None = None) -> Any:
    """A linear slider. With no `step` it takes a power of ten that gives a hundred stops or more."""
    _check_range(label, low, high, start)
    step = step or 10.0 ** math.floor(math.log10((high - low) / 100))
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    return ipywidgets.FloatSlider(
        start, min=low, max=high, step=step, readout_format=f".{decimals}f", description=label
    )


def log_slider(label: str, low: float, high: float, start: float) -> Any:
    """A logarithmic slider, for C, σ or λ. The ends are values, not exponents."""
    _check_range(label, low, high, start)
    if low <= 0:
        raise ValueError(f"The logarithmic slider {label!r} must begin above 0, not at {low}.")
    decades = math.log10(start / low)
    step = decades / stops if (stops := round(decades / 0.05)) else 0.05  # the start must be one of the stops
    digits = ".2r" if low >= 1e-6 and high <= 1e6 else ".2"  # the second writes 1e-8 for 0.000000010
    return ipywidgets.FloatLogSlider(
        start, min=math.log10(low), max=math.log10(high), step=step, readout_format=digits, description=label
    )


def int_slider(label: str, low: int, high: int, start: int) -> Any:
    """A slider over the whole numbers from `low` to `high`, both included."""
    _check_range(label, low, high, start)
    return ipywidgets.IntSlider(start, min=low, max=high, description=label)


def choice(label: str, options: Sequence[Any] | Mapping[str, Any], start: Any = None) -> Any:
    """One of `options`, by default the first. A mapping shows its keys and passes on its values."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(o), o) for o in options]
    return ipywidgets.Dropdown(
        options=pairs, value=pairs[0][1] if start is None else start, description=label
    )


def switch(label: str, start: bool = False) -> Any:
    """A box to tick."""
    return ipywidgets.Checkbox(start, description=label)


def text_box(label: str, start: str) -> Any:
    """A line of text. The figure follows each keystroke, so it must cope with an empty line."""
    return ipywidgets.Text(start, description=label).add_class("svm-wide")


def player(label: str, last: int, start: int = 0, seconds: float = 0.4) -> Any:
    """Steps 0 to `last`: a slider, buttons for one step back and on, and play at `seconds` a step."""
    return Player(int_slider(label, 0, last, start), seconds).add_class("svm-wide")


class Player(ipywidgets.HBox):
    """A slider with transport buttons, which has a value like any other control."""

    value = traitlets.Int()

    def __init__(self, steps: Any, seconds: float) -> None:
        self.min, self.max = steps.min, steps.max
        play = ipywidgets.Play(steps.value, max=steps.max, interval=round(1000 * seconds), show_repeat=False)
        back = ipywidgets.Button(description="−1", tooltip="One step back")
        on = ipywidgets.Button(description="+1", tooltip="One step on")
        back.on_click(lambda _: steps.set_trait("value", steps.value - 1))
        on.on_click(lambda _: steps.set_trait("value", steps.value + 1))
        super().__init__([steps, back, on, play])
        self._play = play
        self._playing = "playing" if play.has_trait("playing") else "_playing"  # ipywidgets 8, or 7
        self._halted = False
        play.observe(self._resume, self._playing)
        play.observe(self._follow, "value")
        traitlets.link((steps, "value"), (self, "value"))
        self.observe(lambda change: play.set_trait("value", change.new), "value")

    def halt(self) -> None:
        """Stop playing, and ignore any step that is already on its way from the page."""
        self._halted = True
        self._play.set_trait(self._playing, False)

    def _resume(self, change: Any) -> None:
        if change.new:
            self._halted = False

    def _follow(self, change: Any) -> None:
        rewound = change.new == self.min  # by the stop button
        if rewound or not self._halted:
            self.value = change.new
        else:
            self._play.value = self.value


def _check_range(label: str, low: float, high: float, start: float) -> None:
    if not (low <= start <= high and low < high):
        raise ValueError(f"The slider {label!r} needs low ≤ start ≤ high, not {low}, {start} and {high}.")
