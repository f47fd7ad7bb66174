"""The marginalised graph kernel (Kashima et al. 2003), with the extensions of Mahé et al. (2004)."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from svmlesson._internal.arrays import Floats, Ints
from svmlesson._internal.compiling import WORK_PER_CALL, compiled
from svmlesson._internal.parameters import check_whole
from svmlesson._internal.progress import tick
from svmlesson.kernels.objects import ObjectKernel, Row, numbered, starts

# The time and the memory for a pair of graphs grow with the products of these.
MOST_PLACES = 8000  # that a walk can be in
MOST_MOVES = 100_000  # from one place to another
SETTLED = 1e-13  # the relative growth of r in a sweep at which the iteration ends


@dataclass(frozen=True, init=False)
class Graph:
    """An undirected graph with a label on each vertex.

    Parameters
    ----------
    labels : sequence
        The labels of vertices 0, 1, ...; a string gives one letter to each.
    edges : iterable of (i, j) or (i, j, label)
        An edge that is listed twice, or in both directions, counts once.

    Examples
    --------
    >>> Graph("HOH", [(0, 1), (1, 2)]).neighbours()
    [{1: None}, {0: None, 2: None}, {1: None}]
    """

    labels: tuple[Hashable, ...]
    edges: tuple[tuple[int, int, Hashable], ...]

    def __init__(self, labels: Iterable[Hashable], edges: Iterable[Sequence[Any]]) -> None:
        labels = tuple(labels)
        if not labels:
            raise ValueError("The graph has no vertices. Give a label for each of at least one.")
        kinds: dict[tuple[int, int], Hashable] = {}
        for edge in edges:
            ends = edge[:2] if len(edge) in (2, 3) else [None]
            if not all(isinstance(end, Integral) and 0 <= int(end) < len(labels) for end in ends):
                raise ValueError(
                    f"{edge!r} is not an edge of this graph. Write (i, j) or (i, j, label), with vertices "
                    f"numbered from 0 to {len(labels) - 1}."
                )
            kind = edge[2] if len(edge) == 3 else None
            if kinds.setdefault((int(min(edge[:2])), int(max(edge[:2]))), kind) != kind:
                raise ValueError(f"The edge {tuple(edge[:2])} is listed with two labels. Keep one.")
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "edges", tuple((i, j, kind) for (i, j), kind in sorted(kinds.items())))

    def neighbours(self) -> list[dict[int, Hashable]]:
        """For each vertex, its neighbours and the labels of the edges that lead to them."""
        near: list[dict[int, Hashable]] = [{} for _ in self.labels]
        for i, j, kind in self.edges:
            near[i][j] = near[j][i] = kind
        return near


class _State(NamedTuple):
    """Where a walk may be. From here it stops, or moves to one of `targets`, reading that step's label."""

    stop: float
    targets: list[int]
    labels: list[Hashable]


class RandomWalk(ObjectKernel):
    """k(G, G′) is the probability that a random walk on each of two graphs reads the same labels.

    A walk starts at any vertex with equal chance. At each vertex it stops with probability `stop`, and
    otherwise steps to any neighbour with equal chance. With nowhere to go, it stops.

    Parameters
    ----------
    stop : float, from 0.001 to 1
        A walk visits 1/stop vertices on average.
    morgan : int
        With t > 0, each vertex's label is joined by its Morgan index (Aᵗ1)_i: for t = 1, its degree.
    backtrack : bool
        False forbids a walk to return along the edge by which it came.

    Examples
    --------
    >>> triangle, path = Graph("aab", [(0, 1), (1, 2), (0, 2)]), Graph("aba", [(0, 1), (1, 2)])
    >>> RandomWalk(stop=0.5)([triangle], [path]).round(6)
    array([[0.164875]])
    """

    always_psd = True

    def __init__(self, stop: float = 0.5, morgan: int = 0, backtrack: bool = True) -> None:
        self.stop, self.morgan, self.backtrack = stop, morgan, backtrack
        if not isinstance(stop, Real) or not 0.001 <= stop <= 1:
            raise ValueError(f"stop must be a probability from 0.001 to 1, not {stop!r}.")
        check_whole("morgan", morgan, least=0)

    def read(self, sample: Any) -> Any:
        if not isinstance(sample, Graph):
            raise ValueError(f"{sample!r:.60} is not a Graph. Build one with Graph(labels, edges).")
        places = len(sample.labels)
        moves = 2 * len(sample.edges)
        if not self.backtrack:  # a place is then also the edge by which the walk came
            places += moves
            moves = sum(len(near) ** 2 for near in sample.neighbours())
        if places > MOST_PLACES or moves > MOST_MOVES:
            raise ValueError(
                f"With {len(sample.labels):,} vertices and {len(sample.edges):,} edges, a walk has "
                f"{places:,} places and {moves:,} moves. RandomWalk takes at most {MOST_PLACES:,} and "
                f"{MOST_MOVES:,}. Use smaller graphs, such as the neighbourhoods of single vertices."
            )
        return sample

    def rows(self, samples: list[Any]) -> Row:
        chains = [self._chain(graph) for graph in samples]
        states = [state for chain in chains for state in chain]
        label, first_step = numbered(state.labels for state in states)
        target = np.array([target for state in states for target in state.targets], np.uint32)
        stop, first_state = np.array([state.stop for state in states], float), starts(map(len, chains))
        sizes = np.diff(first_state)

        def row(i: int, others: Ints) -> Floats:
            k = np.empty(len(others))
            shape = sizes[i], sizes[others].max()
            r = np.zeros(shape)
            seen = np.zeros(shape, bool)
            pairs = np.zeros((r.size, 2), np.uint32)
            position = 0, 1, 0, 0.0
            while position[0] < len(others):
                tick()
                position = _walks(
                    i, others, first_state, stop, first_step, target, label, k, r, seen, pairs, *position
                )
            return k

        return row

    def _chain(self, graph: Graph) -> list[_State]:
        """The walk as a Markov chain. State 0 stands before the first vertex."""
        near = graph.neighbours()
        index = [1] * len(near)
        for _ in range(self.morgan):
            index = [sum(index[j] for j in neighbours) for neighbours in near]  # A · index
        labels = list(zip(graph.labels, index, strict=True))
        # A place is (the vertex before, the vertex now). Only a walk that may not turn back remembers.
        places: list[tuple[int | None, int]] = [(None, i) for i in range(len(near))]
        if not self.backtrack:
            places += [(i, j) for i, neighbours in enumerate(near) for j in neighbours]
        number = {place: state for state, place in enumerate(places, 1)}
        chain = [_State(0.0, list(range(1, len(near) + 1)), list(labels))]
        for before, i in places:
            onward = [j for j in near[i] if j != before]
            targets = [number[None if self.backtrack else i, j] for j in onward]
            steps: list[Hashable] = [(near[i][j], labels[j]) for j in onward]
            chain.append(_State(self.stop if onward else 1.0, targets, steps))
        return chain


@compiled
def _walks(
    x: int, others: Ints, first_state: Ints, stop: Floats, first_step: Ints, target: Ints, label: Ints,
    k: Floats, r: Floats, seen: np.ndarray, pairs: Ints, place: int, found: int, visited: int, growth: float,
) -> tuple[int, int, int, float]:  # fmt: skip
    """r(u, v) is the probability that walks now in states u and v read the same labels from here on.

    It solves r = q⊗q′ + (T⊗T′)M r, where M keeps the pairs of steps whose labels match; and k = r(0, 0).
    Two walks that agree so far reach only some `pairs` of states, so it finds those and sweeps them alone.
    After a while it returns its last four arguments, with which the next call goes on.
    """
    a = first_state[x]
    work = 0
    b = first_state[others[place]]
    while work < WORK_PER_CALL:
        u = pairs[visited, 0]
        v = pairs[visited, 1]
        first, last = first_step[a + u], first_step[a + u + 1]
        other_first, other_last = first_step[b + v], first_step[b + v + 1]
        onward = 0.0
        for e in range(first, last):
            for f in range(other_first, other_last):
                if label[e] == label[f]:
                    onward += r[target[e], target[f]]
                    if not seen[target[e], target[f]]:
                        seen[target[e], target[f]] = True
                        pairs[found, 0] = target[e]
                        pairs[found, 1] = target[f]
                        found += 1
        choices = (last - first) * (other_last - other_first)
        q = stop[a + u]
        q_other = stop[b + v]
        new = q * q_other + (1 - q) * (1 - q_other) * onward / max(choices, 1)
        if new > 0:
            growth = max(growth, 1 - r[u, v] / new)
        r[u, v] = new
        work += 1 + choices
        visited += 1
        if visited < found:
            continue

        # A sweep has ended. If it changed nothing, clear the tables for the next graph.
        if growth <= SETTLED:
            k[place] = r[0, 0]
            for pair in range(found):
                r[pairs[pair, 0], pairs[pair, 1]] = 0.0
                seen[pairs[pair, 0], pairs[pair, 1]] = False
            place += 1
            if place == len(others):
                break
            b = first_state[others[place]]
            found = 1
        visited = 0
        growth = 0.0
    return place, found, visited, growth
