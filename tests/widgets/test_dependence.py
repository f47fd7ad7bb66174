import numpy as np
import pytest

from svmlesson.datasets.simulated import SHAPES
from svmlesson.plots.photographs import two_photographs
from svmlesson.widgets.dependence import ridge_and_correlation, turn_the_photographs


def test_only_held_out_pairs_tell_a_real_link_from_a_false_one():
    figure = ridge_and_correlation()
    for shape in SHAPES:
        assert figure.set(shape=shape, ridge=1e-8)["training"] > 0.99
    assert abs(figure.set(shape="independent", ridge=0.01)["held_out"]) < 0.15
    tiny, middling, large = (figure.set(shape="ring", ridge=ridge)["held_out"] for ridge in (1e-8, 0.01, 1))
    assert middling > max(tiny, large) + 0.2


def test_the_valleys_hold_the_photographs():
    figure, originals = turn_the_photographs(), two_photographs()
    mixed = figure.frame["contrast"]
    for angle, expected in (-32, [[1, 0], [0, 1]]), (58, [[0, 1], [-1, 0]]):
        frame = figure.set(angle=angle)
        assert frame["contrast"] < mixed / 5
        assert frame["correlation"] < 1e-9
        assert np.corrcoef(frame["outputs"].T, originals.T)[:2, 2:] == pytest.approx(
            np.array(expected), abs=0.1
        )
