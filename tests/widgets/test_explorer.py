import json
import math
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_iris, load_wine

from benchmarks.figure_catalogue import live_figures
from svmlesson import datasets
from svmlesson.kernels import RBF, Linear
from svmlesson.widgets import explorer

X, y = datasets.moons(80, noise=0.4)


def shown(figure):
    return [name for name, control in figure.controls.items() if control.layout.display != "none"]


def test_the_catalogue_finds_it():
    assert explorer in live_figures().values()


def test_a_hard_margin_solved_by_hand():
    figure = explorer([[0, 0], [2, 2], [3, 4]], [-1, 1, 1], kernel="linear", C=math.inf, controls=())
    assert figure.frame["alpha"] == pytest.approx([0.25, 0.25, 0], abs=1e-3)
    assert figure.frame.readout == "support vectors 2 of 3, margin width 2.83, training error 0.0%"
    assert np.frombuffer(b64decode(figure.view.frame["rings"]), np.float32) == pytest.approx(
        [1, 1, 0], abs=1e-3
    )
    # The lines sent to the browser are x₁ + x₂ = 2, 0 and 4.
    (rows, columns), view = figure.view.frame["grid"], figure.scene.view
    for line, level in zip(figure.view.frame["lines"], (2, 0, 4), strict=True):
        cells = np.frombuffer(b64decode(line), np.float32).reshape(-1, 2) / [columns - 1, rows - 1]
        assert len(cells) and (view[:, 0] + cells * np.ptp(view, axis=1)).sum(1) == pytest.approx(
            level, abs=1e-2
        )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "linear"}, {"kernel": "linear"}),
        ({"kernel": "poly", "degree": 2}, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
        ({"kernel": "rbf", "sigma": 0.5}, {"gamma": 2}),
    ],
)
def test_what_is_drawn_agrees_with_scikit_learn(ours, theirs):
    figure = explorer(X, y)
    frame, train, test = figure.set(C=1, **ours), figure.points, figure.scene.held_out
    peer = svm.SVC(C=1, tol=1e-8, **theirs).fit(train[:, :2], train[:, 2])
    rows, columns = frame["field"].shape
    x1, x2 = np.meshgrid(
        np.linspace(*figure.scene.view[0], columns), np.linspace(*figure.scene.view[1], rows)
    )
    scores = peer.decision_function(np.c_[x1.ravel(), x2.ravel()])
    assert frame["field"].ravel() == pytest.approx(scores, abs=0.02, rel=0.02)
    assert frame["training_error"] == pytest.approx(1 - peer.score(train[:, :2], train[:, 2]))
    assert frame["held_out_error"] == pytest.approx(1 - peer.score(test[:, :2], test[:, 2]))
    assert frame["bounded"].sum() == np.isclose(abs(peer.dual_coef_), 1).sum()
    assert sorted(map(tuple, np.vstack([train, test]))) == sorted(map(tuple, np.c_[X, y]))


def test_only_the_sliders_that_apply_are_shown():
    figure = explorer(X, y)
    assert shown(figure) == ["kernel", "C", "sigma"]
    figure.set(kernel="poly")
    assert shown(figure) == ["kernel", "C", "degree"]
    assert shown(explorer(data=["xor", "rings"], kernel="poly", controls=("data", "degree"))) == [
        "data",
        "degree",
    ]
    assert shown(explorer(X, y, kernel=RBF(1.0) + Linear(), C=math.inf)) == ["kernel"]


def test_edits_outlast_the_sliders_but_not_a_reset():
    figure = explorer(X, y)
    first = figure.points
    figure.points = first[:10]
    assert len(figure.set(C=1, kernel="linear")["alpha"]) == 10
    figure.reset()
    assert np.array_equal(figure.points, first)


def test_a_slider_costs_one_small_message():
    figure, sent = explorer(*datasets.moons(200), held_out=0), []
    figure.view.observe(sent.append, figure.view.keys)
    figure.controls["C"].value = 1
    [change] = sent
    assert change.name == "frame" and len(json.dumps(change.new)) < 30_000


@pytest.mark.parametrize(
    ("points", "sentence"),
    [
        (np.empty((0, 3)), "both classes"),
        ([[0, 0, 1], [1, 1, 1]], "Add some of “y = −1”"),
        ([[0, 0, 1], [1, 0, -1], [2, 0, 1]], "Not separable"),
        ([[0, 0, 1], [0, 0, -1]], "Not separable"),
    ],
)
def test_no_solution_is_a_sentence(points, sentence):
    figure = explorer(data="blobs", kernel="linear", C=math.inf)
    figure.points = points
    assert sentence in figure.view.frame["notice"]
    assert "field" not in figure.view.frame
    assert figure.reset().solved


def test_any_two_columns_and_classes_of_a_table():
    wine = load_wine()
    figure = explorer(wine, columns=("alcohol", "proline"))
    assert (figure.scene.axis_labels, figure.scene.names) == (["alcohol", "proline"], ["class_0", "the rest"])
    assert figure.points[:, :2].std(axis=0) == pytest.approx(1)
    assert figure.frame["held_out_error"] < 0.1
    figure.set(up=6, positive=2, negative=1)
    assert figure.scene.axis_labels == ["alcohol", "flavanoids"]
    assert len(figure.points) + len(figure.scene.held_out) == np.sum(wine.target > 0)
    assert not figure.set(positive=1).solved


def test_ticks_are_in_the_tables_own_units():
    raw = X * [1e4, 1e-3] + [1.7e9, 0]
    figure = explorer(raw, y, held_out=0)
    for j, ticks in enumerate(figure.scene.ticks):
        for place, label in ticks:
            value = float(label.replace(",", "").replace("−", "-"))
            assert (value - raw[:, j].mean()) / raw[:, j].std() == pytest.approx(place)
    assert figure.frame.readout == explorer(X, y, held_out=0, standardise=True).frame.readout


def test_every_form_of_table_gives_the_same_figure():
    frame = pd.DataFrame({"note": "text", "a": X[:, 0], "b": X[:, 1], "kind": np.where(y > 0, "yes", "no")})
    forms = [
        (frame,),
        (frame[["kind", "a", "b"]], "kind"),
        (frame.convert_dtypes(),),
        (frame[["a", "b"]], frame["kind"].astype("category")),
        (X.tolist(), y > 0),
        (X, (y[:, None] + 1) // 2),
        (sparse.csr_array(X), y),
    ]
    assert {explorer(*form).frame.readout for form in forms} == {explorer(X, y).frame.readout}
    assert explorer(load_iris(as_frame=True)).frame.readout == explorer(load_iris()).frame.readout


def test_missing_values_are_left_out_and_counted():
    holed, labels = X.copy(), y.astype(object)
    holed[0, 0], holed[1, 1], labels[2] = np.nan, np.inf, None
    figure = explorer(holed, labels)
    assert figure.frame.readout == explorer(X[3:], y[3:]).frame.readout
    assert "missing value: 3" in figure.scene.caption


def test_an_outlier_does_not_squeeze_the_view():
    many, labels = datasets.moons(300)
    many[0, 1] = 40
    figure = explorer(many, labels, held_out=0, standardise=False)
    assert len(figure.points) == 300 and figure.scene.view.max() < 5
    assert "beyond the axes: 1." in figure.scene.caption


def test_a_large_table_is_sampled_and_keeps_its_rare_class():
    many = np.random.default_rng(0).normal(size=(50_000, 2))
    figure = explorer(many, np.arange(50_000) < 3)
    assert len(figure.points) <= 401 and np.any(figure.points[:, 2] > 0)
    assert "Of 50,000 rows" in figure.scene.caption


@pytest.mark.parametrize("data", [(np.c_[X[:, 0], np.full(80, 2024.1)], y), (X, ["$a_$ 甲"] * 80)])
def test_a_constant_column_or_one_class_still_gives_a_picture(data):
    figure = explorer(*data)
    assert np.isfinite(figure.scene.view).all() and np.isfinite(figure.points).all()
    assert np.asarray(figure.picture()).std() > 10


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((X[:, :1], y), {}, "2 to 2,000 columns"),
        ((X,), {}, "one label for each"),
        ((X, y[1:]), {}, "one label for each"),
        ((X.astype(str), y), {}, "two columns of numbers"),
        ((pd.DataFrame(X), "kind"), {}, "no label column"),
        ((np.ones((200, 2)), np.arange(200.0)), {}, "measurements"),
        ((X, y), {"columns": ("a", "b")}, "no numeric column"),
        ((), {"kernel": "gauss"}, "Unknown kernel"),
        ((), {"data": "cats"}, "Unknown data"),
        ((), {"controls": ["gamma"]}, "Unknown controls"),
        ((), {"C": 0}, "C must"),
        ((), {"sigma": -1}, "sigma must"),
        ((), {"held_out": 30}, "share"),
    ],
)
def test_bad_input_names_the_cause(arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        explorer(*arguments, **options)
