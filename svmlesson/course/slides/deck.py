"""Sort a notebook's cells into slides, and write the page that shows them."""

from pathlib import Path
from typing import Any

import jinja2
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from svmlesson._internal.mime import WIDGET_VIEW


class Prose(IPythonRenderer):
    """Leaves HTML as it is. In looking for images there, nbconvert would close a fold before its answer."""

    def block_html(self, html: str) -> str:
        return html

    inline_html = block_html


def slides_of(notebook: NotebookNode) -> list[list[NotebookNode]]:
    """The cells of each slide. Those marked `notes` or `skip` are on none."""
    slides: list[list[NotebookNode]] = []
    for cell in notebook.cells:
        mark = cell.metadata.get("slideshow", {}).get("slide_type", "-")
        if mark in ("notes", "skip") or cell.cell_type == "raw":
            continue
        if mark in ("slide", "subslide") or not slides:
            slides.append([])
        slides[-1].append(cell)
    return slides


def page(notebook: NotebookNode, path: Path, voila_config: dict[str, Any]) -> str:
    """The slides of a notebook that has been run. Voilà's script adds the maths and the live figures."""
    colours = HtmlFormatter(style="friendly")

    def markdown(cell: NotebookNode) -> str:
        renderer = Prose(
            escape=False,
            embed_images=True,
            exclude_anchor_links=True,
            path=str(path.parent),
            attachments=cell.get("attachments", {}),
        )
        return str(MarkdownWithMath(renderer=renderer).render(cell.source))

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    templates.filters.update(
        markdown=markdown, python=lambda code: highlight(code, PythonLexer(), colours), plain=strip_ansi
    )
    return templates.get_template("deck.html").render(
        name=path.stem,
        slides=slides_of(notebook),
        voila_config=voila_config,
        code_colours=colours.get_style_defs(".highlight"),
        widget_view=WIDGET_VIEW,
    )
