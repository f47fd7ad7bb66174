import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from svmlesson import SVC
from svmlesson.datasets.examples import POINT_SETS
from svmlesson.theory.bounds import gaussian_risk
from svmlesson.widgets.capacity import ball_and_slab, bound_and_risk, shattering_game


def test_the_game_keeps_score():
    game = shattering_game()
    assert not game.set(A=True, C=True)["separable"]
    assert game.set(rule="conic")["separable"]
    assert not game.set(board="six on a circle", E=True)["separable"]
    assert [game.set(board=board)["count"] for board in POINT_SETS] == [16, 8, 8, 16, 64, 62]
    assert [game.set(board=board, rule="line")["count"] for board in POINT_SETS] == [14, 8, 6, 14, 32, 32]


def test_the_short_cut_agrees_with_a_plain_simulation():
    frame, rng, mu, runs = bound_and_risk().set(d=100), np.random.default_rng(0), np.eye(100)[0], []
    for _ in range(100):
        signed = mu + rng.normal(size=(100, 100))
        w = signed.mean(axis=0)
        runs.append([np.mean(signed @ w < 0), gaussian_risk(w, 0, mu)])
    at = frame["sizes"].tolist().index(100)
    assert [frame["training"][at], frame["risk"][at]] == pytest.approx(np.mean(runs, axis=0), abs=0.025)
    assert np.all(frame["bound"] > frame["risk"])


@pytest.mark.parametrize("state", [{}, {"gap": 0.2, "stretch": 6}, {"gap": 2.5, "stretch": 1, "zoom": 0.3}])
def test_the_slab_drawn_is_the_widest_and_the_ball_fits(state):
    frame = ball_and_slab().set(**state)
    svm = SVC(kernel="linear", C=math.inf, tol=1e-8).fit(frame["X"], frame["y"])
    assert frame["rho"] == pytest.approx(svm.margin_, rel=1e-5)
    assert 1 - 1e-5 <= frame["D"] / pdist(frame["X"]).max() <= 2 / math.sqrt(3)  # Jung's theorem
