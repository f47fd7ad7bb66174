"""Find every live figure, and the positions that its controls can take. Tests and benchmarks use both."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np

from svmlesson import widgets
from svmlesson.widgets.live import Live


def live_figures() -> dict[str, Callable[[], Live]]:
    """The public functions of `svmlesson.widgets` that are declared to return a live figure."""
    found: dict[str, Callable[[], Live]] = {}
    for entry in pkgutil.walk_packages(widgets.__path__, f"{widgets.__name__}."):
        module = importlib.import_module(entry.name)
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and not name.startswith("_"):
                returns = inspect.signature(function, eval_str=True).return_annotation
                if inspect.isclass(returns) and issubclass(returns, Live):
                    found[f"{entry.name.split('.')[2]}.{name}"] = function
    return found


def positions(control: Any, count: int = 2) -> list[Any]:
    """Up to `count` evenly spread values of a slider, ends included, or all the cases of another control."""
    if isinstance(control, ipywidgets.Dropdown):
        return [value for _, value in control.options]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if isinstance(control, ipywidgets.Text):
        return ["", control.value * 20, r"<b>$\5 日本 $"]
    spread = np.linspace(control.min, control.max, count)
    if isinstance(control, ipywidgets.FloatLogSlider):
        return (10**spread).tolist()
    return sorted({type(control.value)(value) for value in spread})
