"""An answer as HTML that can do nothing: no markup of its own, no links, and no pictures from elsewhere."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from svmlesson.course.sheets.written import Piece

MAX_LETTERS = 20_000  # of one cell or output
PICTURES = ("image/png", "image/jpeg")

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "autolink"])
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)


def _image(_: object, tokens: Any, index: int, options: object, attachments: Mapping[str, Any]) -> str:
    name = tokens[index].attrs["src"].removeprefix("attachment:")
    pasted = {_MARKDOWN.normalizeLink(key): bundle for key, bundle in attachments.items()}
    return (
        _picture(pasted.get(name, {}))
        or f"<i>[a picture that is not in the notebook: {escape(name[:80])}]</i>"
    )


_MARKDOWN.add_render_rule("image", _image)


def prose(source: str, attachments: Mapping[str, Any] | None = None) -> str:
    """Markdown, with each formula's TeX in an element of the class "math"."""
    return str(_MARKDOWN.render(_shortened(source), dict(attachments or {})))


def code(source: str) -> str:
    """Text, as it was typed or printed."""
    return f"<pre>{escape(_shortened(source))}</pre>"


def answer(pieces: Iterable[Piece]) -> str:
    """Each cell, and the outputs that were saved with it."""
    return "".join(map(_piece, pieces))


def _piece(piece: Piece) -> str:
    try:
        if not piece.is_code:
            return prose(piece.source, piece.attachments)
        return code(piece.source) + "".join(
            f'<div class="output">{_output(one)}</div>' for one in piece.outputs
        )
    except (TypeError, AttributeError):  # the notebook's outputs or attachments are damaged
        return code(piece.source)


def _output(output: Mapping[str, Any]) -> str:
    data = output.get("data", {})
    if picture := _picture(data):
        return picture
    if typeset := data.get("text/latex") or data.get("text/markdown"):
        return prose("".join(typeset))
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    return code("".join(output.get("text") or data.get("text/plain") or error))


def _picture(bundle: Mapping[str, Any]) -> str:
    for kind in PICTURES:
        if kind in bundle:
            content = re.sub(r"[^A-Za-z0-9+/=]", "", "".join(bundle[kind]))
            return f'<img alt="A picture in the answer" src="data:{kind};base64,{content}">'
    return ""


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_LETTERS else f"{text[:MAX_LETTERS]}\n\n[cut here: it is very long]"
