"""The output of a live figure, which holds a widget and a picture."""

from collections.abc import Mapping
from typing import Any

from svmlesson._internal.mime import WIDGET_VIEW


def keep_only_pictures(notebook: Mapping[str, Any]) -> None:
    """Drop each live figure's widget. It dies with its kernel, and would then show as an error."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)
