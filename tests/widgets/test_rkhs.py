"""The live figures show what lesson 07's experiments say that they do."""

import numpy as np
import pytest

from svmlesson.widgets.rkhs import build_from_bumps, smooth_the_penguins


def test_the_norm_of_two_bumps():
    figure = build_from_bumps()

    def cost(**state):
        frame = figure.set(**state)
        return frame["norm"] / abs(frame["f"]).max()

    assert cost(c1=1, c2=0, c3=0) == pytest.approx(1)
    assert cost(c2=-1, gap=4) == pytest.approx(1.41, abs=0.01)
    assert cost(gap=0.2) == pytest.approx(1.65, abs=0.01)
    assert figure.set(gap=0)["norm"] == pytest.approx(0, abs=1e-7)
    assert figure.set(c2=1)["norm"] == pytest.approx(2)


@pytest.mark.parametrize(("method", "best"), [("spline", 1e-3), ("ridge", 3)])
def test_the_held_out_birds_prefer_a_middling_penalty(method, best):
    figure = smooth_the_penguins()
    frames = [figure.set(method=method, lam=lam) for lam in (1e-8, best / 10, best, best * 10, 1e3)]
    assert np.argmin([frame["held_out"] for frame in frames]) == 2
    assert (np.diff([frame["training"] for frame in frames]) > 0).all()
    assert (np.diff([frame["penalty"] for frame in frames]) < 0).all()
