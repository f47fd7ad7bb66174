"""Answers that are the same apart from names and comments. They are reported, and change no mark."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from svmlesson.course.grading.spreadsheets import Row
from svmlesson.course.grading.totals import Results
from svmlesson.course.sheets.notebook import Cell
from svmlesson.course.sheets.sheet import Sheet, parse

# Below these, honest students often agree. A one-line function has about 30 nodes.
LEAST_NODES = 60
LEAST_WORDS = 20


def alike(results: Results, public: Sheet | None) -> list[Row]:
    """A row for each group with one answer: the task, their number, whether it is the public one, and who."""
    rows: list[Row] = []
    sheet = results.sheet
    for task in sheet.points:
        if task in sheet.tasks and sheet.part_number(task) > 1:
            continue
        groups: dict[str, list[str]] = {}
        for grade in results.grades:
            if task in sheet.tasks:
                form = _form_of_code(sheet.answer_in(grade.outcome.cells, task))
            else:
                form = _form_of_text(piece.source for piece in grade.outcome.written.get(task, ()))
            if form:
                groups.setdefault(form, []).append(grade.key)
        for form, keys in groups.items():
            is_public = public is not None and form == _public_form(public, task)
            if is_public or len(keys) > 1:
                rows.append([task, len(keys), "yes" if is_public else "no", "; ".join(keys)])
    return rows


def _public_form(public: Sheet, task: str) -> str:
    if task in public.questions:
        return _form_of_text([public.questions[task].model])
    return _form_of_code(public.answer_cells(task)) if task in public.tasks else ""


def _form_of_text(sources: Iterable[str]) -> str:
    words = re.findall(r"\w+", " ".join(sources).casefold())
    return " ".join(words) if len(words) >= LEAST_WORDS else ""


def _form_of_code(cells: Sequence[Cell]) -> str:
    """The syntax tree with its own names numbered in order, and no docstrings. Empty if it is too short."""
    tree = ast.Module([node for cell in cells if not cell.is_blank for node in parse(cell).body], [])
    nodes = list(_without_docstrings(tree))
    if sum(not isinstance(node, ast.expr_context) for node in nodes) < LEAST_NODES:
        return ""
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in nodes if type(node) in fields]
    bound = [
        getattr(node, field) for node, field in named if not isinstance(getattr(node, "ctx", 0), ast.Load)
    ]
    numbers = {name: f"_{k}" for k, name in enumerate(dict.fromkeys(bound))}
    for node, field in named:
        setattr(node, field, numbers.get(getattr(node, field), getattr(node, field)))
    try:
        return ast.dump(tree)
    except RecursionError:
        return ""


def _without_docstrings(tree: ast.AST) -> Iterator[ast.AST]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef):
            node.body = [line for line in node.body if not _is_only_a_constant(line)]
    return ast.walk(tree)


def _is_only_a_constant(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
