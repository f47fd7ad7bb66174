"""The tree kernel of Collins and Duffy (2002).

A tree is a tuple ``(label, child, child, ...)``, and a leaf is a bare label.
"""

import ast
import re
import reprlib
from collections import deque
from collections.abc import Hashable
from typing import Any

import numpy as np

from svmlesson._internal.arrays import Floats, Ints, spans
from svmlesson._internal.compiling import WORK_PER_CALL, compiled
from svmlesson._internal.progress import tick
from svmlesson.kernels.objects import ObjectKernel, Row, check_decay, numbered, starts

MOST_NODES = 10_000  # inner ones; a pair of trees this large takes 800 MB
DEEP = 100  # levels; pickle and copy recurse, and Python's stack holds only a few hundred


class SubsetTree(ObjectKernel):
    """k(x, z) counts the pairs of equal fragments, each weighted by λ^(its number of productions).

    A production is a node's label with those of all its children, and a fragment is a connected set of
    productions. A sample is a nested tuple or list, or the same in brackets.

    Parameters
    ----------
    decay : float
        λ, above 0 and at most 1. A smaller one makes large fragments count for less.

    Examples
    --------
    >>> SubsetTree(decay=1.0)([("NP", ("D", "the"), ("N", "dog"))], ["(NP (D the) (N cat))"])
    array([[3.]])
    """

    always_psd = True

    def __init__(self, decay: float = 0.5) -> None:
        self.decay = decay
        check_decay(decay)

    def read(self, sample: Any) -> Any:
        tree = parse_tree(sample) if isinstance(sample, str) else sample
        nodes = len(_productions(tree))
        if nodes > MOST_NODES:
            raise ValueError(
                f"It has {nodes:,} inner nodes, and SubsetTree takes at most {MOST_NODES:,}. Cut it up."
            )
        return _DeepTree(tree) if nodes > DEEP else tree

    def rows(self, samples: list[Any]) -> Row:
        trees = [_productions(tree) for tree in samples]
        production, start = numbered(trees)
        # Level by level, a node's inner children stand together, straight after those of the node before.
        count = np.array([sum(inner for _, inner in rule[1:]) for tree in trees for rule in tree], np.intp)
        first = np.concatenate([1 + starts(own)[:-1] for own in np.split(count, start[1:-1])])
        at_once = WORK_PER_CALL // max(map(len, trees)) ** 2 + 1

        def row(i: int, others: Ints) -> Floats:
            k = np.empty(len(others))
            for span in spans(len(others), at_once):
                tick()
                k[span] = _fragments(i, others[span], start, production, first, count, float(self.decay))
            return k

        return row


@compiled
def _fragments(
    x: int, others: Ints, start: Ints, production: Ints, first: Ints, count: Ints, decay: float
) -> Floats:
    """k = Σ_uv Δ(u, v), where Δ weighs the common fragments that have their roots at u and v."""
    k = np.zeros(len(others))
    for place, z in enumerate(others):
        a, b = start[x], start[z]
        delta = np.empty((start[x + 1] - a, start[z + 1] - b))
        for u in range(delta.shape[0] - 1, -1, -1):  # children before their parents
            for v in range(delta.shape[1]):
                if production[a + u] != production[b + v]:
                    continue  # Δ = 0
                # Δ(u, v) = λ Π_j (1 + Δ(u_j, v_j))
                delta[u, v] = decay
                for j in range(count[a + u]):
                    u_j, v_j = first[a + u] + j, first[b + v] + j
                    if production[a + u_j] == production[b + v_j]:
                        delta[u, v] *= 1 + delta[u_j, v_j]
                k[place] += delta[u, v]
    return k


def _productions(tree: Any) -> list[tuple[Any, ...]]:
    """The production at each inner node, level by level from the root."""
    nodes, productions = [tree], []
    for node in nodes:  # the list grows as we go
        if not _is_inner(node) or not node or _is_inner(node[0]):
            raise ValueError(f"{reprlib.repr(node)} is not a tree. Write ('label', child, child, ...).")
        nodes += [child for child in node[1:] if _is_inner(child)]
        children = [(child[0], True) if _is_inner(child) and child else (child, False) for child in node[1:]]
        if not all(isinstance(part, Hashable) for part in node if not _is_inner(part)):
            raise ValueError(
                f"{reprlib.repr(node)} holds a label that is not a string or a number. Use those."
            )
        productions.append((node[0], *children))
    return productions


def _is_inner(node: Any) -> bool:
    return isinstance(node, tuple | list)


class _DeepTree(tuple[Any, ...]):
    """A tree that is pickled as a flat list of its nodes, in case it is too deep for recursion."""

    def __reduce__(self) -> tuple[Any, ...]:
        nodes: list[Any] = [self]
        for node in nodes:  # the list grows as we go
            nodes += filter(_is_inner, node)
        return _from_levels, ([[... if _is_inner(part) else part for part in node] for node in nodes],)


def _from_levels(nodes: list[list[Any]]) -> tuple[Any, ...]:
    """A tree from its inner nodes, level by level, in which ``...`` stands for an inner child."""
    built: deque[tuple[Any, ...]] = deque()
    for node in reversed(nodes):
        parts = [built.popleft() if part is ... else part for part in reversed(node)]
        built.append(tuple(reversed(parts)))
    return _DeepTree(built[0]) if len(nodes) > DEEP else built[0]


def parse_tree(text: str) -> tuple[Any, ...]:
    """Read a tree in brackets, as nested tuples.

    Parameters
    ----------
    text : str
        One tree. Each bracket holds a label and then its children.

    Examples
    --------
    >>> parse_tree("(NP (D the) (N dog))")
    ('NP', ('D', 'the'), ('N', 'dog'))
    """
    unclosed: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            unclosed.append([])
        elif token != ")":
            unclosed[-1].append(token)
        elif len(unclosed) > 1:
            node = unclosed.pop()
            # Treebanks wrap each sentence in one more pair of brackets, with no label.
            unclosed[-1].append(node[0] if len(node) == 1 and _is_inner(node[0]) else tuple(node))
        else:
            raise ValueError(f"{text!r:.60} closes a bracket that it never opened. Match the brackets.")
    if len(unclosed) != 1 or len(unclosed[0]) != 1 or not _is_inner(unclosed[0][0]):
        raise ValueError(f"{text!r:.60} is not one tree in matched brackets. Write '(NP (D the) (N dog))'.")
    return unclosed[0][0]


def python_tree(source: str) -> tuple[Any, ...]:
    """The syntax tree of Python code, without its names and values.

    Parameters
    ----------
    source : str
        Any number of statements.

    Examples
    --------
    >>> python_tree("total + 1")
    ('Module', ('Expr', ('BinOp', 'Name', 'Add', 'Constant')))
    """
    try:
        module = ast.parse(source)
    except (RecursionError, MemoryError):
        raise ValueError("The code is nested too deeply for Python's own parser. Split it up.") from None
    nodes: list[ast.AST] = [module]
    levels = []
    for node in nodes:  # the list grows as we go
        children = _children(node)
        nodes += filter(_children, children)
        levels.append([type(node).__name__, *(... if _children(c) else type(c).__name__ for c in children)])
    return _from_levels(levels)


def _children(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.JoinedStr):  # versions of Python differ inside f-strings
        return []
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context)]
