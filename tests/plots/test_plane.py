import numpy as np
import pytest
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure

from svmlesson import SVC, datasets, plots
from svmlesson.plots import margins
from svmlesson.plots.components import cloud

X, y = np.array([[0.0, 0], [2, 2], [3, 4]]), np.array([-1, 1, 1])


def marked(ax):
    return {c.get_label(): c.get_offsets().tolist() for c in ax.collections if not isinstance(c, ContourSet)}


def test_points_are_grouped_by_class_on_true_axes():
    ax = plots.points(X, y, names=("yes", "no"))
    assert marked(ax) == {"yes": [[2, 2], [3, 4]], "no": [[0, 0]]}
    assert len({len(c.get_paths()[0].vertices) for c in ax.collections}) == 2  # two shapes
    assert ax.get_aspect() == 1
    assert ax.get_xlim()[0] < 0 < 3 < ax.get_xlim()[1]


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.points(X, [0, 1, 1]), "Labels must be"),
        (lambda: plots.points(np.ones((3, 3)), y), "two columns"),
        (lambda: cloud(np.ones((3, 3))), "two columns"),
        (lambda: plots.points(X, y[:2]), "each of the 3 rows"),
        (lambda: margins.hulls(X, [0, 1, 1]), "Labels must be"),
        (lambda: plots.decision(SVC().fit(X, [0, 1, 2]), X, y), "two-class SVC"),
        (lambda: plots.line([0, 0], 1), "not both zero"),
    ],
)
def test_bad_input_names_its_cause(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()


@pytest.mark.parametrize("w", [(0.5, 0.5), (1, 0), (0, -3)])
def test_a_slab_lies_on_its_levels_and_keeps_the_view(w):
    ax = plots.points(X, y, limits=(-1, 5, -2, 6), ax=Figure().subplots())
    assert plots.slab(w, -1, ax=ax) is ax
    scores = np.array([line.get_xydata() @ w - 1 for line in ax.lines])
    assert scores == pytest.approx(np.array([[0, 0], [1, 1], [-1, -1]]))
    assert ax.patches[0].get_xy()[:4] @ w - 1 == pytest.approx([1, 1, -1, -1])
    assert ax.axis() == (-1, 5, -2, 6)


def test_a_fields_curves_follow_the_score():
    ax = plots.points(X, y, limits=(-3, 3, -4, 4))
    plots.field(lambda Z: (Z**2).sum(axis=1) - 3)
    curves = [c for c in ax.collections if isinstance(c, ContourSet) and not c.filled]
    levels = {level: path for c in curves for level, path in zip(c.levels, c.get_paths(), strict=True)}
    assert set(levels) == {-1, 0, 1}
    for level, path in levels.items():
        assert (path.vertices**2).sum(axis=1) - 3 == pytest.approx(level, abs=1e-2)


def test_free_and_bounded_support_vectors_are_told_apart():
    assert marked(plots.support_vectors(X, [2, 0.5, 0], C=2)) == {"α = C": [[0, 0]], "0 < α < C": [[2, 2]]}


def test_a_decision_rings_the_support_vectors():
    ax = plots.decision(SVC(kernel="linear", C=np.inf).fit(X, y), X, y)
    assert marked(ax)["support vector"] == [[0, 0], [2, 2]]


def test_hulls_leave_out_inner_points_and_accept_flat_classes():
    Z = np.array([[0.0, 0], [4, 0], [0, 4], [1, 1], [5, 5], [6, 6], [7, 7]])
    triangle, segment = margins.hulls(Z, np.array([1, 1, 1, 1, -1, -1, -1])).patches
    assert set(map(tuple, triangle.get_xy())) == {(0, 0), (4, 0), (0, 4)}
    assert {(5, 5), (7, 7)} <= set(map(tuple, segment.get_xy()))


def test_the_distance_is_measured_from_the_foot():
    ax = margins.distance([0.5, 0.5], -1, X[2], ax=plots.points(X, y))
    assert ax.texts[0].xyann == pytest.approx((0.5, 1.5))


@pytest.mark.parametrize("weight", [0.1, 5])
def test_each_point_is_bounded_by_its_own_weighted_C(weight):
    X, y = datasets.overlap(60)
    svm = SVC(C=2, kernel="linear", class_weight={1: weight}, tol=1e-8).fit(X, y)
    inside = y * svm.decision_function(X) < 1 - 1e-6
    assert marked(plots.decision(svm, X, y))["α = C"] == X[inside].tolist()
